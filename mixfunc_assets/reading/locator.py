"""Which zone a point lies in, quickly and exactly."""

import threading

import numpy as np
import rasterio.features
import rasterio.transform
import shapely

from mixfunc_assets.reading import antimeridian

OUTSIDE = -1
_UNSURE = -2
_PIXELS = 4096


class Locator:
    """Looks points up in a raster of the zones, and tests exactly only those near a border.

    A point on a shared border, or in overlapping zones, goes to the zone that comes first.
    """

    def __init__(self, shapes: np.ndarray) -> None:
        self._across_180 = antimeridian.lie_across(shapes)
        if self._across_180:
            shapes = antimeridian.eastward_shapes(shapes)
        self._shapes = shapely.from_wkb(shapely.to_wkb(shapes))
        self._tree = shapely.STRtree(shapes)
        shapely.prepare(self._shapes)
        # GEOS builds the index of a prepared shape on first use, which is not thread-safe.
        self._prepared_shapes_lock = threading.Lock()
        west, south, east, north = shapely.total_bounds(shapes)
        self._pixel = max(east - west, north - south) / (_PIXELS - 8)
        self._west, self._north = west - 4 * self._pixel, north + 4 * self._pixel

        def burn(pairs: list[tuple[shapely.Geometry, int]], all_touched: bool) -> np.ndarray:
            transform = rasterio.Affine(self._pixel, 0, self._west, 0, -self._pixel, self._north)
            raster: np.ndarray = rasterio.features.rasterize(
                pairs,
                (_PIXELS, _PIXELS),
                OUTSIDE,
                transform=transform,
                all_touched=all_touched,
                dtype="int16",
            )
            return raster

        self._raster = burn([(shape, index) for index, shape in enumerate(shapes)][::-1], False)
        border = burn([(line, _UNSURE) for line in shapely.boundary(shapes)], True) == _UNSURE
        # One pixel wider, against rounding where a border runs along a pixel's edge.
        for axis in (0, 1):
            border = border | np.roll(border, 1, axis) | np.roll(border, -1, axis)
        self._raster[border] = _UNSURE

    def locate(self, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        """The position of each point's zone, or `OUTSIDE`."""
        if self._across_180:
            lon = antimeridian.eastward(lon)
        # Points far away, and NaN, land on the raster's empty rim.
        column, row = (
            np.fmin(np.fmax(offset / self._pixel, 0), _PIXELS - 1).astype(np.intp)
            for offset in (lon - self._west, self._north - lat)
        )
        zones: np.ndarray = self._raster[row, column]
        unsure = np.flatnonzero(zones == _UNSURE)
        zones[unsure] = OUTSIDE
        point, zone = self._tree.query(shapely.points(lon[unsure], lat[unsure]))
        point = unsure[point]
        with self._prepared_shapes_lock:
            inside = shapely.intersects_xy(self._shapes[zone], lon[point], lat[point])
        last_wins = np.argsort(-zone[inside], kind="stable")
        zones[point[inside][last_wins]] = zone[inside][last_wins]
        return zones
