"""Running the job from the command line."""

import uuid
from collections.abc import Callable

import duckdb

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.settings import City
from mixfunc_assets.warehouse import freshness, owner
from mixfunc_assets.warehouse.folder import Warehouse

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def refresh(
    city: City, warehouse: Warehouse, on_step: Callable[[str], None] = print, rebuild: bool = False
) -> bool:
    """Bring the warehouse up to date, and return whether there was anything to do.

    `on_step` hears the name of each step as it starts. `rebuild` keeps only the history.
    """
    # Missing files are reported before anything is written or waited for.
    freshness.inputs(city)
    owner.check(city, warehouse)
    with warehouse.lock():
        owner.claim(city, warehouse)
        if rebuild:
            warehouse.discard_derived()
        if freshness.is_current(city, warehouse):
            return False
        on_step("preparing")
        try:
            _run_job(city, warehouse, on_step)
        except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
            raise MixfuncError(f"Cannot write in {warehouse.root}: {error}") from None
    return True


def _run_job(city: City, warehouse: Warehouse, on_step: Callable[[str], None]) -> None:
    import dagster as dg

    from mixfunc_assets.orchestration.graph import JOB, build_definitions
    from mixfunc_assets.orchestration.instance import open_instance
    from mixfunc_assets.orchestration.site import Site

    def listen(entry: dg.EventLogEntry) -> None:
        if entry.dagster_event and entry.dagster_event.is_step_start:
            on_step(str(entry.step_key))

    job = build_definitions(Site(city, warehouse)).resolve_job_def(JOB)
    run_id = str(uuid.uuid4())
    with open_instance(warehouse) as instance:
        instance.add_event_listener(run_id, listen)
        job.execute_in_process(_QUIET, instance=instance, run_id=run_id)
