"""How much ground and floor a map gives each function in each zone."""

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.sources.maps import shapes as overlay
from mixfunc_assets.sources.maps.extents import extent
from mixfunc_assets.sources.maps.tags import FUNCTIONS, NONE, UNKNOWN

AMOUNTS = ["ground_m2", "place_m2", "footprint_m2", "floor_m2"]
_NEIGHBOURS = 15
# Where no building of the whole map has a height.
_USUAL_FLOORS = 2.0


def zone_space(rows: pd.DataFrame, geography: Geography) -> pd.DataFrame:
    """One row per zone that has a map and function, with its `AMOUNTS`."""
    shapes = overlay.valid(geography.grid.project(shapely.from_wkb(rows["geometry"])))
    zones = overlay.valid(geography.grid.project(geography.shapes))
    covered = _covered_parts(zones, extent(rows, shapes))

    def having(meaning: str) -> tuple[pd.DataFrame, np.ndarray]:
        own = ((rows["outcome"] == "kept") & rows[meaning].notna()).to_numpy()
        return rows[own], shapes[own]

    pieces, uses = _ground(*having("area"))
    ground = overlay.overlaps(pieces, covered)
    ground = ground.assign(function=uses[ground["shape"]], ground_m2=ground["m2"])
    rest = shapely.area(covered) - np.bincount(ground["zone"], ground["m2"], len(zones))
    unknown = {"zone": range(len(zones)), "function": UNKNOWN, "ground_m2": rest.clip(0)}
    buildings = _buildings(*having("building"), pieces, uses, covered)
    found = pd.concat(
        [ground, pd.DataFrame(unknown), _places(*having("place"), covered), buildings]
    )

    # A zone on the coast has a map if its land has.
    unused = (overlay.overlaps(pieces[uses == NONE], own) for own in (covered, zones))
    covered_land, land = (
        shapely.area(own) - np.bincount(none["zone"], none["m2"], len(zones))
        for own, none in zip((covered, zones), unused, strict=True)
    )
    if not len(mapped := np.flatnonzero((covered_land > land / 2) & (covered_land >= 1))):
        raise NoResultError("The map covers no zone by more than half.")
    index = pd.MultiIndex.from_product([mapped, [*FUNCTIONS, UNKNOWN]], names=["zone", "function"])
    table = found.groupby(index.names)[AMOUNTS].sum().reindex(index, fill_value=0).astype(float)
    table = table.round(1).reset_index()
    table.insert(0, "zone_id", geography.zones["zone_id"].to_numpy()[table.pop("zone")])
    return table


def _covered_parts(zones: np.ndarray, covered: shapely.Geometry) -> np.ndarray:
    shapely.prepare(covered)
    parts = np.where(shapely.intersects(covered, zones), zones, shapely.Polygon())
    cut = ~shapely.covers(covered, parts)
    parts[cut] = shapely.buffer(shapely.intersection(parts[cut], covered), 0)
    return parts


def _ground(rows: pd.DataFrame, shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pieces of ground that do not overlap, and the function of each."""
    if rows.empty:
        return shapes, np.zeros(0, object)
    parts, of = overlay.polygons(shapes)
    whole, first = overlay.mended(parts, pd.factorize(rows["class"].fillna(rows["tag"]))[0][of])
    pieces, owners = overlay.smaller_on_top(whole)
    return pieces, rows["area"].to_numpy(object)[of[first[owners]]]


def _places(rows: pd.DataFrame, shapes: np.ndarray, zones: np.ndarray) -> pd.DataFrame:
    """A place with an outline is shared among the zones by its area."""
    is_outline = shapely.area(shapes) > 0
    outlines, points = np.flatnonzero(is_outline), np.flatnonzero(~is_outline)
    parts = overlay.overlaps(shapes[outlines], zones)
    row = np.r_[outlines[parts["shape"]], points]
    zone = np.r_[parts["zone"], overlay.first_around(shapely.centroid(shapes[points]), zones)]
    share = np.r_[
        parts["m2"] / shapely.area(shapes[outlines])[parts["shape"]], np.ones(len(points))
    ]
    floor = rows["place_m2"].to_numpy()[row] * share
    return pd.DataFrame({"zone": zone, "function": rows["place"].array[row], "place_m2": floor})


def _buildings(
    rows: pd.DataFrame, shapes: np.ndarray, pieces: np.ndarray, uses: np.ndarray, zones: np.ndarray
) -> pd.DataFrame:
    points = shapely.point_on_surface(shapes)
    around = np.r_[uses, [UNKNOWN]][overlay.first_around(points, pieces)]
    around[np.isin(around, [NONE, "outdoor"])] = UNKNOWN
    functions = np.where(rows["building"] == UNKNOWN, around, rows["building"])
    floors = _with_gaps_filled(rows["floors"].to_numpy(), shapely.get_coordinates(points))
    found = overlay.overlaps(shapes, zones)
    return found.assign(
        function=functions[found["shape"]],
        footprint_m2=found["m2"],
        floor_m2=found["m2"] * floors[found["shape"]],
    )


def _with_gaps_filled(floors: np.ndarray, points: np.ndarray) -> np.ndarray:
    if not (known := np.isfinite(floors)).any():
        return np.full(len(floors), _USUAL_FLOORS)
    ranks = range(1, min(_NEIGHBOURS, known.sum()) + 1)
    nearest = KDTree(points[known]).query(points[~known], list(ranks))[1]
    filled = floors.copy()
    filled[~known] = np.median(floors[known][nearest], axis=1)
    return filled
