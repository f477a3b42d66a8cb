"""Located rows on disk: Parquet parts by month, each named after all that made it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, starmap
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from mixfunc_assets import atomic
from mixfunc_assets.compute import Locally, run_all
from mixfunc_assets.fingerprints import fingerprint
from mixfunc_assets.settings import Compute

_MOST_PIECES = 8


@dataclass(frozen=True)
class Part:
    file_key: str
    month: str
    row_count: int
    path: Path
    # Of the file's batches, this part is the `piece`-th and every `pieces`-th after it.
    piece: int = 0
    pieces: int = 1
    source_number: int = 0

    def split(self, rows: int) -> list["Part"]:
        """Pieces of about so many rows. Each has to read the whole file, so they are few."""
        pieces = min(max(round(self.row_count / rows), 1), _MOST_PIECES)
        return [
            replace(self, row_count=self.row_count // pieces, piece=piece, pieces=pieces)
            for piece in range(pieces)
        ]


Change = Callable[[pa.Table, pa.Array], pa.Table]
# Parts of one month and source that are made into one.
Bundle = tuple[Part, ...]


def bundled(parts: list[Part], rows: int) -> list[Bundle]:
    """Small parts together, up to about so many rows: each file costs every query some time.

    The bundles depend on which parts there are, and not on when they came.
    """
    bundles: list[list[Part]] = []
    held = 0
    for part in sorted(parts, key=lambda p: (p.month, p.source_number, p.file_key, p.path.name)):
        last = bundles[-1][-1] if bundles else None
        is_alike = last and (last.month, last.source_number) == (part.month, part.source_number)
        if not is_alike or held + part.row_count > rows:
            bundles.append([])
            held = 0
        bundles[-1].append(part)
        held += part.row_count
    return [tuple(bundle) for bundle in bundles]


def derived(bundle: Bundle, folder: Path, how: str) -> Part:
    """Where the part that `how` makes of these belongs. It has the key of the first."""
    name = fingerprint([(p.file_key, p.path.name, p.piece, p.pieces) for p in bundle], how)
    path = folder / f"month={bundle[0].month}" / f"{name}.parquet"
    rows = sum(part.row_count for part in bundle)
    return replace(bundle[0], row_count=rows, path=path, piece=0, pieces=1)


def derive(
    bundles: list[Bundle],
    change: Change,
    how: str,
    folder: Path,
    compute: Compute,
    label: str,
    locally: Locally,
    batch_rows: int = 250_000,
) -> list[Part]:
    """What `change` makes of each bundle's rows and their file keys. Outdated parts are deleted."""
    made = [derived(bundle, folder, how) for bundle in bundles]
    atomic.keep_only((part.path for part in made), among=folder.glob("*/*"))
    tasks = [
        partial(_rewrite, old, new.path, change, batch_rows)
        for old, new in zip(bundles, made, strict=True)
        if not new.path.exists()
    ]
    run_all(tasks, compute, label, locally)
    return made


def _rewrite(old: Bundle, new: Path, change: Change, batch_rows: int) -> None:
    tables = starmap(change, _batches(old, batch_rows))
    first = next(tables)
    options = {"use_dictionary": ["file_key"], "write_statistics": False}
    with atomic.replacing(new) as draft, pq.ParquetWriter(draft, first.schema, **options) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _batches(bundle: Bundle, rows: int) -> Iterator[tuple[pa.Table, pa.Array]]:
    """Rows, and the file key of each."""
    [part, *others] = bundle
    if others or not part.row_count:
        # From memory, since Arrow's reading ahead costs a small file more than its decoding.
        files = (pa.BufferReader(own.path.read_bytes()) for own in bundle)
        tables = [pq.ParquetFile(file, pre_buffer=False).read(use_threads=False) for file in files]
        keys = [pa.repeat(own.file_key, len(t)) for own, t in zip(bundle, tables, strict=True)]
        yield pa.concat_tables(tables).combine_chunks(), pa.concat_arrays(keys)
        return
    for batch in islice(
        pq.ParquetFile(part.path).iter_batches(rows), part.piece, None, part.pieces
    ):
        yield pa.Table.from_batches([batch]), pa.repeat(part.file_key, len(batch))
