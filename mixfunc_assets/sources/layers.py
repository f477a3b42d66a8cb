"""Land use and check-ins: how much of each function lies in each zone and cell."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.sources.kind import Layer


def judge_rows(rows: pd.DataFrame, sources: Sequence[Layer], geography: Geography) -> pd.DataFrame:
    """The rows with their `function` and `outcome`."""
    if not sources:
        return rows.assign(outcome=rows["file"])
    by_source = rows.groupby("source_number")
    judged = pd.concat([_judge(own, sources[number], geography) for number, own in by_source])
    if not (judged["outcome"] == "kept").any():
        counts = ", ".join(f"{n:,} {why}" for why, n in judged["outcome"].value_counts().items())
        raise MixfuncError(
            f"No row of [{sources[0].kind}] is usable ({counts}).\n"
            "Check its columns, classes and crs."
        )
    return judged


def weights(rows: pd.DataFrame, geography: Geography, cells: pd.DataFrame) -> pd.DataFrame:
    """One row per zone or cell and function, with its weight."""
    if (kept := rows[rows["outcome"] == "kept"]).empty:
        columns = {"function": "str", "weight": float, "unit": "str", "place_id": "str"}
        return pd.DataFrame(columns=list(columns)).astype(columns)
    tables = []
    for unit, places in (("zone", geography.zones), ("cell", cells)):
        found = _weigh(kept, shapely.from_wkb(places["geometry"].to_numpy()), geography)
        ids = places[f"{unit}_id"].to_numpy()[found.pop("place")]
        tables.append(found.assign(unit=unit, place_id=ids))
    return pd.concat(tables)


def _judge(rows: pd.DataFrame, source: Layer, geography: Geography) -> pd.DataFrame:
    function = source.functions_of(rows["class"])
    shapes = shapely.from_wkb(rows["geometry"])
    inside = np.zeros(len(rows), bool)
    inside[shapely.STRtree(shapes).query(geography.shapes, predicate="intersects")[1]] = True
    faults = {
        "no_place": shapely.is_missing(shapes),
        "unmapped_class": function.isna(),
        "bad_weight": ~(rows["weight"] >= 0) & ("weight" in source.columns),
        "outside_zones": ~inside,
    }
    outcome = np.select(list(faults.values()), list(faults), "kept")
    return rows.assign(function=function, outcome=outcome)


def _weigh(rows: pd.DataFrame, places: np.ndarray, geography: Geography) -> pd.DataFrame:
    """The weight of each function in each of the places, which are known by their position.

    A point counts 1 and a polygon its area, unless the rows have weights of their own.
    """
    shapes = shapely.from_wkb(rows["geometry"].to_numpy())
    place, row = shapely.STRtree(shapes).query(places, predicate="intersects")
    pairs = pd.DataFrame({"place": place, "row": row, "function": rows["function"].to_numpy()[row]})
    pairs["weight"] = rows["weight"].to_numpy(float)[row]
    is_area = shapely.area(shapes)[row] > 0

    points = pairs[~is_area].sort_values("place").drop_duplicates("row").fillna({"weight": 1.0})
    areas = pairs[is_area].assign(
        piece=shapely.intersection(shapes[row[is_area]], places[place[is_area]])
    )
    weighted = areas[areas["weight"].notna()]
    parts = shapely.area(weighted["piece"].to_numpy()) / shapely.area(shapes[weighted["row"]])
    # Overlapping polygons of one function cover their ground once.
    covered = (
        areas[areas["weight"].isna()]
        .groupby(["place", "function"])["piece"]
        .agg(lambda pieces: shapely.union_all(pieces.to_numpy()))
    )
    square_metres = shapely.area(geography.grid.project(covered.to_numpy(object)))
    weights = pd.concat(
        [
            points,
            weighted.assign(weight=weighted["weight"] * parts),
            covered.index.to_frame(index=False).assign(weight=square_metres),
        ]
    )
    return weights.groupby(["place", "function"], as_index=False)["weight"].sum()
