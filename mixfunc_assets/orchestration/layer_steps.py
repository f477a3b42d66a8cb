"""Land use and check-ins, by zone and cell."""

import pandas as pd

from mixfunc_assets.ingest import layers
from mixfunc_assets.ingest.geography import Geography
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.orchestration.step import Steps
from mixfunc_assets.settings.model import Grid
from mixfunc_assets.settings.sources import Checkins, LandUse

steps = Steps("reference_layers")


@steps.add()
def land_use_rows(
    land_use_files: pd.DataFrame,
    zone_shapes: pd.DataFrame,
    land_use: list[LandUse],
    grid: Grid,
    site: Site,
) -> pd.DataFrame:
    """One row per land-use record, with its function, kept or with the reason why not."""
    rows = site.ledger("land_use").undated_rows(land_use_files)
    return layers.judge_rows(rows, land_use, Geography(zone_shapes, grid.cell_metres))


@steps.add()
def checkins_rows(
    checkins_files: pd.DataFrame,
    zone_shapes: pd.DataFrame,
    checkins: list[Checkins],
    grid: Grid,
    site: Site,
) -> pd.DataFrame:
    """One row per check-in record, with its function, kept or with the reason why not."""
    rows = site.ledger("checkins").undated_rows(checkins_files)
    return layers.judge_rows(rows, checkins, Geography(zone_shapes, grid.cell_metres))


@steps.add()
def land_use_weights(
    land_use_rows: pd.DataFrame, zone_shapes: pd.DataFrame, grid_cells: pd.DataFrame, grid: Grid
) -> pd.DataFrame:
    """One row per zone or cell and function: how much of that land use lies there."""
    return layers.weights(land_use_rows, Geography(zone_shapes, grid.cell_metres), grid_cells)


@steps.add()
def checkins_weights(
    checkins_rows: pd.DataFrame, zone_shapes: pd.DataFrame, grid_cells: pd.DataFrame, grid: Grid
) -> pd.DataFrame:
    """One row per zone or cell and function: how many check-ins of that kind lie there."""
    return layers.weights(checkins_rows, Geography(zone_shapes, grid.cell_metres), grid_cells)
