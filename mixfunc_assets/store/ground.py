"""The ground that zones cover, since an id says nothing about it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import shapely

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.files import city_files
from mixfunc_assets.reading.rows import read_rows
from mixfunc_assets.settings import City
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.results import ResultsInUseError, open_results

# Of a zone's area. Saving a file anew moves less, and so little ground cannot shift a share by
# the 0.05 that counts as change.
_SAME_GROUND_TOLERANCE = 0.02
_AROUND_A_STATION_DEGREES = 0.005


def city_outlines(city: City) -> list[bytes]:
    """What the zones' files, bounding box or stations cover now, as WKB."""
    if city.zones.bbox:
        return [shapely.box(*city.zones.bbox).wkb]
    kind = "zones" if city.zones.files else "stations"
    tables = [
        batch.table.to_pandas()
        for file in city_files(city, kind)
        for batch in read_rows(file.path, file.source, city.city.timezone)
    ]
    if not tables:
        return []
    if kind == "stations":
        points = shapely.points(pd.concat(tables)[["lon", "lat"]].dropna().to_numpy())
        return list(shapely.to_wkb(shapely.buffer(points, _AROUND_A_STATION_DEGREES, quad_segs=1)))
    outlines = pd.concat(tables)["geometry"].to_numpy(object)
    return list(outlines[shapely.area(shapely.from_wkb(outlines)) > 0])


def published_outlines(warehouse: Warehouse) -> dict[str, bytes]:
    """By id. Empty if the published file is missing or damaged."""
    try:
        with open_results(warehouse.published) as results:
            return dict(results.sql("select zone_id, geometry from zones").fetchall())
    except ResultsInUseError:
        raise
    except MixfuncError:
        return {}


def hull(outlines: Sequence[bytes]) -> str | None:
    if not outlines:
        return None
    whole = shapely.geometrycollections(shapely.from_wkb(outlines))
    return str(shapely.to_wkt(whole.convex_hull, rounding_precision=5))


def overlaps(one: str, other: str) -> tuple[float, float]:
    """What two hulls have in common, as shares of the smaller and of the larger."""
    hulls = shapely.convex_hull(shapely.from_wkt([one, other]))
    common = shapely.intersection(*hulls).area
    of_smaller, of_larger = common / np.maximum(np.sort(shapely.area(hulls)), 1e-12)
    return of_smaller, of_larger


def first_drawn(windows: Mapping[str, Mapping[str, bytes]]) -> dict[str, dict[str, str]]:
    """For each window's zones, the first window in which that id had the same ground."""
    drawings: dict[str, list[tuple[str, bytes]]] = {}
    found: dict[str, dict[str, str]] = {month: {} for month in windows}
    for month, outlines in windows.items():
        for zone, outline in outlines.items():
            earlier = drawings.setdefault(zone, [])
            alike = (first for first, drawn in reversed(earlier) if _is_same(drawn, outline))
            found[month][zone] = next(alike, month)
            if found[month][zone] == month:
                earlier.append((month, outline))
    return found


def _is_same(one: bytes, other: bytes) -> bool:
    if one == other:
        return True
    shapes = shapely.from_wkb([one, other])
    moved = shapely.symmetric_difference(*shapes).area
    return bool(moved <= _SAME_GROUND_TOLERANCE * shapely.area(shapes).min())
