"""What each of a map's features is, by its tags or its class."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from mixfunc_assets.sources.maps.tags import UNKNOWN, Meaning, TagTable, split

if TYPE_CHECKING:
    from mixfunc_assets.sources.map_features import MapFeatures

# A place of these fills its site, where a shop or a bar is one of many in a building.
FILL_THEIR_SITE = ("public", "outdoor", "transport", "industrial")
# So does a place of this size, such as a hotel or a supermarket.
_FILLS_A_BUILDING_M2 = 1000
_METRES_PER_FLOOR = 3.3
_MOST_FLOORS = 170
_METRES_PER_FOOT = 0.3048
# What a base map draws, whatever the table of tags says.
_LAYERS = {
    "road": r"highway=(motorway|trunk|primary|secondary|tertiary)",
    "water": r"natural=(water|bay)|waterway=(riverbank|river|canal)|landuse=(reservoir|basin)",
    "coast": r"natural=coastline",
    "park": r"leisure=(park|nature_reserve|golf_course)|landuse=(forest|cemetery)|natural=wood",
    "place": r"place=(city|town|borough|suburb|quarter|neighbourhood|village|hamlet|island)",
    "extent": r"bounds=file",
}


def interpret(
    rows: pd.DataFrame, shapes: np.ndarray, sources: Sequence["MapFeatures"], table: TagTable
) -> pd.DataFrame:
    """The rows with their function as an `area`, a `building` and a `place`, and their `layer`."""
    dimensions = pd.Series(shapely.get_dimensions(shapes), rows.index)
    found = pd.concat(
        _interpret_source(own, dimensions[own.index], sources[number], table)
        for number, own in rows.groupby("source_number")
    ).loc[rows.index]
    found.loc[dimensions < 2, ["area", "building"]] = None
    found.loc[dimensions == 1, "place"] = None
    fills = found["place"].isin(FILL_THEIR_SITE) | (found["place_m2"] >= _FILLS_A_BUILDING_M2)
    is_told = (found["building"] == UNKNOWN) & found["place"].notna() & fills
    found.loc[is_told, "building"] = found["place"]
    found["place_m2"] = (found["place_m2"] * found.pop("times")).where(found["place"].notna(), 0.0)
    return rows.join(found)


def layers(tags: pd.Series) -> pd.Series:
    codes, texts = pd.factorize(tags.fillna(""))
    return pd.Series(np.array([_layer(split(text)) for text in texts])[codes], tags.index, "str")


def _interpret_source(
    rows: pd.DataFrame, dimensions: pd.Series, source: "MapFeatures", table: TagTable
) -> pd.DataFrame:
    has_weights = "weight" in source.columns
    if source.classes:
        codes, functions = pd.factorize(source.functions_of(rows["class"]))
        meanings = [*map(table.of_class, functions), Meaning()]
        kinds = pd.DataFrame(meanings).assign(floors=np.nan)
    else:
        codes, texts = pd.factorize(rows["tag"])
        tags = [*map(split, texts)]
        kinds = pd.DataFrame(map(table.of_tags, tags)).assign(floors=[*map(_floors, tags)])
    types = {"area": "str", "building": "str", "place": "str", "place_m2": float, "floors": float}
    found = kinds.astype(types).iloc[codes].set_axis(rows.index)
    if source.classes and has_weights:
        found["place_m2"] = 1.0
    else:
        found.loc[(dimensions == 2) & found["area"].notna(), "place"] = None
    return found.assign(layer=layers(rows["tag"]), times=rows["weight"] if has_weights else 1.0)


def _layer(tags: list[str]) -> str | None:
    fitting = (name for name, own in _LAYERS.items() for tag in tags if re.fullmatch(own, tag))
    return next(fitting, None)


def _floors(tags: list[str]) -> float:
    values = dict(tag.split("=", 1) for tag in tags)
    height = values.get("height", "")
    metres = _number(height) * (_METRES_PER_FOOT if re.search("'|ft|feet", height) else 1)
    for floors in (_number(values.get("building:levels", "")), metres / _METRES_PER_FLOOR):
        if 0 < floors <= _MOST_FLOORS:
            return max(floors, 1)
    return np.nan


def _number(text: str) -> float:
    found = re.match(r"\d+([.,]\d+)?", text)
    return float(found[0].replace(",", ".")) if found else np.nan
