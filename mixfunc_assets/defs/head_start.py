"""Training in a second process, while the run goes on with the steps that do not need it.

Dagster runs one step at a time here, since DuckDB has one writer. So such an asset is two steps:
one starts the training as early as it can, and one collects the result as late as it can.
"""

import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from importlib import import_module
from typing import Any

import dagster as dg
import pandas as pd

from mixfunc_assets.compute import processes
from mixfunc_assets.defs.left_out import Compute, or_left_out, reason_among

# A large city is still counting by then, and needs the memory more than the head start.
_IDLE_SECONDS = 10


class Trainer:
    """A process that lasts until it owes no result, since it holds half a gigabyte."""

    def __init__(self, blocks: ExitStack) -> None:
        self._blocks = blocks
        self._process: Executor | None = None
        self._owed: dict[Compute, Future[pd.DataFrame]] = {}

    def submit(self, task: Callable[..., Any], **inputs: Any) -> Future[Any]:
        self._process = self._process or self._blocks.enter_context(processes(1, _IDLE_SECONDS))
        return self._process.submit(task, **inputs)

    def begin(self, train: Compute, inputs: dict[str, Any]) -> None:
        if train not in self._owed:
            self._owed[train] = self.submit(train, **inputs)

    def collect(self, train: Compute) -> pd.DataFrame:
        return self._owed.pop(train).result()

    def end_if_idle(self) -> None:
        if not self._owed:
            self._blocks.close()
            self._process = None


@dg.resource
def trainer() -> Iterator[Trainer]:
    """The process that trains the embeddings."""
    with ExitStack() as blocks:
        own = Trainer(blocks)
        own.submit(_import_libraries)
        yield own


def asset_with_head_start(kinds: set[str]) -> Callable[[Compute], dg.AssetsDefinition]:
    """Like `dg.asset` over `or_left_out`. The function can take only tables and settings."""

    def declare(train: Compute) -> dg.AssetsDefinition:
        name, takes = train.__name__, inspect.get_annotations(train)
        tables = {key: dg.In(pd.DataFrame) for key in takes if takes[key] is pd.DataFrame}
        del tables["return"]
        settings = set(takes) - {*tables, "return"}

        def step(label: str, priority: int, **options: Any) -> Any:
            tags, needs = {"dagster/priority": priority}, {"trainer", *settings}
            return dg.op(name=f"{label}_{name}", tags=tags, required_resource_keys=needs, **options)

        def begin(resources: Any, inputs: dict[str, Any]) -> None:
            taken = {key: getattr(resources, key) for key in settings}
            resources.trainer.begin(train, inputs | taken)

        @step("start", 1, ins=tables, out=dg.Out(dg.Nothing))
        def start(context: dg.OpExecutionContext, **inputs: pd.DataFrame) -> None:
            if not reason_among(inputs):
                begin(context.resources, inputs)

        # It takes the tables too, so that the UI can run it again alone.
        @step("collect", -1, ins=tables | {"started": dg.In(dg.Nothing)})
        def collect(context: dg.OpExecutionContext, **inputs: pd.DataFrame) -> pd.DataFrame:
            @or_left_out
            def result(**given: pd.DataFrame) -> pd.DataFrame:
                begin(context.resources, given)
                return own.collect(train)

            own: Trainer = context.resources.trainer
            rows = result(**inputs)
            own.end_if_idle()
            return rows

        ins = {key: dg.AssetIn() for key in tables}

        @dg.graph_asset(name=name, description=train.__doc__, ins=ins, kinds=kinds)
        def asset(**inputs: Any) -> Any:
            return collect.alias(name)(started=start(**inputs), **inputs)

        return asset

    return declare


def _import_libraries() -> None:
    """They take seconds, and a run begins with steps that leave a core idle."""
    for library in ("gensim", "torch._dynamo"):
        import_module(library)
