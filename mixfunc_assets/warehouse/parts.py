"""Located rows on disk: a Parquet part for each file and month, named after all that made it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from mixfunc_assets import atomic
from mixfunc_assets.compute import run_all
from mixfunc_assets.fingerprints import PACKAGE, code_fingerprint, fingerprint
from mixfunc_assets.settings import Compute
from mixfunc_assets.text.analysis import analyse
from mixfunc_assets.text.word_lists import WordLists

_BATCH_ROWS = 250_000
_TEXT_BATCH_ROWS = 10_000
_HEAVY_POSTS = 100_000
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


def tokenise(parts: list[Part], words: WordLists, folder: Path, compute: Compute) -> list[Part]:
    how = fingerprint(words, code_fingerprint(PACKAGE / "text"))
    # In pieces, so that a single new month keeps more than one core busy.
    pieces = [piece for part in parts for piece in part.split(_HEAVY_POSTS)]
    made, missing = _plan(pieces, folder, how)
    change = partial(_with_tokens, words=words)
    tasks = [partial(_rewrite, old, new, change, _TEXT_BATCH_ROWS) for old, new in missing]
    heavy = sum(old.row_count for old, _ in missing) > _HEAVY_POSTS
    run_all(tasks, compute, "tokenising posts", "processes" if heavy else "in_turn")
    return made


def locate(
    parts: list[Part],
    locate_rows: Callable[[pa.Table], pa.Table],
    how: str,
    folder: Path,
    compute: Compute,
) -> list[Part]:
    made, missing = _plan(parts, folder, how)

    def change(rows: pa.Table, file_key: str) -> pa.Table:
        return locate_rows(rows).append_column("file_key", pa.repeat(file_key, len(rows)))

    tasks = [
        partial(_rewrite, old, new, partial(change, file_key=old.file_key), _BATCH_ROWS)
        for old, new in missing
    ]
    # Never on a cluster: this takes less time than sending the zones there would.
    run_all(tasks, Compute(workers=compute.workers), "locating", "threads")
    return made


def _plan(parts: list[Part], folder: Path, how: str) -> tuple[list[Part], list[tuple[Part, Part]]]:
    """The derived parts, and those of them yet to be made. Outdated ones are deleted."""
    made = [part.derived(folder, how) for part in parts]
    atomic.keep_only((part.path for part in made), among=folder.glob("*/*"))
    return made, [(old, new) for old, new in zip(parts, made, strict=True) if not new.path.exists()]


def _rewrite(old: Part, new: Part, change: Callable[[pa.Table], pa.Table], batch_rows: int) -> None:
    batches = islice(pq.ParquetFile(old.path).iter_batches(batch_rows), old.piece, None, old.pieces)
    tables: Iterator[pa.Table] = (change(pa.Table.from_batches([batch])) for batch in batches)
    first = next(tables)
    with (
        atomic.replacing(new.path) as draft,
        pq.ParquetWriter(
            draft, first.schema, use_dictionary=["file_key"], write_statistics=False
        ) as writer,
    ):
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def _with_tokens(posts: pa.Table, words: WordLists) -> pa.Table:
    analysed = analyse(posts["text"].to_pylist(), words)
    posts = posts.drop_columns("text")
    return pa.table(posts.columns + analysed.columns, posts.column_names + analysed.column_names)
