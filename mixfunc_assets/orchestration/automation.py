"""The schedule and the sensor. Neither names months: the ledger of files decides what is stale."""

import json
import time

import dagster as dg

from mixfunc_assets.orchestration import liveness
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.settings import load_city
from mixfunc_assets.warehouse import freshness

_TICK_SECONDS = 30
# A full disk or a missing network may mend without any file changing.
_RETRY_SECONDS = 6 * 3600


def monthly_schedule(site: Site, job: str) -> dg.ScheduleDefinition:
    @dg.schedule(
        job_name=job,
        cron_schedule="0 4 1 * *",
        execution_timezone=site.city.city.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def monthly_refresh() -> dg.RunRequest:
        """Catches up on every missing or changed month, at 04:00 on the first."""
        return dg.RunRequest()

    return monthly_refresh


def file_sensor(site: Site, job: str) -> dg.SensorDefinition:
    @dg.sensor(
        job_name=job,
        minimum_interval_seconds=_TICK_SECONDS,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def new_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Refreshes when files or settings have changed, and then stayed the same for a tick."""
        last = json.loads(context.cursor or "{}")
        if liveness.end_dead_runs(context.instance, site.warehouse):
            last.pop("requested", None)
        city = load_city(site.city.path)
        state = freshness.state(city, site.warehouse)
        cursor = last if last.get("state") == state else {"state": state}
        verdict: dg.RunRequest | dg.SkipReason

        if freshness.is_current(city, site.warehouse):
            cursor.pop("requested", None)
            verdict = dg.SkipReason("The results are up to date.")
        elif cursor is not last:
            verdict = dg.SkipReason("Waiting for the files to stop changing.")
        elif liveness.is_busy(context.instance):
            verdict = dg.SkipReason("A run is under way.")
        elif time.time() - cursor.get("requested", 0) < _RETRY_SECONDS:
            verdict = dg.SkipReason("The last run on these files did not finish. See its log.")
        else:
            cursor["requested"] = time.time()
            verdict = dg.RunRequest()
        context.update_cursor(json.dumps(cursor))
        return verdict

    return new_files
