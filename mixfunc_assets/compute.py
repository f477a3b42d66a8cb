"""Where independent pieces of work run: here, or on a Dask cluster that shares the folders."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Literal, TypeVar

import loky

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.progress import track
from mixfunc_assets.settings import Compute

T = TypeVar("T")
# Without a cluster: threads for work that frees the GIL, processes for work that holds it, and
# one task at a time for work that is small or spreads over the cores by itself.
Locally = Literal["threads", "processes", "in_turn"]

# Each holds a batch in memory, and more than a few are bound by the disk.
_MOST_THREADS = 4


def run_all(
    tasks: Sequence[Callable[[], T]], compute: Compute, label: str, locally: Locally
) -> list[T]:
    if not tasks:
        return []
    with _executor(compute, locally, len(tasks)) as executor:
        futures = [executor.submit(task) for task in tasks]
        try:
            return [future.result() for future in track(futures, label)]
        finally:
            for future in futures:
                future.cancel()


@contextmanager
def _executor(compute: Compute, locally: Locally, tasks: int) -> Iterator[Executor]:
    workers = min(compute.workers or loky.cpu_count(), tasks)
    if compute.scheduler:
        with _cluster(compute.scheduler) as cluster:
            yield cluster
    elif locally == "processes" and workers > 1:
        # With a timeout, workers end by themselves after their parent was killed.
        with loky.ProcessPoolExecutor(workers, timeout=20, env={"OMP_NUM_THREADS": "1"}) as pool:
            yield pool
    else:
        with ThreadPoolExecutor(min(workers, _MOST_THREADS) if locally == "threads" else 1) as pool:
            yield pool


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise MixfuncError('scheduler under [compute] needs the "dask" extra of mixfunc.') from None
    try:
        client = Client(address, timeout=15, set_as_default=False)
    except OSError:
        raise MixfuncError(f"No Dask scheduler answers at {address}. Check [compute].") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=120)
        except TimeoutError:
            raise MixfuncError(f"The Dask scheduler at {address} has no workers.") from None
        # Tasks write files, so Dask must not take two alike for one.
        yield client.get_executor(pure=False)
