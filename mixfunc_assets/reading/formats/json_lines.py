"""JSON Lines. A key inside an object is a column such as `geo.coordinates`."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import shapely

from mixfunc_assets.reading.formats.columns import Batch, Request, first_filled, matches, pick
from mixfunc_assets.settings.sources import PLACE_ROLES

_LINES_JUDGED = 20
# Scripts that write JSON by hand leave tabs in texts as they are.
_DECODER = json.JSONDecoder(strict=False)


def is_start(block: str) -> bool:
    """A stream that was cut into files may begin in the middle of a record."""
    lines = [line for line in block.split("\n", _LINES_JUDGED)[:-1] if line.strip()]
    objects = [bool(re.match(r'\s*\{\s*"', line)) for line in lines]
    return any(objects[:1]) or 2 * sum(objects) > len(objects)


def has_several_records(start: bytes) -> bool:
    """Tells JSON Lines from one document that has the same keys."""
    first, _, rest = start.decode("utf-8-sig", "replace").partition("\n")
    return bool(rest.strip() and _record(first))


def read(blocks: Iterator[str], request: Request) -> Iterator[Batch]:
    number = 0
    seen: dict[str, None] = {}
    wanted = {} if request.every_column else request.source.columns
    needs_geometry = bool(wanted) and not any(
        role.endswith((*PLACE_ROLES, "zone")) for role in wanted
    )
    # A record leaves out the keys that it has no value for, so one may first come late.
    waiting: list[Batch] = []
    for block in blocks:
        records, lines, malformed = [], [], []
        for line in block.split("\n")[:-1]:
            number += 1
            if record := _record(line):
                records.append(record)
                lines.append(number)
            elif line.strip():
                malformed.append(number)
        shapes = dict.fromkeys(tuple(record) for record in records)
        seen |= dict.fromkeys(name for shape in shapes for name in shape)
        names = list(seen)
        keys = {
            role: [names[at] for alike in matches(names, column) for at in alike]
            for role, column in wanted.items()
        } or {role: [names[at]] for role, [at] in pick(names, request).items()}
        if "geometry" in names:
            keys.setdefault("geometry", ["geometry"])
        table = pa.table({role: _column(records, among) for role, among in keys.items()})
        if request.is_sample:
            waiting.clear()
        waiting.append(Batch(table, np.array(lines, int), malformed))
        if all(keys.values()) and ("geometry" in keys or not needs_geometry):
            yield from (_with_columns_of(table, batch) for batch in waiting)
            waiting.clear()
    if waiting:
        pick(list(seen), request)
        yield from waiting


def _column(records: list[dict[str, str]], keys: list[str]) -> pa.Array:
    columns = [pa.array([record.get(key) for record in records], pa.string()) for key in keys]
    return first_filled(columns or [pa.nulls(len(records), pa.string())])


def _with_columns_of(table: pa.Table, batch: Batch) -> Batch:
    if "geometry" in table.column_names and "geometry" not in batch.table.column_names:
        nowhere = pa.nulls(len(batch.lines), pa.string())
        return replace(batch, table=batch.table.append_column("geometry", nowhere))
    return batch


def _record(line: str) -> dict[str, str] | None:
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := _DECODER.decode(line), dict):
            # A GeoJSON feature keeps its columns one level down.
            own = parsed.pop("properties", None) if parsed.get("type") == "Feature" else None
            return dict(_cells(parsed | (own if isinstance(own, dict) else {})))
    return None


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict) and key == "geometry" and not prefix:
            if shape := shapely.from_geojson(json.dumps(value), on_invalid="ignore"):
                yield key, shape.wkt
        elif isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        elif value is not None:
            # A text cut in the middle of an emoji holds half a surrogate pair.
            yield prefix + key, str(value).encode(errors="replace").decode()
