"""The metric grid of cells."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyproj
import shapely

from mixfunc_assets import limits
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading import antimeridian

# Columns and rows are counted from far south-west, so that they are never negative.
_OFFSET = 500_000
_ROWS = 1_000_000
# From this longitude on, a city may have places on the other side of the 180th meridian.
_NEAR_ANTIMERIDIAN = 155
_WGS84 = pyproj.Geod(ellps="WGS84")


@dataclass(frozen=True)
class Grid:
    """Squares in the sinusoidal, equal-area projection whose origin is at the city."""

    origin_lon: float
    origin_lat: float
    cell_metres: float

    @classmethod
    def around(cls, shapes: np.ndarray, cell_metres: float) -> "Grid":
        west, south, east, north = antimeridian.extent(shapes)
        # Rounded to half a degree, so that redrawing a zone does not move the cells.
        lon, lat = round(west + east) / 2, round(south + north) / 2
        return cls(lon - 360 if lon > 180 else lon, lat, cell_metres)

    def to_metres(self, lon: np.ndarray, lat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        east, north = self._metres_per_degree(lat)
        if abs(self.origin_lon) >= _NEAR_ANTIMERIDIAN:
            lon = lon - 360 * np.round((lon - self.origin_lon) / 360)
        return (lon - self.origin_lon) * east, (lat - self.origin_lat) * north

    def to_degrees(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        lat = self.origin_lat + y / self._metres_per_degree(self.origin_lat)[1]
        return self.origin_lon + x / self._metres_per_degree(lat)[0], lat

    def _metres_per_degree(self, lat: np.ndarray | float) -> tuple[np.ndarray, float]:
        """With the Earth's curvature at the origin: exact enough, and far faster than PROJ."""
        squash = 1 - _WGS84.es * np.sin(np.radians(self.origin_lat)) ** 2
        parallel = np.radians(_WGS84.a) / np.sqrt(squash)
        return parallel * np.cos(np.radians(lat)), parallel * (1 - _WGS84.es) / squash

    def project(self, shapes: np.ndarray) -> np.ndarray:
        return np.asarray(
            shapely.transform(
                antimeridian.joined(np.asarray(shapes)), self.to_metres, interleaved=False
            )
        )

    def unproject(self, shapes: np.ndarray) -> np.ndarray:
        return antimeridian.cut(shapely.transform(shapes, self.to_degrees, interleaved=False))

    def cell_numbers(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The cell of each point in metres; -1 where it has none."""
        column, row = (np.floor(value / self.cell_metres) + _OFFSET for value in (x, y))
        known = (np.minimum(column, row) >= 0) & (np.maximum(column, row) < _ROWS)
        with np.errstate(invalid="ignore"):
            return np.where(known, column * _ROWS + row, -1).astype(np.int64)

    def cells_touching(self, shapes: np.ndarray) -> pd.DataFrame:
        """One row per cell that touches any of the shapes, with its centre in metres."""
        projected = self.project(shapely.segmentize(shapely.get_parts(shapes), 0.01))
        shapely.prepare(projected)
        size = self.cell_metres
        bounds = np.floor(shapely.bounds(projected) / size).astype(int)
        spans = (bounds[:, 2:] - bounds[:, :2] + 1).prod(axis=1)
        if shapely.area(projected).sum() / size**2 > limits.CELLS or spans.max() > 5 * limits.CELLS:
            raise MixfuncError(
                f"The zones cover more than the limit of {limits.CELLS:,} cells of {size:g} m.\n"
                "Check the zones' crs, or raise cell_metres under [model.grid]."
            )
        touched = []
        for shape, (west, south, east, north) in zip(projected, bounds, strict=True):
            corners = np.mgrid[west : east + 1, south : north + 1].reshape(2, -1)
            touched.append(corners[:, shapely.intersects(shape, self._squares(*corners))])
        column, row = np.unique(np.hstack(touched), axis=1)
        x, y = (column + 0.5) * size, (row + 0.5) * size
        return pd.DataFrame(
            {
                "cell_number": self.cell_numbers(x, y),
                "cell_id": [f"E{east}N{north}" for east, north in zip(column, row, strict=True)],
                "x_metres": x,
                "y_metres": y,
                "geometry": shapely.to_wkb(self.unproject(self._squares(column, row))),
            }
        )

    def _squares(self, column: np.ndarray, row: np.ndarray) -> np.ndarray:
        size = self.cell_metres
        return shapely.box(column * size, row * size, (column + 1) * size, (row + 1) * size)
