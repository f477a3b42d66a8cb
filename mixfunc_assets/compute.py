"""Where independent pieces of work run."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import TypeVar

import loky

from mixfunc_assets.progress import track
from mixfunc_assets.settings import Compute

T = TypeVar("T")


def run_all(tasks: Sequence[Callable[[], T]], compute: Compute, label: str, heavy: bool) -> list[T]:
    """Call every task. Work that is not `heavy` takes less time than starting processes would."""
    workers = min(compute.workers or loky.cpu_count(), len(tasks))
    if not (heavy and workers > 1):
        return [task() for task in track(tasks, label)]
    with _executor(workers) as executor:
        futures = [executor.submit(task) for task in tasks]
        try:
            return [future.result() for future in track(futures, label)]
        finally:
            for future in futures:
                future.cancel()


@contextmanager
def _executor(workers: int) -> Iterator[Executor]:
    # With a timeout, workers end by themselves after their parent was killed.
    with loky.ProcessPoolExecutor(workers, timeout=20, env={"OMP_NUM_THREADS": "1"}) as pool:
        yield pool
