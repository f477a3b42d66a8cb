"""One place for each station, and zones around the stations for a city that has no others."""

import numpy as np
import pandas as pd
import pyproj
import shapely
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mixfunc_assets import limits
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.grid import Grid

# The entrances of a large station, or a dock that has moved round the corner, lie this close.
_SAME_STATION_METRES = 500
# Under two ids, a dock is listed again with coordinates that differ by rounding.
_SAME_SPOT_METRES = 10
_WGS84 = pyproj.Geod(ellps="WGS84")


def judge_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with an `outcome`. Of an id's rows the most central is kept, if all lie near it."""
    rows = rows.reindex(columns=["file", "id", "name", "lon", "lat"]).reset_index(drop=True)
    rows = rows.astype({"name": "str", "lon": float, "lat": float})
    rows["name"] = rows["name"].replace("", None)
    outcome = pd.Series(
        np.select([rows["id"].isna(), rows["lon"].isna()], ["no_id", "no_place"], "duplicate")
    )
    usable = rows[outcome == "duplicate"].sort_values(["id", "lon", "lat", "name", "file"])
    spots = usable.drop_duplicates(["id", "lon", "lat"])
    pairs = spots.reset_index().merge(spots[["id", "lon", "lat"]], on="id")
    pairs["metres"] = _WGS84.inv(*pairs[["lon_x", "lat_x", "lon_y", "lat_y"]].to_numpy().T)[2]
    reach = pairs.groupby(["id", "index"], sort=False, as_index=False)["metres"].max()
    central = reach.sort_values("metres", kind="stable").drop_duplicates("id")
    outcome[central["index"]] = "kept"
    scattered = central.loc[central["metres"] > _SAME_STATION_METRES, "id"]
    outcome[usable.index[usable["id"].isin(scattered)]] = "conflicting_places"
    names = rows["name"].fillna(usable.groupby("id")["name"].transform("first"))
    return rows.assign(name=names, outcome=outcome.astype("str"))


def kept(rows: pd.DataFrame) -> pd.DataFrame:
    """`id`, `name`, `lon` and `lat`, in the same order however the files list them."""
    stations = rows.loc[rows["outcome"] == "kept", ["id", "name", "lon", "lat"]]
    return stations.sort_values("id", ignore_index=True)


def catchments(
    stations: pd.DataFrame, radius_metres: float, boundary: shapely.Geometry | None
) -> pd.DataFrame:
    """`id`, `name` and `geometry` of the land within the radius that is nearest to each station.

    Stations on one spot share a zone, which is called after the first of them that has a name.
    """
    stations = stations.sort_values("name", key=pd.isna, kind="stable")
    points = shapely.points(stations[["lon", "lat"]].to_numpy())
    if boundary is not None:
        inside = shapely.intersects(boundary, points)
        stations, points = stations[inside], points[inside]
    if not 0 < len(stations) <= limits.ZONES:
        raise MixfuncError(
            f'grid = "stations" finds {len(stations):,} stations with an id and a place, and '
            f"needs 1 to {limits.ZONES:,}.\nCheck columns and crs under [stations], and files or "
            "bbox under [zones]."
        )
    # Around the middle station, since a list may hold a depot in another country.
    grid = Grid.around(points[np.argsort(stations["lon"].to_numpy())[[len(points) // 2]]], 1)
    points = grid.project(points)
    near = shapely.STRtree(points).query(points, "dwithin", _SAME_SPOT_METRES)
    spot = connected_components(sparse.coo_array((np.ones(near.shape[1]), near)))[1]
    first = np.unique(spot, return_index=True)[1]
    stations, points = stations.iloc[first], points[first]

    areas = shapely.buffer(points, radius_metres, quad_segs=16)
    if len(points) > 1:
        frame = shapely.box(*shapely.total_bounds(areas))
        nearest = shapely.voronoi_polygons(
            shapely.multipoints(points), extend_to=frame, ordered=True
        )
        areas = shapely.intersection(areas, shapely.get_parts(nearest))
    shapes = grid.unproject(areas)
    if boundary is not None:
        shapes = shapely.intersection(shapes, boundary)
    zones = stations[["id", "name"]].assign(geometry=shapely.to_wkb(shapes))
    return zones[shapely.area(shapes) > 0].sort_values("id")
