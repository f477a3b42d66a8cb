"""Reading one file, once, into Parquet by month."""

import json
from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mixfunc_assets import atomic
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.copies import Content, Delivery, find_copies, hashes_of
from mixfunc_assets.reading.files import SourceFile, stamp
from mixfunc_assets.reading.rows import Rows, faults, read_rows
from mixfunc_assets.settings import Source

UNDATED = "undated"
_LINES_LISTED = 10_000
_LINES_PER_MEMBER = 10**12
_BATCH_ROWS = 250_000
_BUFFER_BYTES = 2**17


@dataclass(frozen=True)
class Landed:
    """What reading a file found."""

    contents: Delivery
    rejected: dict[str, int]
    rejected_lines: dict[str, list[int]]
    # In millionths.
    rejected_trips: dict[str, int]

    def save(self, folder: Path) -> None:
        contents = {
            month: [own.rows, own.digest, b64encode(own.sample.tobytes()).decode(), own.trips]
            for month, own in self.contents.items()
        }
        (folder / "landed.json").write_text(json.dumps(vars(self) | {"contents": contents}))

    @classmethod
    def load(cls, folder: Path) -> "Landed":
        saved = json.loads((folder / "landed.json").read_text())
        contents = {
            month: Content(rows, digest, np.frombuffer(b64decode(sample), np.uint64), trips)
            for month, (rows, digest, sample, trips) in saved.pop("contents").items()
        }
        return cls(contents, **saved)


def land(file: SourceFile, timezone: str, target: Path) -> None:
    """Write `target/<month>.parquet` for each month in the file, and `target/landed.json`."""
    with atomic.new_folder(target) as draft:
        try:
            members, rejected, lines, trips = _write_months(file.path, file.source, timezone, draft)
            if stamp(file.path) != file.stamp:
                raise MixfuncError("it changed while it was read. Run again once it is complete.")
            usable = sum(content.rows for member in members for content in member.values())
            refuse_misread_file(file.source, usable, rejected, lines)
        except MixfuncError as error:
            raise MixfuncError(f"{file.name}: {error}") from None
        contents = _without_copies(members, draft)
        if copied := usable - sum(content.rows for content in contents.values()):
            rejected["duplicate_file"], lines["duplicate_file"] = copied, []
            read = sum(content.trips for member in members for content in member.values())
            trips["duplicate_file"] = read - sum(content.trips for content in contents.values())
        Landed(contents, rejected, lines, trips).save(draft)


def _write_months(
    path: Path, source: Source, timezone: str, folder: Path
) -> tuple[list[Delivery], dict[str, int], dict[str, list[int]], dict[str, int]]:
    """What each member holds, and the number, lines and trips of rejected rows by reason."""
    members: defaultdict[int, Delivery] = defaultdict(dict)
    rejected: Counter[str] = Counter()
    rejected_lines: dict[str, list[int]] = {}
    rejected_trips: Counter[str] = Counter()
    writers: dict[str, pq.ParquetWriter] = {}
    with ExitStack() as stack:
        for member, rows in _by_member(read_rows(path, source, timezone)):
            contents = members[member]
            rejected_trips.update(rows.rejected_trips)
            for reason, lines in rows.rejected.items():
                rejected += Counter({reason: len(lines)})
                rejected_lines[reason] = (rejected_lines.get(reason, []) + lines)[:_LINES_LISTED]
            for month, table in _by_month(rows.table, source.time_role):
                if month not in writers:
                    writer = _writer(folder / f"{month}.parquet", table.schema)
                    writers[month] = stack.enter_context(writer)
                writers[month].write_table(table)
                hashes = hashes_of(table.drop_columns("line"))
                content = Content.of(hashes, source.millionths_of_trips(table))
                contents[month] = contents[month] + content if month in contents else content
    return list(members.values()), dict(rejected), rejected_lines, dict(rejected_trips)


def _by_member(batches: Iterator[Rows]) -> Iterator[tuple[int, Rows]]:
    """Each batch with its member's number. That goes into `line`, which then tells rows apart."""
    member = last = 0
    for rows in batches:
        lines = rows.table["line"].to_numpy()
        every = np.concatenate([lines, *rows.rejected.values()])
        if len(every):
            member += int(every.min() <= last)
            last = every.max()
        at = rows.table.column_names.index("line")
        table = rows.table.set_column(at, "line", pa.array(lines + member * _LINES_PER_MEMBER))
        yield member, replace(rows, table=table)


def _without_copies(members: list[Delivery], folder: Path) -> Delivery:
    """Take the rows that one member repeats from another out of the months' files."""
    copies = find_copies(members)
    for month in {month for _, month in copies}:
        copied = [member for member, its_month in copies if its_month == month]
        path = folder / f"{month}.parquet"
        old = path.rename(folder / "with_copies.parquet")
        with pq.ParquetFile(old) as file, _writer(path, file.schema_arrow) as writer:
            for batch in file.iter_batches(_BATCH_ROWS):
                is_copy = np.isin(batch["line"].to_numpy() // _LINES_PER_MEMBER, copied)
                if not is_copy.all():
                    writer.write_batch(batch.filter(~is_copy))
        old.unlink()
    kept: defaultdict[str, Content] = defaultdict(Content)
    for member, contents in enumerate(members):
        for month, content in contents.items():
            if (member, month) not in copies:
                kept[month] += content
    return dict(sorted(kept.items()))


@contextmanager
def _writer(path: Path, schema: pa.Schema) -> Iterator[pq.ParquetWriter]:
    options = {"use_dictionary": False, "write_statistics": False}
    # Unbuffered, each column would be several calls to the system.
    with (
        pa.output_stream(path, buffer_size=_BUFFER_BYTES) as file,
        pq.ParquetWriter(file, schema, compression={"text": "snappy"}, **options) as writer,
    ):
        yield writer


def _by_month(table: pa.Table, time_role: str | None) -> Iterator[tuple[str, pa.Table]]:
    if not len(table):
        return
    if time_role is None:
        yield UNDATED, table
        return
    months = table[time_role].to_numpy().astype("datetime64[M]")
    order = np.argsort(months.astype(np.int16), kind="stable")
    starts = np.flatnonzero(np.r_[True, np.diff(months[order]).astype(bool)])
    for rows in np.split(order, starts[1:]):
        yield str(months[rows[0]]), table if len(starts) == 1 else table.take(rows)


def refuse_misread_file(
    source: Source, usable: int, rejected: dict[str, int], lines: dict[str, list[int]] | None = None
) -> None:
    """When most rows fail, the fault is in how the file is read, and the rest is suspect."""
    common = {
        fault.outcome
        for fault in faults(source)
        if fault.is_normal or (fault.may_be_common and usable)
    }
    telling = {reason: count for reason, count in rejected.items() if reason not in common}
    if sum(telling.values()) > usable:
        reason = max(telling, key=telling.__getitem__)
        first = f", the first on line {lines[reason][0]}," if lines else ""
        advice = {fault.outcome: fault.advice for fault in faults(source)}
        advice["malformed"] = "have the wrong number of fields"
        total = usable + sum(rejected.values())
        raise MixfuncError(f"{rejected[reason]:,} of {total:,} rows{first} {advice[reason]}.")
