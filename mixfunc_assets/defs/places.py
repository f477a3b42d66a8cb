"""Zones and cells, and a first look at whether the sources fit them."""

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.onboarding.checking import doubts
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.settings import City
from mixfunc_assets.settings.model import Grid
from mixfunc_assets.settings.sources import Box
from mixfunc_assets.sources import KINDS, station_places, zone_outlines
from mixfunc_assets.store import paths
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.ledger import Ledgers

PLACES = ("zones", "stations")
_FIRST = {"dagster/priority": "1"}


def files_asset(kind: str) -> dg.AssetsDefinition:
    @dg.asset(
        name=f"{kind}_files",
        deps=[f"raw_{kind}"],
        kinds={"python", "parquet"},
        op_tags=_FIRST if kind in PLACES else None,
    )
    def files(ledgers: Resource[Ledgers]) -> dg.Output[pd.DataFrame]:
        """One row per file, month and outcome. Only new and changed files are read."""
        rows, just_read = ledgers[kind].update()
        return dg.Output(rows, metadata={"files_read": len(just_read)})

    return files


zones_files, stations_files = map(files_asset, PLACES)


@dg.asset(deps=["raw_stations"], op_tags=_FIRST)
def stations_rows(stations_files: pd.DataFrame, ledgers: Resource[Ledgers]) -> pd.DataFrame:
    """One row per row of the station files, kept or with the reason why not."""
    return station_places.judge_rows(ledgers["stations"].undated_rows(stations_files))


@dg.asset(op_tags=_FIRST)
def stations(stations_rows: pd.DataFrame) -> pd.DataFrame:
    """One row per station, with its name and place."""
    return station_places.kept(stations_rows)


@dg.asset(deps=["raw_zones"], op_tags=_FIRST)
def zones_rows(zones_files: pd.DataFrame, ledgers: Resource[Ledgers]) -> pd.DataFrame:
    """One row per row of the zone files, kept or with the reason why not."""
    [settings] = ledgers["zones"].sources
    rows = ledgers["zones"].undated_rows(zones_files)
    return zone_outlines.judge_rows(rows, has_ids="id" in settings.columns)


@dg.asset(deps=["raw_zones", "raw_map_features"], op_tags=_FIRST)
def zone_shapes(
    zones_rows: pd.DataFrame,
    stations: pd.DataFrame,
    grid: Resource[Grid],
    ledgers: Resource[Ledgers],
) -> pd.DataFrame:
    """One row per zone: its polygons as one valid shape in WGS84."""
    [settings] = ledgers["zones"].sources

    def read_map(box: Box) -> pd.DataFrame:
        files, _ = ledgers["map_features"].update(adapt=lambda source: source.clipped_to(box))
        return ledgers["map_features"].undated_rows(files)

    outlines = zone_outlines.outlines(zones_rows, settings, stations, read_map)
    return zone_outlines.merge(outlines, grid.cell_metres)


@dg.asset
def grid_cells(zone_shapes: pd.DataFrame, grid: Resource[Grid]) -> pd.DataFrame:
    """One row per square cell that touches a zone."""
    geography = Geography(zone_shapes, grid.cell_metres)
    return geography.grid.cells_touching(geography.shapes)


# First, so that a fault is found before time is spent on reading the files whole.
@dg.asset(deps=[f"raw_{kind}" for kind in KINDS], op_tags=_FIRST)
def source_findings(
    zone_shapes: pd.DataFrame,
    stations: pd.DataFrame,
    city: Resource[City],
    warehouse: Resource[Warehouse],
) -> pd.DataFrame:
    """An unmistakable fault in a sample of the sources stops the run."""
    found = doubts(city, Geography(zone_shapes, city.model.grid.cell_metres, stations))
    return pd.DataFrame({"finding": map(paths.shortener(city, warehouse.root), found)}, dtype="str")
