"""The job, the schedule and the sensor. None names months: the files decide what is stale."""

import json
import time

import dagster as dg

from mixfunc_assets.defs import liveness, pictures
from mixfunc_assets.defs.raw_files import report_files
from mixfunc_assets.settings import City
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.freshness import LAST_ASSET, Freshness

_TICK_SECONDS = 30
# A full disk or a missing network may mend without any file changing.
_RETRY_SECONDS = 6 * 3600

refresh_job = dg.define_asset_job(
    "refresh", [LAST_ASSET], description="Builds whatever is stale, and publishes the results."
)


def monthly_schedule(city: City) -> dg.ScheduleDefinition:
    return dg.ScheduleDefinition(
        "monthly_refresh",
        job=refresh_job,
        cron_schedule="0 4 1 * *",
        execution_timezone=city.city.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description="Catches up on every missing or changed month, at 04:00 on the first.",
    )


def file_sensor(city: City, warehouse: Warehouse) -> dg.SensorDefinition:
    @dg.sensor(
        job=refresh_job,
        minimum_interval_seconds=_TICK_SECONDS,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def new_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Refreshes when files or settings have changed, and then stayed the same for a tick.

        It also draws the pictures of new results.
        """
        last = json.loads(context.cursor or "{}")
        if liveness.end_dead_runs(context.instance, warehouse):
            last.pop("requested", None)
        freshness = Freshness(load_city(city.path), warehouse)
        cursor = last if last.get("state") == freshness.state else {"state": freshness.state}
        verdict: dg.RunRequest | dg.SkipReason

        if freshness.is_current:
            cursor.pop("requested", None)
            verdict = dg.SkipReason("The results are up to date.")
        elif liveness.is_busy(context.instance):
            verdict = dg.SkipReason("A run is under way.")
        elif cursor is not last:
            report_files(context.instance, freshness)
            verdict = dg.SkipReason("Waiting for the files to stop changing.")
        elif time.time() - cursor.get("requested", 0) < _RETRY_SECONDS:
            verdict = dg.SkipReason("The last run on these files did not finish. See its log.")
        else:
            cursor["requested"] = time.time()
            verdict = dg.RunRequest()
        published_at = warehouse.report.stat().st_mtime if warehouse.report.exists() else None
        if published_at and published_at != last.get("drawn"):
            pictures.show(context, warehouse)
        context.update_cursor(json.dumps(cursor | {"drawn": published_at}))
        return verdict

    return new_files
