"""Where independent pieces of work run: here, or on a Dask cluster that shares the folders."""

import multiprocessing.resource_tracker
import os
import signal
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Literal, TypeVar
from unittest import mock

import loky
import loky.backend.resource_tracker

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
# A script in the working directory, such as random.py, must not hide a module.
_SAFE_PATH = {"PYTHONSAFEPATH": "1"}
_WORKER_ENVIRONMENT = {
    **_SAFE_PATH,
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
    # loky takes a worker that has grown by 300 MB, as by importing torch, for leaking.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",
}


def run_all(
    tasks: Sequence[Callable[[], T]], compute: Compute, label: str, locally: Locally, each: int = 1
) -> list[T]:
    """A worker gets `each` tasks at a time: to hand over a small one takes longer than to do it."""
    if not tasks:
        return []
    groups = [tasks[at : at + each] for at in range(0, len(tasks), each)]
    with _executor(compute, locally, len(groups)) as executor:
        futures = [executor.submit(_in_turn, group) for group in groups]
        try:
            return [result for future in track(futures, label) for result in future.result()]
        finally:
            # loky fails its own when it ends, and stumbles over those that were cancelled.
            for future in () if isinstance(executor, loky.ProcessPoolExecutor) else futures:
                future.cancel()


def _in_turn(tasks: Sequence[Callable[[], T]]) -> list[T]:
    return [task() for task in tasks]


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
    # loky says so when work comes just as an idle worker ends. The work is done all the same.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    # A worker that is ended leaves its temporary files.
    with tempfile.TemporaryDirectory(prefix="mixfunc-", ignore_cleanup_errors=True) as scratch:
        # These two helpers take no environment of their own.
        with mock.patch.dict(os.environ, _SAFE_PATH):
            loky.backend.resource_tracker.ensure_running()
            multiprocessing.resource_tracker.ensure_running()
        environment = _WORKER_ENVIRONMENT | {"TMPDIR": scratch}
        pool = loky.ProcessPoolExecutor(
            count,
            timeout=idle_seconds,
            initializer=_begin,
            initargs=(os.getpid(),),
            env=environment,
        )
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)


def _begin(parent: int) -> None:
    # A terminal sends Ctrl-C to every process, and the parent ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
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
