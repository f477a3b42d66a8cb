"""The resource that every asset requires, so that no run writes without the warehouse's lock."""

from collections.abc import Iterator

import dagster as dg

from mixfunc_assets.orchestration import liveness
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.warehouse import freshness, owner
from mixfunc_assets.warehouse.history import History

WRITER = frozenset({"writer"})


def writer_resource(site: Site) -> dg.ResourceDefinition:
    warehouse = site.warehouse

    @dg.resource(description="The warehouse's lock, held for a whole run.")
    def writer(context: dg.InitResourceContext) -> Iterator[str]:
        """Its value names the inputs as they were when the run began."""
        assert context.run and context.instance
        with liveness.alive(warehouse, context.run.run_id), warehouse.lock():
            owner.claim(site.city, warehouse)
            liveness.end_dead_runs(context.instance, warehouse)
            freshness.mark_stale(warehouse)
            warehouse.remove_drafts()
            History(warehouse).add_missing_outlines()
            site.database.create()
            yield freshness.inputs(site.city)

    return writer
