"""Running exactly what is stale, whether a command asks or a run from the UI needs it."""

import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import dagster as dg

from mixfunc_assets.defs import liveness
from mixfunc_assets.defs.raw_files import report_files
from mixfunc_assets.defs.resources import QUIET
from mixfunc_assets.settings import City
from mixfunc_assets.store import owner
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.freshness import Freshness, Node

# Counting, and then what the zone model and the images' network read. They learn after both.
_STAGES = (
    dg.AssetSelection.groups("pooled", "places").upstream(),
    dg.AssetSelection.groups("pooled", "places", "tallies").upstream()
    | dg.AssetSelection.assets("spot_activities").upstream(),
)


class Refresher:
    definitions: dg.Definitions

    def __init__(self, city: City, warehouse: Warehouse) -> None:
        self._city, self._warehouse = city, warehouse
        self._freshness: Freshness | None = None
        self.on_step: Callable[[str], None] = lambda step: None

    def bring_up_to_date(self, instance: dg.DagsterInstance, wanted: dg.AssetSelection) -> None:
        """In stages, so that each redoes only what is made from tables that came out different."""
        job = self.definitions.resolve_implicit_global_asset_job_def()
        needed = self.names(wanted.upstream())
        with self.writing(instance) as freshness:
            early = _STAGES if freshness.has_built(needed - self.names(_STAGES[-1])) else ()
            for stage in (*(needed & self.names(stage) for stage in early), needed):
                if stale := freshness.stale() & stage:
                    keys = [dg.AssetKey.from_user_string(name) for name in sorted(stale)]
                    run_id = str(uuid.uuid4())
                    instance.add_event_listener(run_id, self._announce)
                    # Dagster needs a month. Whichever it is, exactly the stale ones are rebuilt.
                    is_monthly = any(self._assets.get(key).is_partitioned for key in keys)
                    month = self._city.city.first_month if is_monthly else None
                    job.execute_in_process(
                        QUIET, instance, month, asset_selection=keys, run_id=run_id
                    )

    def resource(self) -> dg.ResourceDefinition:
        @dg.resource
        def freshness(context: dg.InitResourceContext) -> Iterator[Freshness]:
            """Takes the warehouse's lock, and first builds the stale assets that a run reads."""
            run, instance = context.run, context.instance
            assert run and instance
            self._warehouse.create()
            with liveness.alive(self._warehouse, run.run_id), self.writing(instance) as known:
                selected = self._selected(run)
                inputs = {name for own in selected for name in self._graph[own].parents}
                if missing := (inputs - selected) & known.stale():
                    self.bring_up_to_date(instance, dg.AssetSelection.assets(*missing))
                known.forget(selected)
                instance.add_event_listener(run.run_id, lambda entry: _record(known, entry))
                try:
                    yield known
                finally:
                    known.save()

        return freshness

    @contextmanager
    def writing(self, instance: dg.DagsterInstance) -> Iterator[Freshness]:
        """Hold the lock. The files are looked at once, however many runs happen inside."""
        if self._freshness:
            yield self._freshness
            return
        with self._warehouse.lock():
            owner.claim(self._city, self._warehouse)
            liveness.end_dead_runs(instance, self._warehouse)
            self._warehouse.remove_drafts()
            Database.of(self._warehouse).create()
            self._freshness = Freshness(self._city, self._warehouse, self._graph)
            try:
                report_files(instance, self._freshness)
                yield self._freshness
            finally:
                self._freshness = None

    @cached_property
    def _assets(self) -> Any:
        return self.definitions.resolve_asset_graph()

    @cached_property
    def _graph(self) -> dict[str, Node]:
        return {
            node.key.to_user_string(): Node(node.code_version, frozenset(_text(node.parent_keys)))
            for node in self._assets.asset_nodes
            if node.is_materializable
        }

    def names(self, selection: dg.AssetSelection) -> set[str]:
        return _text(selection.resolve(self._assets))

    def _selected(self, run: dg.DagsterRun) -> set[str]:
        """A re-execution has the selection of its first run, but only some of the steps."""
        keys = self._assets.materializable_asset_keys
        keys = keys & self.definitions.resolve_job_def(run.job_name).asset_layer.selected_asset_keys
        if run.asset_selection is not None:
            keys = keys & run.asset_selection
        if steps := run.step_keys_to_execute:
            names = set(map(_step_name, steps))
            keys = {key for key in keys if self._assets.get(key).assets_def.node_def.name in names}
        return _text(keys)

    def _announce(self, entry: dg.EventLogEntry) -> None:
        if entry.dagster_event and entry.dagster_event.is_step_start:
            self.on_step(_step_name(str(entry.step_key)))


def _record(freshness: Freshness, entry: dg.EventLogEntry) -> None:
    if built := entry.asset_materialization:
        tags = built.tags or {}
        has_digest = "dagster/data_version_is_user_provided" in tags
        content = tags["dagster/data_version"] if has_digest else None
        freshness.record(built.asset_key.to_user_string(), content)


def _step_name(key: str) -> str:
    """The key of an asset's inner step begins with the asset's name."""
    return key.rpartition(".")[2]


def _text(keys: Collection[dg.AssetKey]) -> set[str]:
    return {key.to_user_string() for key in keys}
