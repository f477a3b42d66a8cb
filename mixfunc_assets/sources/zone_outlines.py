"""The city's zones, from the rows of its zone files."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import shapely

from mixfunc_assets import limits
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading import antimeridian
from mixfunc_assets.reading.grid import Grid
from mixfunc_assets.settings.sources import Box
from mixfunc_assets.sources.maps.blocks import blocks
from mixfunc_assets.sources.station_places import catchments
from mixfunc_assets.sources.tiling import tile
from mixfunc_assets.sources.zones import Zones

# About 2 km. The features beyond the zones show that the map does not end within them.
_MARGIN_DEGREES = 0.018


def judge_rows(rows: pd.DataFrame, has_ids: bool) -> pd.DataFrame:
    """The rows with an `outcome`, and with their row number as the id where none is given."""
    is_area = shapely.area(shapely.from_wkb(rows["geometry"].to_numpy(object))) > 0
    ids = rows["id"] if has_ids else pd.Series(np.arange(1, len(rows) + 1), rows.index).astype(str)
    outcome = np.select([~is_area, ids.isna()], ["not_a_polygon", "no_id"], "kept")
    return rows.assign(id=ids, outcome=outcome)


def outlines(
    rows: pd.DataFrame,
    settings: Zones,
    stations: pd.DataFrame | None = None,
    read_map: Callable[[Box], pd.DataFrame] | None = None,
) -> pd.DataFrame:
    """The kept rows, or tiles, blocks or catchments within them or within the bounding box."""
    kept = rows[rows["outcome"] == "kept"]
    if settings.files and not (settings.grid and len(kept)):
        return kept
    boundary = _boundary(kept, settings)
    if settings.grid == "stations":
        assert stations is not None
        return catchments(stations, settings.radius_metres, boundary)
    if settings.grid == "roads":
        assert read_map
        return blocks(boundary, read_map(surroundings(rows, settings)), settings.min_hectares)
    return tile(boundary, settings)


def surroundings(rows: pd.DataFrame, settings: Zones, stations: pd.DataFrame | None = None) -> Box:
    """The box around the zones within which a map is read. It is known before they are drawn."""
    if settings.bbox:
        shapes = np.array([_boundary(rows, settings)])
    else:
        drawn = (
            rows[rows["outcome"] == "kept"]
            if settings.files
            else outlines(rows, settings, stations)
        )
        shapes = shapely.from_wkb(drawn["geometry"].to_numpy())
    west, south, east, north = antimeridian.extent(shapes)
    margin = _MARGIN_DEGREES / np.array([np.cos(np.radians(min(max(-south, north), 85))), 1])
    # Rounded, so that redrawing a zone seldom has the map read again.
    west, south = (np.floor(np.subtract([west, south], margin) * 100) / 100).tolist()
    east, north = (np.ceil(np.add([east, north], margin) * 100) / 100).tolist()
    return west, max(south, -90), east, min(north, 90)


def _boundary(kept: pd.DataFrame, settings: Zones) -> shapely.Geometry | None:
    if not settings.bbox:
        return one_area(kept["geometry"]) if settings.files else None
    west, south, east, north = settings.bbox
    box = shapely.box(west, south, east if west < east else east + 360, north)
    return antimeridian.cut(np.array([box]))[0]


def merge(rows: pd.DataFrame, cell_metres: float) -> pd.DataFrame:
    """One row per id, in the order of the file, with its centre in the grid's metres."""
    by_id = rows.groupby("id", sort=False)
    if not 0 < by_id.ngroups <= limits.ZONES:
        raise MixfuncError(
            f"The zones hold {by_id.ngroups:,} polygons with an id; 1 to {limits.ZONES:,} are "
            "needed.\nCheck files and columns under [zones]."
        )
    shapes = np.array([one_area(parts) for _, parts in by_id["geometry"]])
    projected = Grid.around(shapes, cell_metres).project(shapes)
    centres = shapely.centroid(projected)
    names = by_id["name"].first()
    return pd.DataFrame(
        {
            "zone_number": np.arange(len(shapes), dtype=np.int16),
            "zone_id": names.index,
            "name": [
                name if isinstance(name, str) and name else id_ for id_, name in names.items()
            ],
            "x_metres": shapely.get_x(centres),
            "y_metres": shapely.get_y(centres),
            "area_km2": shapely.area(projected) / 1e6,
            "geometry": shapely.to_wkb(shapes),
        }
    )


def one_area(parts: pd.Series) -> shapely.Geometry:
    pieces = shapely.get_parts(shapely.get_parts(shapely.from_wkb(parts)))
    polygons = pieces[shapely.area(pieces) > 0]
    return polygons[0] if len(polygons) == 1 else shapely.union_all(polygons)
