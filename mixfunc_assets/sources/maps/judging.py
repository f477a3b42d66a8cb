"""Which of a map's rows count."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.sources.map_features import MapFeatures
from mixfunc_assets.sources.maps.meanings import FILL_THEIR_SITE, interpret
from mixfunc_assets.sources.maps.shapes import valid
from mixfunc_assets.sources.maps.tags import TagTable

# Two entries of one name are one place within this, or within twice the width of its floor.
_SAME_NAME_METRES = 50
# How far a place without a name may have moved from one file to another.
_SAME_SPOT_METRES = 10


def judge_rows(
    rows: pd.DataFrame, sources: Sequence[MapFeatures], table: TagTable, geography: Geography
) -> pd.DataFrame:
    """The rows with their meaning and their `outcome`."""
    if not sources:
        return rows.assign(outcome=rows["file"])
    rows = rows.drop(columns="is_far")
    shapes = valid(geography.grid.project(shapely.from_wkb(rows["geometry"])))
    rows = interpret(rows, shapes, sources, table)
    inside = np.zeros(len(rows), bool)
    inside[shapely.STRtree(shapes).query(_zones(geography), "intersects")[1]] = True
    meanings = ["area", "building", "place", "layer"]
    is_unmapped = rows[meanings].isna().all(axis=1)
    faults = {
        "no_place": shapely.is_missing(shapes) | shapely.is_empty(shapes),
        "outside_zones": ~inside,
        "unmapped_class": is_unmapped & rows["class"].notna(),
        "unmapped_tag": is_unmapped,
        "bad_weight": ~(np.isfinite(rows["place_m2"]) & (rows["place_m2"] >= 0)),
    }
    rows["outcome"] = np.select(list(faults.values()), list(faults), "kept")
    _refuse_useless_map(rows)

    is_kept = (rows["outcome"] == "kept").to_numpy()
    same = ["tag", "class", "name", "weight", "geometry"]
    rows.loc[is_kept & rows.duplicated(same), meanings] = None
    for meaning, repeated in (("building", _repeated_buildings), ("place", _repeated_places)):
        own = is_kept & rows[meaning].notna().to_numpy()
        rows.loc[rows.index[own][repeated(rows[own], shapes[own])], meaning] = None
    rows.loc[rows.index[is_kept][_on_own_site(rows[is_kept], shapes[is_kept])], "place"] = None
    rows.loc[is_kept & rows[meanings].isna().all(axis=1), "outcome"] = "mapped_twice"
    return rows


def _zones(geography: Geography) -> np.ndarray:
    return valid(geography.grid.project(geography.shapes))


def _refuse_useless_map(rows: pd.DataFrame) -> None:
    features = rows[rows["layer"] != "extent"]
    # The rows that lay far from the zones are gone, and every extract has a few broken shapes.
    features = features[features["outcome"] != "no_place"]
    if not (features["outcome"] == "kept").any():
        outcomes = features["outcome"].value_counts().items()
        counts = (
            ", ".join(f"{count:,} {why}" for why, count in outcomes)
            or "none has a place near the zones"
        )
        raise MixfuncError(
            f"{rows['file'].iloc[0]}: no row of [[map_features]] is usable ({counts}).\n"
            "Check that the map covers the zones, and its columns, classes and crs."
        )


def _repeated_buildings(rows: pd.DataFrame, shapes: np.ndarray) -> np.ndarray:
    """The positions of those that stand where an earlier file has one."""
    files = pd.factorize(rows["source_number"].astype(str) + rows["file"])[0]
    if not files.any():
        return np.zeros(0, int)
    earlier, later = shapely.STRtree(shapely.point_on_surface(shapes)).query(shapes, "intersects")
    return later[files[earlier] < files[later]]


def _repeated_places(rows: pd.DataFrame, shapes: np.ndarray) -> np.ndarray:
    """The positions of those that repeat an outline, or an earlier row."""
    names = (
        rows["name"].str.normalize("NFKC").str.casefold().str.replace(r"[\s\pP]", "", regex=True)
    )
    name, is_named = pd.factorize(names)[0], (names != "").to_numpy()
    function, file, kind = (
        pd.factorize(column)[0]
        for column in (rows["place"], rows["file"], rows["class"].fillna(rows["tag"]))
    )
    points, is_outline = shapely.point_on_surface(shapes), shapely.area(shapes) > 0
    ranks = np.argsort(np.argsort(~is_outline, kind="stable"))

    # Only names that repeat are looked for, since a centre has thousands of places within reach.
    named = np.flatnonzero(is_named & names.duplicated(keep=False).to_numpy())
    reach = np.clip(2 * np.sqrt(rows["place_m2"].to_numpy()[named]), _SAME_NAME_METRES, 300)
    one, other = named[shapely.STRtree(points[named]).query(shapes[named], "dwithin", reach)]
    by_name = other[
        (name[one] == name[other])
        & (function[one] == function[other])
        & (ranks[one] < ranks[other])
    ]

    one, other = shapely.STRtree(points).query(shapes, "dwithin", _SAME_SPOT_METRES)
    alike = (kind[one] == kind[other]) & ~(is_named[one] & is_named[other])
    one, other = (own[alike & (ranks[one] < ranks[other])] for own in (one, other))
    is_within = is_outline[one] & shapely.intersects(shapes[one], points[other])
    return np.r_[by_name, other[is_within | (file[one] != file[other])]]


def _on_own_site(rows: pd.DataFrame, shapes: np.ndarray) -> np.ndarray:
    """Whether each is a place in an area or a building of its function, which stands for it."""
    found = np.zeros(len(rows), bool)
    for function in FILL_THEIR_SITE:
        places = np.flatnonzero((rows["place"] == function) & rows["area"].isna())
        sites = shapes[(rows["area"] == function) | (rows["building"] == function)]
        tree = shapely.STRtree(shapely.point_on_surface(shapes[places]))
        found[places[tree.query(sites, "intersects")[1]]] = True
    return found
