"""Putting a new `mixfunc.duckdb` in place of one that clients may have open, or have written to.

A client that writes keeps its changes in a `.wal` named after the file, which DuckDB replays onto
whatever file bears that name. While that can happen, the name becomes a symbolic link to a file in
`versions/`, whose own `.wal` lies beside it.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

import duckdb

from mixfunc_assets import atomic
from mixfunc_assets.errors import MixfuncError

_COPY_ATTEMPTS = 5


@contextmanager
def next_version(published: Path) -> Iterator[tuple[Path, str | None]]:
    """Yield a copy of the file with all that users added to it, and what they should be told.

    Where there is no file to copy, the path does not exist yet.
    """
    current = published.resolve()
    versions = published.with_name("versions")
    moment = datetime.now(UTC).strftime("%Y%m%dT%H%M%S.%f")
    aside = versions / f"before-{moment}" / published.name
    if _wal(current).exists():
        # With no client left, opening the file folds its log into it.
        with suppress(duckdb.Error):
            duckdb.connect(current).close()

    with _keeping_writers_out(current) as (file, has_writer):
        is_plain = not (has_writer or published.is_symlink() or _wal(published).exists())
        target = published if is_plain else versions / moment / published.name
        with atomic.replacing(target, like=current) as draft:
            notice = None
            if file and not copy_whole(file, current, draft):
                notice = f"The previous file could not be opened. It is kept as {aside}."
            elif has_writer:
                notice = (
                    "A client has the previous file open for writing. Its tables were carried "
                    f"over, but what it writes from now on goes to {aside}."
                )
            yield draft, notice
            if notice:
                aside.parent.mkdir(parents=True)
                os.link(current, aside)
        if is_plain:
            return
        with atomic.replacing(published) as link:
            link.symlink_to(target.relative_to(published.parent))
        for log in {_wal(published), _wal(current)}:
            if log.exists():
                aside.parent.mkdir(parents=True, exist_ok=True)
                log.replace(_wal(aside) if log == _wal(current) else aside.with_name("stray.wal"))
        if current.parent.parent == versions and not has_writer:
            current.unlink(missing_ok=True)
            with suppress(OSError):
                current.parent.rmdir()


def _wal(database: Path) -> Path:
    return database.with_name(database.name + ".wal")


@contextmanager
def _keeping_writers_out(database: Path) -> Iterator[tuple[IO[bytes] | None, bool]]:
    """Take DuckDB's own read lock. Yields the open file, and whether a writer was there first."""
    if not database.exists():
        yield None, False
        return
    with database.open("rb") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            has_writer = False
        except (BlockingIOError, PermissionError):
            has_writer = True
        yield file, has_writer


def copy_whole(file: IO[bytes], database: Path, copy: Path) -> bool:
    """Copy the file with its log folded in. False if it is damaged."""
    for _ in range(_COPY_ATTEMPTS):
        written = os.fstat(file.fileno()).st_mtime_ns
        # From the open file: closing any other handle to it would drop the lock.
        file.seek(0)
        with copy.open("wb") as target:
            shutil.copyfileobj(file, target)
        atomic.remove(_wal(copy))
        with suppress(FileNotFoundError):
            shutil.copyfile(_wal(database), _wal(copy))
        if os.fstat(file.fileno()).st_mtime_ns == written:
            break
    else:
        raise MixfuncError(f"A client keeps rewriting {database}. Run again when it has paused.")
    try:
        with duckdb.connect(copy) as connection:
            connection.execute("checkpoint")
    except duckdb.Error as error:
        if "No space left" in str(error):
            raise
        atomic.remove(copy)
        atomic.remove(_wal(copy))
        return False
    return True
