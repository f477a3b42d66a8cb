"""A file's rows in the standard columns of its kind of source."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely
from pyarrow import acero

from mixfunc_assets.reading import counting, layouts, places, quantities, values
from mixfunc_assets.reading.formats import Batch
from mixfunc_assets.reading.layouts import durations
from mixfunc_assets.reading.layouts.named_places import NamedPlaces
from mixfunc_assets.reading.times import TimeReader
from mixfunc_assets.settings import Source
from mixfunc_assets.settings.roles import (
    Code,
    Count,
    DateOf,
    Duration,
    EndTime,
    Flag,
    Hour,
    Month,
    Part,
    Quantity,
    Time,
)
from mixfunc_assets.settings.sources import Fault

# Of the roles that are not read as text.
_TYPES = {
    (Time, Month): pa.timestamp("us"),
    (Quantity, Count): pa.float64(),
    (Hour,): pa.int8(),
    (Flag,): pa.bool_(),
}


@dataclass(frozen=True)
class Rows:
    """The usable rows of a batch, and the lines of the others by reason."""

    table: pa.Table
    rejected: dict[str, list[int]]
    # By reason, the millionths of trips that the others stand for.
    rejected_trips: dict[str, int] = field(default_factory=dict)


def read_rows(path: Path, source: Source, timezone: str) -> Iterator[Rows]:
    times = TimeReader(source, timezone, lambda: time_columns(path, source))
    whole_file = partial(layouts.batches, path, source)
    named = NamedPlaces(source, whole_file)
    for batch in whole_file():
        yield standardise(batch, source, times, named)


def no_rows(kind: type[Source]) -> pa.Table:
    """An empty table with the columns that a file of this kind is read into."""
    roles = [*kind.required_roles(), *(p + role for p in kind.places for role in ("lon", "lat"))]
    source = kind.model_construct(files=[], columns=dict.fromkeys(roles, 1))
    batch = Batch(pa.table(dict.fromkeys(roles, pa.array([], pa.string()))), np.zeros(0, int))
    return standardise(batch, source, TimeReader(source, "UTC", lambda: iter(()))).table


def time_columns(path: Path, source: Source) -> Iterator[pa.Array]:
    roles = [role for role in source.columns if isinstance(source.roles.get(role), Time)]
    for batch in layouts.batches(path, source):
        yield from (batch.table[role] for role in roles)


def standardise(
    batch: Batch, source: Source, times: TimeReader, named: NamedPlaces | None = None
) -> Rows:
    """Without `named`, the batch is all that is known of the file."""
    batch = without_blank_rows(batch)
    named = named or NamedPlaces(source, lambda: iter([batch]))
    columns = {"line": pa.array(batch.lines, pa.int64())}
    for name, role in source.roles.items():
        if not isinstance(role, Part):
            columns[name] = _read_role(batch, name, source, times)
    if source.has_shapes:
        columns["geometry"] = pa.array(shapely.to_wkb(places.shapes(batch, source)), pa.binary())
    else:
        for prefix in source.places:
            is_point = prefix in source.point_places
            nowhere = np.full((2, len(batch.lines)), np.nan)
            lon, lat = named.points(batch, prefix) if is_point else nowhere
            columns |= {prefix + "lon": pa.array(lon), prefix + "lat": pa.array(lat)}
    for name, role in source.roles.items():
        if isinstance(role, EndTime):
            columns[name] = _end(batch, source, times, columns[role.start], name, columns[name])
            columns["ends_before_start"] = times.runs_backwards(columns[role.start], columns[name])

    table = source.complete(pa.table(columns))
    rejected, trips = {"malformed": batch.malformed_lines}, {}
    for fault in faults(source):
        faulty = _where(table, fault.applies)
        if len(faulty):
            rejected[fault.outcome] = faulty["line"].to_pylist()
            trips[fault.outcome] = source.millionths_of_trips(faulty)
            table = _where(table, ~fault.applies)
    return Rows(table, rejected, trips)


def _where(table: pa.Table, condition: pc.Expression) -> pa.Table:
    """`Table.filter` would hand each of many small files to another thread, and wait for it."""
    steps = [
        acero.Declaration("table_source", acero.TableSourceNodeOptions(table)),
        acero.Declaration("filter", acero.FilterNodeOptions(condition)),
    ]
    return acero.Declaration.from_sequence(steps).to_table(use_threads=False)


def _end(
    batch: Batch, source: Source, times: TimeReader, start: pa.Array, name: str, end: pa.Array
) -> pa.Array:
    read = source.columns_to_read
    for own, role in source.roles.items():
        if isinstance(role, Duration) and own in read:
            unit = getattr(source, role.key)
            seconds = durations.seconds(batch.table[own], unit, batch.decimal_comma_likely)
            return times.after(start, seconds)
        is_its_date = isinstance(role, DateOf) and role.time == name and own in read
        # With the date of its start, a trip over midnight seems to end before it.
        if is_its_date and list(read.values()).count(read[own]) > 1:
            is_next_day = times.runs_backwards(start, end)
            return pc.if_else(is_next_day, pc.add(end, timedelta(days=1)), end)
    return end if name in read else start


def without_blank_rows(batch: Batch) -> Batch:
    blank = np.full(len(batch.lines), bool(batch.table.columns))
    for column in batch.table.columns:
        empty = pc.equal(column, "") if pa.types.is_string(column.type) else column.is_null()
        blank &= empty.fill_null(True).to_numpy()
        if not blank.any():
            break
    # In a typed file such a row is a record, and is counted under its first fault.
    if not blank.any() or not all(pa.types.is_string(own.type) for own in batch.table.columns):
        return batch
    return replace(batch, table=batch.table.filter(~blank), lines=batch.lines[~blank])


def faults(source: Source) -> list[Fault]:
    own = source.faults()
    if not source.time_role or any(fault.outcome == "bad_time" for fault in own):
        return own
    advice = "have no readable date and time. Check the time column, or set time_format"
    return [Fault("bad_time", pc.field(source.time_role).is_null(), advice), *own]


def _read_role(batch: Batch, name: str, source: Source, times: TimeReader) -> pa.Array:
    role = source.roles[name]
    if name not in batch.table.column_names:
        own = (arrow for among, arrow in _TYPES.items() if isinstance(role, among))
        return pa.nulls(len(batch.lines), next(own, pa.string()))
    column = batch.table[name]
    match role:
        case Time():
            return times.read(column)
        case Flag():
            return values.flags(column, role, source)
        case Quantity():
            numbers = quantities.read(
                column, name, role.measure, batch.decimal_comma_likely or None
            )
            return pa.array(numbers, from_pandas=True)
        case Count():
            return counting.counts(column, batch.decimal_comma_likely)
        case Hour():
            return counting.hours(column)
        case Month():
            return counting.months(column)
        case Code():
            return values.codes(column)
    return values.texts(column).fill_null("")
