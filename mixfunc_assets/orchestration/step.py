"""Assets written as plain functions from tables and settings to a table.

A parameter typed `pd.DataFrame` is the upstream table of that name, and any other is the setting
of that name. That is all a step depends on, so it runs again only when one of them has changed.
A step without one of its tables is left out with the reason, unless the type allows `None`.
"""

import inspect
import traceback
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any

import dagster as dg
import pandas as pd
from threadpoolctl import threadpool_limits

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.fingerprints import code_fingerprint, fingerprint
from mixfunc_assets.orchestration.metadata import describe, figure
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.orchestration.writer import WRITER
from mixfunc_assets.validation.failures import ValidationFailedError, left_out_on_failure
from mixfunc_assets.warehouse import database
from mixfunc_assets.warehouse.dictionary import published_tables

Function = Callable[..., pd.DataFrame]


@dataclass(frozen=True)
class Step:
    function: Function
    group: str
    kinds: frozenset[str]
    # The name of an asset check that fails when the step itself finds no result.
    check: str | None = None
    # Reads files, which may change while its tables do not, and so runs every time.
    always: bool = False
    # The order of rows makes no difference to it, which spares sorting the largest tables.
    any_order: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def tables(self) -> dict[str, bool]:
        """The upstream tables, and whether each is required."""
        parameters = inspect.signature(self.function).parameters
        return {
            name: parameter.annotation is pd.DataFrame
            for name, parameter in parameters.items()
            if parameter.annotation in (pd.DataFrame, pd.DataFrame | None)
        }

    def settings(self, site: Site) -> dict[str, Any]:
        holders = (site.city.model, site.city.city, site.city, site)
        return {
            name: site
            if name == "site"
            else next(getattr(h, name) for h in holders if hasattr(h, name))
            for name in inspect.signature(self.function).parameters
            if name not in self.tables
        }

    def _net(self) -> AbstractContextManager[None]:
        return left_out_on_failure() if self.group.endswith("_validation") else nullcontext()

    def call(self, site: Site, tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
        arguments = {name: tables.get(name) for name in self.tables} | self.settings(site)
        # Learning works on small matrices, whose sums must not depend on the number of cores.
        with threadpool_limits(None if self.always else 1), self._net():
            return self.function(**arguments)

    def as_asset(self, site: Site, in_graph: Collection[str]) -> dg.AssetsDefinition:
        upstream = [name for name in self.tables if name in in_graph]
        published = published_tables().get(self.name)

        @dg.asset(
            name=self.name,
            deps=upstream,
            description=published.description if published else inspect.getdoc(self.function),
            group_name=self.group,
            kinds=set(self.kinds),
            check_specs=[dg.AssetCheckSpec(self.check, asset=self.name)] if self.check else None,
            required_resource_keys=set(WRITER),
        )
        def asset() -> dg.MaterializeResult:
            return self._materialise(site, upstream)

        return asset

    def _materialise(self, site: Site, upstream: list[str]) -> dg.MaterializeResult:
        settings = {name: value for name, value in self.settings(site).items() if name != "site"}
        with site.database.connect() as connection:
            results = {row[0]: row[1:] for row in connection.sql("from step_results").fetchall()}
            lacking = {
                name: why for name in upstream if (why := results.get(name, (None, None))[1])
            }
            digests = {n: database.digest(connection, n) for n in upstream if n not in lacking}
            inputs = fingerprint(digests, lacking, settings, code_fingerprint())
            last_inputs, reason = results.get(self.name, (None, None))
            is_stale = self.always or inputs != last_inputs
            if is_stale:
                reason = next((why for name, why in lacking.items() if self.tables[name]), None)
            is_due = is_stale and not reason
            tables = {n: site.database.read(n, self.any_order) for n in digests if is_due}

        # With the database closed, which leaves its memory to the step.
        rows = None
        if is_due:
            try:
                rows = self.call(site, tables)
            except ValidationFailedError as error:
                dg.get_dagster_logger().warning("".join(traceback.format_exception(error)))
                # No inputs are recorded, so that the next run tries again.
                inputs, reason = "", str(error)
            except NoResultError as error:
                reason = str(error)

        metadata: dict[str, Any] = {"recomputed": is_stale}
        with site.database.connect() as connection:
            if is_stale:
                site.database.record(self.name, inputs, rows, reason)
            if reason:
                metadata["left_out_because"] = reason
            else:
                metadata |= describe(connection, self.name)
                with suppress(ValidationFailedError), self._net():
                    metadata |= figure(connection, self.name)
        checks = [dg.AssetCheckResult(passed=not reason, description=reason)] if self.check else []
        return dg.MaterializeResult(metadata=metadata, check_results=checks)


class Steps(list[Step]):
    """The steps of one group of assets, each after those that it needs."""

    def __init__(self, group: str) -> None:
        self._group = group

    def add(
        self, *kinds: str, check: str | None = None, always: bool = False, any_order: bool = False
    ) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            tags = frozenset(kinds or ["python"])
            self.append(Step(function, self._group, tags, check, always, any_order))
            return function

        return register
