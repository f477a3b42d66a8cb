"""The assets and resources of a city. Every city has the same assets."""

import warnings
from collections.abc import Iterator, Mapping
from functools import partial
from types import ModuleType

import dagster as dg

from mixfunc_assets.defs import (
    activity,
    cell_method,
    cell_validation,
    change,
    districts,
    extensions,
    images,
    maps,
    places,
    post_activities,
    privacy,
    sources,
    tallies,
    zone_clustering,
    zone_shares,
    zone_validation,
)
from mixfunc_assets.defs.automation import file_sensor, monthly_schedule, refresh_job
from mixfunc_assets.defs.dbt_models import dbt_models
from mixfunc_assets.defs.head_start import second_process
from mixfunc_assets.defs.io_manager import tables
from mixfunc_assets.defs.months import monthly_assets, partitions
from mixfunc_assets.defs.publishing import publishing_asset
from mixfunc_assets.defs.raw_files import raw_files
from mixfunc_assets.defs.refreshing import Refresher
from mixfunc_assets.defs.resources import settings_of, store_of
from mixfunc_assets.fingerprints import fingerprint, folder_fingerprint, module_fingerprint
from mixfunc_assets.settings import City
from mixfunc_assets.store.dbt import Dbt
from mixfunc_assets.store.dictionary import published_tables
from mixfunc_assets.store.folder import Warehouse

_GROUPS = (
    places,
    sources,
    maps,
    images,
    tallies,
    zone_clustering,
    zone_shares,
    activity,
    post_activities,
    cell_method,
    privacy,
    districts,
    change,
    zone_validation,
    cell_validation,
)


def build(city: City, warehouse: Warehouse) -> Refresher:
    """Returns what runs the city's `definitions`."""
    for category in (dg.BetaWarning, dg.PreviewWarning):
        warnings.filterwarnings("ignore", category=category)
    # dbt's project is written there before any run.
    warehouse.create()
    settings, months = settings_of(city), partitions(city)
    own = extensions.assets(city)
    dbt = Dbt(city, warehouse, [*published_tables(), *(k.path[-1] for a in own for k in a.keys)])
    own_code = folder_fingerprint(city.extensions.folder) if city.extensions else None

    versioned = partial(_versioned, settings=settings)
    assets = [
        *(versioned(asset, _code(group)) for group in _GROUPS for asset in _assets_in(group)),
        *(versioned(asset, _code(monthly_assets)) for asset in monthly_assets(months)),
        *(versioned(asset, code) for asset, code in dbt_models(dbt, months)),
        *(versioned(asset, own_code) for asset in own),
    ]
    extensions.refuse_taken_names(assets)
    assets.append(versioned(publishing_asset(assets), _code(publishing_asset)))

    refresher = Refresher(city, warehouse)
    refresher.definitions = dg.Definitions(
        assets=[raw_files(city, warehouse), *assets],
        asset_checks=[
            *dg.load_asset_checks_from_modules(_GROUPS),
        ],
        jobs=[refresh_job],
        schedules=[monthly_schedule(city)],
        sensors=[file_sensor(city, warehouse)],
        resources=settings
        | store_of(city, warehouse)
        | {"dbt": dbt, "freshness": refresher.resource(), "io_manager": tables}
        | {"second_process": second_process},
        # DuckDB has one writer, and each new process would spend seconds on imports.
        executor=dg.in_process_executor,
    )
    return refresher


def _assets_in(group: ModuleType) -> Iterator[dg.AssetsDefinition]:
    for asset in dg.load_assets_from_modules([group], group_name=group.__name__.split(".")[-1]):
        if isinstance(asset, dg.AssetsDefinition) and asset.keys:
            yield asset


def _code(holder: object) -> str:
    return module_fingerprint(getattr(holder, "__module__", None) or vars(holder)["__name__"])


def _versioned(
    asset: dg.AssetsDefinition, code: str | None, settings: Mapping[str, object]
) -> dg.AssetsDefinition:
    """With a code version that covers the settings it takes, so that the UI shows it as stale."""
    taken = {name: settings[name] for name in asset.required_resource_keys if name in settings}
    version = fingerprint(code, taken)

    def completed(spec: dg.AssetSpec) -> dg.AssetSpec:
        table = published_tables().get(spec.key.path[-1])
        description = table.description if table else spec.description
        return spec.replace_attributes(code_version=version, description=description)

    return asset.map_asset_specs(completed)
