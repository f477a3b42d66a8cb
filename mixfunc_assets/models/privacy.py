"""Which figures may be published: none that describes a few people, or lets one be worked out.

Totals are published exactly. So where a total less the published parts would leave just one
withheld part, one more part is withheld.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

# A week has many hours, so a place needs so many times `min_count` trip ends to show them.
TRIP_ENDS_PER_COUNT = 10
UNITS = ("zone", "cell")


def pairs_of_zones(flows: pd.DataFrame, min_count: int) -> pd.DataFrame:
    """The rows of an origin–destination table that may be published."""
    origin, destination = (_codes(flows[f"{end}_zone_id"]) for end in ("origin", "destination"))
    city, trips = np.zeros(len(flows), int), flows["trips"].to_numpy()
    totals = [(city, origin, destination), (city, destination, origin)]
    return _whole(flows[~_with_cover(trips < min_count, trips, totals)])


def withheld_parts(amounts: np.ndarray, min_count: int) -> np.ndarray:
    """Which parts of one published total are withheld."""
    is_small = amounts < min_count
    if (is_small & (amounts > 0)).sum() == 1 and not is_small.all():
        is_small[np.where(is_small, np.inf, amounts).argmin()] = True
    return np.asarray(is_small)


def sums_of_parts(amounts: np.ndarray, sums: np.ndarray, min_count: int) -> np.ndarray:
    """Places × sums: which may be published. `amounts` is places × parts, `sums` is sums × parts.

    The first sum is published already. A later one joins if it has a large part, and if no adding
    and subtracting of those so far then leaves small parts alone.
    """
    rank = np.linalg.matrix_rank
    sizes = (amounts > 0).astype(int) + (amounts >= min_count)
    kinds, kind_of = np.unique(sizes, axis=0, return_inverse=True)
    shown = np.zeros((len(kinds), len(sums)), bool)
    for own, size in zip(shown, kinds, strict=True):
        own[0] = True
        for number in np.flatnonzero(sums[1:] @ (size == 2)) + 1:
            own[number] = True
            own[number] = rank(sums[own] * (size > 0)) == rank(sums[own] * (size == 2))
    return np.asarray(shown[kind_of])


def hours(
    flows: pd.DataFrame, unit: str, trip_places: pd.DataFrame, min_count: int
) -> pd.DataFrame:
    shown = places(trip_places, unit, TRIP_ENDS_PER_COUNT * min_count)
    return _whole(flows[flows[f"{unit}_id"].isin(shown)])


def places(amounts: pd.DataFrame, unit: str, least: int) -> pd.Index:
    """The zones or cells whose own figures may be published.

    `amounts` has a row for each zone (without `cell_id`), each cell, and each overlap of the two.
    """
    rows = _places(amounts)
    place, amount = rows["place"].to_numpy(), rows["amount"].to_numpy()
    shown = rows[~_withheld(rows, place, amount, amount < least, np.zeros(len(rows), int))]
    return pd.Index(shown.loc[shown["unit"] == unit, "place_id"])


def words(
    zone_verbs: pd.DataFrame, cell_verbs: pd.DataFrame, post_places: pd.DataFrame, min_count: int
) -> pd.DataFrame:
    """One row per zone or cell and verb that enough people used there."""
    known = _places(post_places)
    said = pd.concat(
        rows.rename(columns={f"{unit}_id": "place_id"}).assign(unit=unit)
        for unit, rows in zip(UNITS, (zone_verbs, cell_verbs), strict=True)
    ).merge(known[["unit", "place_id", "place"]])
    place, amount, people = (said[name].to_numpy() for name in ("place", "frequency", "people"))
    hidden = _withheld(known, place, amount, people < min_count, _codes(said["verb"]))
    return said.loc[~hidden, ["unit", "place_id", "verb", "frequency"]]


def patches(amounts: pd.DataFrame, unit: str) -> tuple[list[str], list[int]]:
    """The zones or cells, and the patch of each."""
    rows = _places(amounts).query("unit == @unit")
    return rows["place_id"].tolist(), rows["patch"].tolist()


def _whole(counts: pd.DataFrame) -> pd.DataFrame:
    """Rounded only now, so that four and a half trips do not pass for five."""
    fractions = counts.select_dtypes(float)
    return counts.assign(**np.floor(fractions + 0.5).astype("int64"))


def _places(amounts: pd.DataFrame) -> pd.DataFrame:
    """One row per zone and cell. The zones of one `patch` hold exactly what its cells hold."""
    amounts = amounts.sort_values(["zone_id", "cell_id"])
    has_id = {unit: amounts[f"{unit}_id"].notna() for unit in UNITS}
    zones = amounts[has_id["zone"] & ~has_id["cell"]]
    cells = amounts[has_id["cell"] & ~has_id["zone"]]
    overlaps = amounts[has_id["zone"] & has_id["cell"]]
    rows = pd.concat(
        [
            zones.assign(unit="zone", place_id=zones["zone_id"]),
            cells.assign(unit="cell", place_id=cells["cell_id"]),
        ],
        ignore_index=True,
    )
    ends = (
        pd.Index(zones["zone_id"]).get_indexer(overlaps["zone_id"]),
        pd.Index(cells["cell_id"]).get_indexer(overlaps["cell_id"]) + len(zones),
    )
    links = sparse.coo_array((np.ones(len(overlaps)), ends), (len(rows), len(rows)))
    return rows[["unit", "place_id", "amount"]].assign(
        place=np.arange(len(rows)), patch=connected_components(links, directed=False)[1]
    )


def _withheld(
    places: pd.DataFrame,
    place: np.ndarray,
    amount: np.ndarray,
    is_small: np.ndarray,
    item: np.ndarray,
) -> np.ndarray:
    """An item's total is known for the city's zones, for its cells, and within each patch."""
    is_cell = (places["unit"] == "cell").to_numpy(np.int32)[place]
    # A zone's verbs or hours are given up first, since the cells' are the map.
    cost = amount + is_cell * (amount.max(initial=0) + 1)
    totals = [(places["patch"].to_numpy()[place], item, place), (is_cell, item, place)]
    return _with_cover(is_small, cost, totals)


def _with_cover(
    is_small: np.ndarray, cost: np.ndarray, totals: Sequence[tuple[np.ndarray, ...]]
) -> np.ndarray:
    """The small rows, and the cheapest others that keep them from being found by subtraction.

    Each of `totals` gives three numbers for every row: its block, the line of that block whose
    total is known, and its position in the line. A position in which nothing is withheld
    cannot hold the remainder of a line.
    """
    hidden = is_small.copy()
    if not hidden.any():
        return hidden
    codes = [_codes(block.astype(np.int64) * (line.max() + 1) + line) for block, line, _ in totals]
    before = 0
    while hidden.sum() > before:
        before = hidden.sum()
        for lines, (block, _, position) in zip(codes, totals, strict=True):
            is_open = np.bincount(position, hidden) > 0
            block_of = np.zeros(len(is_open), int)
            block_of[position] = block
            candidates = np.bincount(block_of, is_open)[block]
            ruled_out = np.bincount(lines, ~hidden & is_open[position])[lines]
            is_pinned = (candidates - ruled_out == 1) & (np.bincount(lines, hidden)[lines] > 0)
            spare = np.flatnonzero(is_pinned & ~hidden)
            spare = spare[np.lexsort((position[spare], cost[spare]))]
            hidden[spare[np.unique(lines[spare], return_index=True)[1]]] = True
    return hidden


def _codes(values: pd.Series | np.ndarray) -> np.ndarray:
    return np.asarray(pd.factorize(values, sort=isinstance(values, pd.Series))[0])
