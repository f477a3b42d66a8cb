"""The asset graph that a city's sources allow."""

import warnings

import dagster as dg

from mixfunc_assets.orchestration import (
    cell_steps,
    cell_validation_steps,
    history_steps,
    image_steps,
    layer_steps,
    place_steps,
    privacy_steps,
    zone_steps,
    zone_validation_steps,
)
from mixfunc_assets.orchestration.automation import file_sensor, monthly_schedule
from mixfunc_assets.orchestration.dbt_assets import dbt_assets
from mixfunc_assets.orchestration.ingest_assets import ingest_assets
from mixfunc_assets.orchestration.publish_asset import publish_asset
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.orchestration.writer import writer_resource

JOB = "refresh"
STEPS = [
    *place_steps.steps,
    *layer_steps.steps,
    *zone_steps.steps,
    *history_steps.steps,
    *image_steps.steps,
    *cell_steps.steps,
    *privacy_steps.steps,
    *zone_validation_steps.steps,
    *cell_validation_steps.steps,
]
# The tables, other than steps, that exist only with a kind of source.
_FIRST_TABLES = {
    "trips": ("all_zone_hours", "all_cell_hours", "all_od_flows", "zone_trip_distances"),
    "posts": ("post_sample", "verb_frequencies", "all_zone_verbs", "all_cell_verbs"),
    "street_images": ("street_images_files", "spot_verb_frequencies"),
    "land_use": ("land_use_files", "land_use_shares"),
    "checkins": ("checkins_files", "checkin_shares"),
}


def build_definitions(site: Site) -> dg.Definitions:
    # Single-run backfills are still marked as beta.
    warnings.filterwarnings("ignore", category=dg.BetaWarning)
    assets = [*ingest_assets(site), *dbt_assets(site)]
    names = {
        key.path[0]
        for asset in assets
        for key in ([asset.key] if isinstance(asset, dg.AssetSpec) else asset.keys)
    }
    lacking = {
        table: f"The settings have no [[{kind}]]."
        for kind, tables in _FIRST_TABLES.items()
        for table in tables
        if table not in names
    }
    for step in STEPS:
        missing = [
            table for table, required in step.tables.items() if required and table not in names
        ]
        if missing:
            lacking[step.name] = lacking[missing[0]]
        else:
            assets.append(step.as_asset(site, names))
            names.add(step.name)
    assets.append(publish_asset(site, names, lacking))

    return dg.Definitions(
        assets=assets,
        jobs=[dg.define_asset_job(JOB, description="Brings the whole warehouse up to date.")],
        schedules=[monthly_schedule(site, JOB)],
        sensors=[file_sensor(site, JOB)],
        resources={"writer": writer_resource(site)},
        # DuckDB has one writer, and each new process would spend seconds on imports.
        executor=dg.in_process_executor,
    )
