"""Where independent pieces of work run: here, or on a Dask cluster that shares the folders."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Literal, TypeVar

import loky

from mixfunc_assets import garbage
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.progress import track
from mixfunc_assets.settings import Compute

T = TypeVar("T")
# Without a cluster: threads for work that frees the GIL, processes for work that holds it, and
# one task at a time for work that is small or spreads over the cores by itself.
Locally = Literal["threads", "processes", "in_turn"]

# Each holds a batch in memory, and more than a few are bound by the disk.
_MOST_THREADS = 4
_WORKER_ENVIRONMENT = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
    # loky takes a worker that has grown by 300 MB, as by importing torch, for leaking.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",
}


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
        with processes(workers) as pool:
            yield pool
    else:
        with ThreadPoolExecutor(min(workers, _MOST_THREADS) if locally == "threads" else 1) as pool:
            yield pool


@contextmanager
def processes(count: int, idle_seconds: float | None = None) -> Iterator[Executor]:
    """They end with the block, whatever they are doing, and also when this process is killed.

    One that was idle for `idle_seconds` ends too, and is replaced when there is work again.
    """
    pool = loky.ProcessPoolExecutor(
        count,
        timeout=idle_seconds,
        initializer=_begin,
        initargs=(os.getpid(),),
        env=_WORKER_ENVIRONMENT,
    )
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _begin(parent: int) -> None:
    garbage.collect_rarely()
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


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
