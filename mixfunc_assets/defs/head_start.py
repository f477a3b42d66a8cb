"""Slow assets are computed in a second process, while the run goes on with those that it can.

Dagster runs one step at a time here, since DuckDB has one writer. So such an asset is two steps:
one starts the work as early as it can, and one collects the result as late as it can.
"""

import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import dagster as dg
import pandas as pd

from mixfunc_assets.compute import processes
from mixfunc_assets.defs.left_out import Compute, or_left_out, reason_among
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.store.database import left_out

# A large city is still counting by then, and needs the memory more than those seconds.
_IDLE_SECONDS = 10
_DIED = "A process of the run was ended, perhaps for lack of memory. Run again to go on from here."
_TABLES = (pd.DataFrame, pd.DataFrame | None)


@dataclass
class SecondProcess:
    pool: Executor
    _begun: dict[Compute, Future[pd.DataFrame]] = field(default_factory=dict)

    def begin(self, compute: Compute, inputs: dict[str, Any]) -> Future[pd.DataFrame]:
        if compute not in self._begun:
            try:
                self._begun[compute] = self.pool.submit(compute, **inputs)
            except BrokenExecutor:
                raise MixfuncError(_DIED) from None
        return self._begun[compute]


@dg.resource
def second_process() -> Iterator[SecondProcess]:
    """Computes the assets that have a head start, one after the other."""
    with processes(1, _IDLE_SECONDS) as pool:
        pool.submit(_import_libraries)
        yield SecondProcess(pool)


def _import_libraries() -> None:
    """They take seconds, and a run begins with steps that leave a core idle."""
    for library in ("gensim", "sklearn.cluster", "torch"):
        import_module(library)


def asset_with_head_start(
    kinds: set[str], guard: Callable[[Compute], Compute] = or_left_out
) -> Callable[[Compute], dg.AssetsDefinition]:
    """Like `dg.asset` over `guard`, for a function that takes only tables and settings."""

    def declare(compute: Compute) -> dg.AssetsDefinition:
        name, takes = compute.__name__, inspect.signature(compute).parameters.values()
        tables = {own.name: dg.In(own.annotation) for own in takes if own.annotation in _TABLES}
        settings = {own.name for own in takes} - tables.keys()

        def step(label: str, priority: int, **options: Any) -> Any:
            tags, needs = {"dagster/priority": priority}, {"second_process", *settings}
            return dg.op(name=f"{label}_{name}", tags=tags, required_resource_keys=needs, **options)

        def begun(resources: Any, inputs: dict[str, Any]) -> Future[pd.DataFrame]:
            process: SecondProcess = resources.second_process
            return process.begin(compute, inputs | {s: getattr(resources, s) for s in settings})

        @step("start", 1, ins=tables, out=dg.Out(dg.Nothing))
        def start(context: dg.OpExecutionContext, **inputs: Any) -> None:
            if not reason_among(inputs):
                begun(context.resources, inputs)

        # It takes the tables too, so that the UI can run it again alone.
        @step("collect", -2, ins=tables | {"started": dg.In(dg.Nothing)})
        def collect(context: dg.OpExecutionContext, **inputs: Any) -> pd.DataFrame:
            if reason := reason_among(inputs):
                return left_out(reason)
            work = begun(context.resources, inputs)
            # Outside the guard, which would store it as a result that is never tried again.
            if isinstance(work.exception(), BrokenExecutor):
                raise MixfuncError(_DIED)
            return guard(work.result)()

        ins = {table: dg.AssetIn() for table in tables}

        @dg.graph_asset(name=name, description=compute.__doc__, ins=ins, kinds=kinds)
        def asset(**inputs: Any) -> Any:
            return collect.alias(name)(started=start(**inputs), **inputs)

        return asset

    return declare
