"""The rows of each source with times, located and partitioned by month."""

from typing import Any

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets import months
from mixfunc_assets.defs.metadata import describe
from mixfunc_assets.features.text.word_lists import WordLists
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.settings import City
from mixfunc_assets.settings.model import Grid
from mixfunc_assets.sources import KINDS, Monthly, locating
from mixfunc_assets.store import monthly
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.ledger import Ledgers


def partitions(city: City) -> dg.MonthlyPartitionsDefinition:
    return dg.MonthlyPartitionsDefinition(
        start_date=city.city.first_month,
        end_date=city.city.last_month and months.shift(city.city.last_month, 1),
        timezone=city.city.timezone,
        fmt="%Y-%m",
        # The running month has data too.
        end_offset=1,
    )


def monthly_assets(by_month: dg.PartitionsDefinition) -> list[dg.AssetsDefinition]:
    return [_located(kind, by_month) for kind in KINDS.values() if issubclass(kind, Monthly)]


def _located(kind: type[Monthly], by_month: dg.PartitionsDefinition) -> dg.AssetsDefinition:
    name = f"located_{kind.kind}"

    @dg.asset(
        name=name,
        ins={"files": dg.AssetIn(f"{kind.kind}_files")},
        deps=[f"raw_{kind.kind}"],
        group_name="monthly",
        kinds={"python", "parquet"},
        partitions_def=by_month,
        backfill_policy=dg.BackfillPolicy.single_run(),
    )
    def located(
        context: dg.AssetExecutionContext,
        files: pd.DataFrame,
        zone_shapes: pd.DataFrame,
        stations: pd.DataFrame,
        grid: Resource[Grid],
        word_lists: Resource[WordLists],
        ledgers: Resource[Ledgers],
        database: Resource[Database],
    ) -> dg.MaterializeResult:
        """One row per row read, with its zone and cell.

        Whichever months are asked for, exactly those whose files or settings changed are rebuilt.
        """
        names_stations = any(source.station_roles for source in ledgers[kind.kind].sources)
        geography = Geography(zone_shapes, grid.cell_metres, stations if names_stations else None)
        before = monthly.recipes(database, name)
        parts = locating.locate(ledgers[kind.kind], files, kind, geography, word_lists)
        with database.connect():
            database.free_memory()
            monthly.register(database, name, parts)
            return materialised_months(context, database, name, before, describe(database, name))

    return located


def materialised_months(
    context: dg.AssetExecutionContext,
    database: Database,
    name: str,
    before: dict[str, str],
    metadata: dict[str, Any],
) -> dg.MaterializeResult:
    """A file's months are known only once it is read, so no run can ask for them beforehand."""
    now = monthly.recipes(database, name)
    rebuilt = {month for month in before | now if before.get(month) != now.get(month)}
    has_range = context.has_partition_key or context.has_partition_key_range
    for month in sorted(rebuilt - set(context.partition_keys if has_range else ())):
        context.log_event(dg.AssetMaterialization(name, partition=month))
    return dg.MaterializeResult(
        asset_key=name, metadata=metadata | {"months_rebuilt": len(rebuilt)}
    )
