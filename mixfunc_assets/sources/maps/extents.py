"""The ground that a map covers. Beyond it there is no map, rather than an empty one."""

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import Delaunay

from mixfunc_assets.sources.maps.shapes import polygons
from mixfunc_assets.sources.maps.tags import FUNCTIONS

# A longer feature, such as a road or a boundary, may reach far out of an extract.
_LOCAL_METRES = 500
_CELL_METRES = 100
# Ground between features is covered up to this gap, or so many of the map's usual gaps.
_GAP_METRES, _USUAL_GAPS = 3000, 10


def extent(rows: pd.DataFrame, shapes: np.ndarray) -> shapely.Geometry:
    """Of all files together."""
    files = rows.groupby(["source_number", "file"]).indices.values()
    return shapely.union_all([_of_file(rows.iloc[own], shapes[own]) for own in files])


def _of_file(rows: pd.DataFrame, shapes: np.ndarray) -> shapely.Geometry:
    is_stated = (rows["layer"] == "extent").to_numpy()
    west, south, east, north = shapely.bounds(shapes).T
    is_local = (np.maximum(east - west, north - south) <= _LOCAL_METRES) & ~is_stated
    centres = np.c_[west + east, south + north][is_local] / 2
    is_site = rows["area"].isin(FUNCTIONS) & ~rows["tag"].str.contains("boundary=")
    between = _between(centres)
    sites = shapes[is_site.to_numpy()]
    shapely.prepare(between)
    covered = shapely.union_all([between, *polygons(sites[~shapely.covers(between, sites)])[0]])
    # A region's box also holds ground of its neighbours, so it can only narrow the extent.
    return covered & shapely.union_all(shapes[is_stated]) if is_stated.any() else covered


def _between(points: np.ndarray) -> shapely.Geometry:
    """The ground among the points, and as far around them as they usually lie apart."""
    cells = (np.unique(np.floor(points / _CELL_METRES), axis=0) + 0.5) * _CELL_METRES
    if len(cells) < 3 or np.linalg.matrix_rank(cells - cells[0]) < 2:
        return shapely.multipoints(cells).convex_hull.buffer(_LOCAL_METRES)
    corners = cells[Delaunay(cells).simplices]
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)
    usual = float(np.median(sides))
    near = sides.max(axis=1) <= max(_GAP_METRES, _USUAL_GAPS * usual)
    triangles = shapely.polygons(corners[near])
    ground = shapely.coverage_union_all(triangles[shapely.area(triangles) > 0])
    return ground.buffer(usual, quad_segs=2)
