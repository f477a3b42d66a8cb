"""Overture's places as tags such as `overture=pizza_restaurant`, whatever format holds them."""

import json
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading import values
from mixfunc_assets.reading.formats.columns import Batch, first_filled

PLACE, DOUBTFUL = "overture=", "overture:doubtful="
# Releases differ in which of these they have.
_CATEGORIES = ("categories", "categories.primary", "taxonomy", "taxonomy.primary", "basic_category")
_NAMES = ("names", "names.primary")
# Overture's own estimate that the place exists. Below this it more likely does not.
_LEAST_CONFIDENCE = 0.5


def has_columns(names: Sequence[str]) -> bool:
    return bool({*names} & {*_CATEGORIES} and {*names} & {*_NAMES} and "geometry" in names)


def as_tags(batch: Batch) -> Batch:
    table, names = batch.table, batch.table.column_names
    if not has_columns(names):
        raise MixfuncError(
            "it is neither an .osm.pbf nor Overture's places, so it needs columns. It has: "
            f"{', '.join(name[:40] for name in names[:40])}.\n"
            "Set tag or class under [map_features.columns]."
        )
    is_doubtful = pa.repeat(False, len(table))
    if "confidence" in names:
        is_doubtful = pa.array(values.numbers(table["confidence"]) < _LEAST_CONFIDENCE)
    if "operating_status" in names:
        is_closed = pc.equal(values.texts(table["operating_status"]), "permanently_closed")
        is_doubtful = pc.or_(is_doubtful, is_closed.fill_null(False))
    category, name = (
        first_filled([_primary(table[own]) for own in among if own in names])
        for among in (_CATEGORIES, _NAMES)
    )
    tag = pc.binary_join_element_wise(pc.if_else(is_doubtful, DOUBTFUL, PLACE), category, "")
    return replace(batch, table=pa.table({"tag": tag, "name": name, "geometry": table["geometry"]}))


def _primary(column: pa.ChunkedArray) -> pa.Array:
    """The column is a structure, that structure as JSON, or the value itself."""
    if pa.types.is_struct(column.type):
        fields = {field.name for field in column.type}
        return pc.struct_field(column, "primary" if "primary" in fields else "main").cast("string")
    cells = values.texts(column).to_pylist()
    try:
        found = [json.loads(c).get("primary") if c and c[0] == "{" else c for c in cells]
    except ValueError:
        raise MixfuncError("its names or categories are not JSON. Export it again.") from None
    return pa.array(found, pa.string())
