"""A file's rows in the standard columns of its kind of source."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from mixfunc_assets import limits
from mixfunc_assets.reading import places, quantities, values
from mixfunc_assets.reading.formats import Batch, Request, read_batches
from mixfunc_assets.reading.formats.text import UNDECODABLE
from mixfunc_assets.reading.times import TimeReader
from mixfunc_assets.settings import Source
from mixfunc_assets.settings.sources import GpsTraces

_CODE_ROLES = ("id", "user", "vehicle", "point", "class", "origin_zone", "destination_zone")
_KINDS_WITH_SHAPES = ("zones", "land_use", "checkins")


@dataclass(frozen=True)
class Rows:
    """The usable rows of a batch, and the lines of the others by reason."""

    table: pa.Table
    rejected: dict[str, list[int]]


def read_rows(path: Path, source: Source, timezone: str) -> Iterator[Rows]:
    times = TimeReader(source, timezone, lambda: time_columns(path, source))
    for batch in read_batches(path, Request(source)):
        yield standardise(batch, source, times)


def no_rows(kind: type[Source]) -> pa.Table:
    """An empty table with the columns that a file of this kind is read into."""
    roles = [*kind.required_roles, *(p + role for p in kind.places for role in ("lon", "lat"))]
    source = kind.model_construct(files=[], columns=dict.fromkeys(roles, 1))
    batch = Batch(pa.table(dict.fromkeys(roles, pa.array([], pa.string()))), np.zeros(0, int))
    return standardise(batch, source, TimeReader(source, "UTC", lambda: iter(()))).table


def time_columns(path: Path, source: Source) -> Iterator[pa.Array]:
    for batch in read_batches(path, Request(source)):
        yield from (batch.table[role] for role in source.columns if role.endswith("time"))


def standardise(batch: Batch, source: Source, times: TimeReader) -> Rows:
    batch = without_blank_rows(batch)
    columns = {"line": pa.array(batch.lines, pa.int64())}
    for role in (*source.required_roles, *source.optional_roles):
        columns[role] = _read_role(batch, role, source, times)
    if source.kind in _KINDS_WITH_SHAPES:
        columns["geometry"] = pa.array(shapely.to_wkb(places.shapes(batch, source)), pa.binary())
    else:
        for prefix in source.places:
            by_zone = prefix + "zone" in source.columns
            nowhere = np.full((2, len(batch.lines)), np.nan)
            lon, lat = nowhere if by_zone else places.points(batch, source, prefix)
            columns |= {prefix + "lon": pa.array(lon), prefix + "lat": pa.array(lat)}
    if "start_time" in columns:
        if "end_time" not in source.columns:
            columns["end_time"] = columns["start_time"]
        columns["ends_before_start"] = times.runs_backwards(
            columns["start_time"], columns["end_time"]
        )

    table = pa.table(columns)
    rejected = {"malformed": batch.malformed_lines}
    for reason, is_faulty in _faults(source).items():
        faulty = table.filter(is_faulty)
        if len(faulty):
            rejected[reason] = faulty["line"].to_pylist()
            table = table.filter(~is_faulty)
    return Rows(table, rejected)


def without_blank_rows(batch: Batch) -> Batch:
    blank = np.ones(len(batch.lines), bool)
    for column in batch.table.columns:
        empty = pc.equal(column, "") if pa.types.is_string(column.type) else column.is_null()
        blank &= empty.fill_null(True).to_numpy()
        if not blank.any():
            return batch
    # In a typed file such a row is a record, and is counted under its first fault.
    if not all(pa.types.is_string(column.type) for column in batch.table.columns):
        return batch
    return replace(batch, table=batch.table.filter(~blank), lines=batch.lines[~blank])


def _read_role(batch: Batch, role: str, source: Source, times: TimeReader) -> pa.Array:
    given = role in batch.table.column_names
    column = batch.table[role] if given else None
    if role.endswith("time"):
        return times.read(column) if given else pa.nulls(len(batch.lines), pa.timestamp("us"))
    if role == "occupied" and isinstance(source, GpsTraces):
        return values.flags(column, source.hired_values)
    if role in quantities.ROLES:
        if not given:
            return pa.nulls(len(batch.lines), pa.float64())
        return pa.array(
            quantities.read(column, role, batch.decimal_comma_likely or None), from_pandas=True
        )
    if not given:
        return pa.nulls(len(batch.lines), pa.string())
    return values.codes(column) if role in _CODE_ROLES else values.texts(column).fill_null("")


def _faults(source: Source) -> dict[str, pc.Expression]:
    """What keeps a row from being filed under a month at all."""
    faults = {}
    if source.time_role:
        faults["bad_time"] = pc.field(source.time_role).is_null()
    if "occupied" in source.columns:
        faults["no_vehicle"] = pc.field("vehicle").is_null()
        faults["bad_flag"] = pc.field("occupied").is_null()
    if "text" in source.columns:
        text = pc.field("text")
        faults["text_too_long"] = pc.utf8_length(text) > limits.TEXT_CHARACTERS
        # Crawls hold the odd broken character; a wrong encoding breaks most of them.
        broken = pc.count_substring(text, UNDECODABLE)
        faults["undecodable_text"] = (broken > 1) & (pc.multiply(broken, 4) > pc.utf8_length(text))
    return faults
