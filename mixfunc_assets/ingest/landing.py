"""Reading one file, once, into Parquet by month."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mixfunc_assets import atomic, limits
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.ingest.files import SourceFile, stamp
from mixfunc_assets.ingest.rows import read_rows
from mixfunc_assets.settings import Source

UNDATED = "undated"
_LINES_LISTED = 10_000
_ADVICE = {
    "malformed": "have the wrong number of fields",
    "bad_time": "have no readable date and time. Check the time column, or set time_format",
    "undecodable_text": "cannot be decoded. Set encoding",
    "text_too_long": f"have a text over the limit of {limits.TEXT_CHARACTERS:,} characters",
    "no_vehicle": "have no vehicle. Check that column",
    "bad_flag": "have no occupied flag such as 0 or 1. Check that column",
}


@dataclass(frozen=True)
class Landed:
    """What reading a file found."""

    rows_by_month: dict[str, int]
    rejected: dict[str, int]
    rejected_lines: dict[str, list[int]]
    # The same for the same rows, whatever their order and the file's format.
    digest_by_month: dict[str, int]

    @classmethod
    def load(cls, folder: Path) -> "Landed":
        return cls(**json.loads((folder / "landed.json").read_text()))


def land(file: SourceFile, timezone: str, target: Path) -> None:
    """Write `target/<month>.parquet` for each month in the file, and `target/landed.json`."""
    with atomic.replacing(target) as draft:
        draft.mkdir()
        try:
            landed = _write_months(file.path, file.source, timezone, draft)
            if stamp(file.path) != file.stamp:
                raise MixfuncError("it changed while it was read. Run again once it is complete.")
            refuse_misread_file(
                sum(landed.rows_by_month.values()), landed.rejected, landed.rejected_lines
            )
        except MixfuncError as error:
            raise MixfuncError(f"{file.name}: {error}") from None
        (draft / "landed.json").write_text(json.dumps(asdict(landed)))


def _write_months(path: Path, source: Source, timezone: str, folder: Path) -> Landed:
    kept: Counter[str] = Counter()
    rejected: Counter[str] = Counter()
    rejected_lines: dict[str, list[int]] = {}
    digests: Counter[str] = Counter()
    writers: dict[str, pq.ParquetWriter] = {}
    with ExitStack() as stack:
        connection = stack.enter_context(duckdb.connect())
        for rows in read_rows(path, source, timezone):
            for reason, lines in rows.rejected.items():
                rejected += Counter({reason: len(lines)})
                rejected_lines[reason] = (rejected_lines.get(reason, []) + lines)[:_LINES_LISTED]
            for month, table in _by_month(rows.table, source.time_role):
                if month not in writers:
                    writer = pq.ParquetWriter(
                        folder / f"{month}.parquet",
                        table.schema,
                        use_dictionary=False,
                        compression={"text": "snappy"},
                        write_statistics=False,
                    )
                    writers[month] = stack.enter_context(writer)
                writers[month].write_table(table)
                kept[month] += len(table)
                content = connection.from_arrow(table.drop_columns("line"))
                digests[month] += content.aggregate("sum(hash(*columns(*)))").fetchall()[0][0]
    return Landed(dict(sorted(kept.items())), dict(rejected), rejected_lines, dict(digests))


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
    usable: int, rejected: dict[str, int], lines: dict[str, list[int]] | None = None
) -> None:
    """When most rows fail, the fault is in how the file is read, and the rest is suspect."""
    if sum(rejected.values()) > usable:
        reason = max(rejected, key=rejected.__getitem__)
        first = f", the first on line {lines[reason][0]}," if lines else ""
        total = usable + sum(rejected.values())
        raise MixfuncError(f"{rejected[reason]:,} of {total:,} rows{first} {_ADVICE[reason]}.")
