"""Located rows on disk: a Parquet part for each file and month, named after all that made it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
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

    def split(self, rows: int) -> list["Part"]:
        """Pieces of about so many rows. Each has to read the whole file, so they are few."""
        pieces = min(max(round(self.row_count / rows), 1), _MOST_PIECES)
        return [
            replace(self, row_count=self.row_count // pieces, piece=piece, pieces=pieces)
            for piece in range(pieces)
        ]

    def derived(self, folder: Path, how: str) -> "Part":
        """Where the part that `how` makes of this one belongs."""
        name = fingerprint(self.file_key, self.path.name, self.piece, self.pieces, how)
        path = folder / f"month={self.month}" / f"{name}.parquet"
        return Part(self.file_key, self.month, self.row_count, path)


def derive(
    parts: list[Part],
    change: Callable[[pa.Table, str], pa.Table],
    how: str,
    folder: Path,
    compute: Compute,
    label: str,
    locally: Locally,
    batch_rows: int = 250_000,
) -> list[Part]:
    """What `change` makes of each part's rows and file key. Outdated parts are deleted."""
    made = [part.derived(folder, how) for part in parts]
    atomic.keep_only((part.path for part in made), among=folder.glob("*/*"))
    tasks = [
        partial(_rewrite, old, new.path, change, batch_rows)
        for old, new in zip(parts, made, strict=True)
        if not new.path.exists()
    ]
    run_all(tasks, compute, label, locally)
    return made


def _rewrite(
    old: Part, new: Path, change: Callable[[pa.Table, str], pa.Table], batch_rows: int
) -> None:
    file = pq.ParquetFile(old.path)
    batches = islice(file.iter_batches(batch_rows), old.piece, None, old.pieces)
    tables = (change(pa.Table.from_batches([batch]), old.file_key) for batch in batches)
    first = next(tables) if old.row_count else change(file.read(), old.file_key)
    options = {"use_dictionary": ["file_key"], "write_statistics": False}
    with atomic.replacing(new) as draft, pq.ParquetWriter(draft, first.schema, **options) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
