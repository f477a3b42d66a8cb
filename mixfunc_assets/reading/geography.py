"""A city's zones and grid, and where rows fall in them."""

from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from mixfunc_assets.fingerprints import fingerprint
from mixfunc_assets.reading import values
from mixfunc_assets.reading.grid import Grid
from mixfunc_assets.reading.locator import OUTSIDE, Locator


class Geography:
    def __init__(self, zones: pd.DataFrame, cell_metres: float) -> None:
        self.zones = zones
        self.shapes = shapely.from_wkb(zones["geometry"].to_numpy())
        self.grid = Grid.around(self.shapes, cell_metres)

    @cached_property
    def key(self) -> str:
        outlines = [wkb.hex() for wkb in shapely.to_wkb(self.shapes)]
        return fingerprint(self.zones["zone_id"].tolist(), outlines, self.grid)

    @cached_property
    def locator(self) -> Locator:
        return _locator(tuple(self.shapes))

    def locate_trips(self, trips: pa.Table) -> pa.Table:
        columns = {name: trips[name] for name in ("start_time", "end_time", "ends_before_start")}
        ends = []
        for end in ("origin", "destination"):
            lon, lat = trips[f"{end}_lon"].to_numpy(), trips[f"{end}_lat"].to_numpy()
            zone, cell, x, y = self._locate(lon, lat)
            given = trips[f"{end}_zone"]
            if given.null_count < len(given):
                zone = self.zone_numbers(given)
                centres = self.zones[["x_metres", "y_metres"]].to_numpy()[zone]
                x, y = np.where(zone == OUTSIDE, np.nan, centres.T)
            ends.append((x, y))
            columns |= {
                f"{end}_is_given": pc.or_(given.is_valid(), np.isfinite(lon)),
                f"{end}_zone_number": _or_null(zone),
                f"{end}_cell_number": _or_null(cell),
            }
        (x0, y0), (x1, y1) = ends
        with np.errstate(invalid="ignore"):
            straight_km = np.hypot(x1 - x0, y1 - y0) / 1000
        straight = pa.array(straight_km, mask=~np.isfinite(straight_km))
        return pa.table(columns | {"distance_km": pc.coalesce(trips["distance_km"], straight)})

    def locate_points(self, rows: pa.Table) -> pa.Table:
        """The rows, with their zone, their cell and their position in metres."""
        zone, cell, x, y = self._locate(rows["lon"].to_numpy(), rows["lat"].to_numpy())
        added = {
            "zone_number": _or_null(zone),
            "cell_number": _or_null(cell),
            "x_metres": pa.array(x, mask=~np.isfinite(x)),
            "y_metres": pa.array(y, mask=~np.isfinite(y)),
        }
        return pa.table(dict(zip(rows.column_names, rows.columns, strict=True)) | added)

    def _locate(self, lon: np.ndarray, lat: np.ndarray) -> tuple[np.ndarray, ...]:
        zone = self.locator.locate(lon, lat)
        x, y = self.grid.to_metres(lon, lat)
        return zone, np.where(zone == OUTSIDE, OUTSIDE, self.grid.cell_numbers(x, y)), x, y

    def zone_numbers(self, ids: pa.ChunkedArray) -> np.ndarray:
        known = pa.array(self.zones["zone_id"], pa.string())
        exact = pc.index_in(ids, known)
        alike = pc.index_in(values.comparable(ids), values.comparable(known))
        return np.asarray(pc.coalesce(exact, alike).fill_null(OUTSIDE), np.int16)


@lru_cache(maxsize=1)
def _locator(shapes: tuple[shapely.Geometry, ...]) -> Locator:
    """Every source of a run is located in the same zones, whose raster is slow to draw."""
    return Locator(np.array(shapes))


def _or_null(numbers: np.ndarray) -> pa.Array:
    return pa.array(numbers, mask=numbers == OUTSIDE)
