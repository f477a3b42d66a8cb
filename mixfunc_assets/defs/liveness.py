"""Ending the runs whose process is gone. Dagster alone would leave them started for ever."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
import filelock

from mixfunc_assets.store.folder import Warehouse

_STATUS = dg.DagsterRunStatus
_UNDER_WAY = [_STATUS.NOT_STARTED, _STATUS.STARTING, _STATUS.STARTED, _STATUS.CANCELING]
_START_UP_SECONDS = 180


@contextmanager
def alive(warehouse: Warehouse, run_id: str) -> Iterator[None]:
    """Hold a lock that the system frees when this process dies."""
    sign = _sign(warehouse, run_id)
    with filelock.FileLock(sign.with_suffix(".lock")):
        sign.touch()
        yield
    sign.unlink()
    sign.with_suffix(".lock").unlink(missing_ok=True)


def end_dead_runs(instance: dg.DagsterInstance, warehouse: Warehouse) -> int:
    ended = 0
    for record in instance.get_run_records(dg.RunsFilter(statuses=_UNDER_WAY)):
        sign = _sign(warehouse, record.dagster_run.run_id)
        is_starting = time.time() - record.update_timestamp.timestamp() < _START_UP_SECONDS
        if is_starting and not sign.exists():
            continue
        try:
            with filelock.FileLock(sign.with_suffix(".lock"), blocking=False):
                instance.report_run_failed(record.dagster_run, "Its process was killed.")
        except filelock.Timeout:
            continue
        sign.unlink(missing_ok=True)
        sign.with_suffix(".lock").unlink(missing_ok=True)
        ended += 1
    return ended


def is_busy(instance: dg.DagsterInstance) -> bool:
    return bool(instance.get_runs_count(dg.RunsFilter(statuses=[_STATUS.QUEUED, *_UNDER_WAY])))


def _sign(warehouse: Warehouse, run_id: str) -> Path:
    folder = warehouse.root / ".runs"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / run_id
