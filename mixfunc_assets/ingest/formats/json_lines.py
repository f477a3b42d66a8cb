"""JSON Lines. A key inside an object is a column such as `geo.coordinates`."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import shapely

from mixfunc_assets.ingest.formats.columns import Batch, Request, pick


def read(blocks: Iterator[str], request: Request) -> Iterator[Batch]:
    number = 0
    names: dict[str, None] = {}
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
        names |= dict.fromkeys(name for shape in shapes for name in shape)
        keys = {role: list(names)[at] for role, at in pick(list(names), request).items()}
        if "geometry" in names:
            keys.setdefault("geometry", "geometry")
        columns = {
            role: pa.array([r.get(key) for r in records], pa.string()) for role, key in keys.items()
        }
        yield Batch(pa.table(columns), np.array(lines, int), malformed)


def _record(line: str) -> dict[str, str] | None:
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(line), dict):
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
