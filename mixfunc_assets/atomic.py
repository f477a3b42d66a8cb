"""Writing that a crash or a full disk cannot leave half done, and that keeps permissions."""

import os
import shutil
import stat
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DRAFT_PREFIX = ".draft-"


@contextmanager
def replacing(target: Path, like: Path | None = None) -> Iterator[Path]:
    """Yield a path to write a file or a new folder to; it becomes `target` once it is whole.

    A file gets the permissions of `like`, by default those of the file that it replaces.
    """
    with scratch(target.parent) as folder:
        draft = folder / target.name
        yield draft
        _write_through([draft, *draft.rglob("*")])
        if draft.is_file() and not draft.is_symlink() and (like or target).is_file():
            _copy_permissions(like or target, draft)
        # Two workers that built one folder built the same thing.
        if not (draft.is_dir() and target.is_dir()):
            draft.replace(target)


@contextmanager
def new_folder(target: Path) -> Iterator[Path]:
    """Like `replacing`, for a private folder of files. It makes no folder around its draft."""
    with scratch(target.parent) as draft:
        yield draft
        _write_through(draft.iterdir())
        if not target.is_dir():
            draft.replace(target)


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """A folder that only its owner can enter, whatever modes libraries give their files."""
    folder = _draft_in(parent)
    folder.mkdir(mode=0o700, parents=True)
    try:
        yield folder
    finally:
        remove(folder)


def write_text(target: Path, text: str) -> None:
    with replacing(target) as draft:
        draft.write_text(text, encoding="utf-8")


def remove(path: Path) -> None:
    """Of a link, only the link goes."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def keep_only(wanted: Iterable[Path], among: Iterable[Path]) -> None:
    for path in set(among) - set(wanted):
        # Renamed first: a folder that is half deleted must not pass for a whole one.
        remove(path.replace(_draft_in(path.parent)))


def drafts(folder: Path) -> list[Path]:
    """What is being written in the folder, or was when a process was killed."""
    return list(folder.glob(f"{_DRAFT_PREFIX}{'[0-9a-f]' * 8}*"))


def _write_through(paths: Iterable[Path]) -> None:
    for path in filter(Path.is_file, paths):
        with path.open("rb+") as file:
            os.fsync(file.fileno())


def _draft_in(folder: Path) -> Path:
    return folder / f"{_DRAFT_PREFIX}{uuid.uuid4().hex[:8]}"


def _copy_permissions(old: Path, new: Path) -> None:
    wanted = old.stat()
    for owner, group in ((-1, wanted.st_gid), (wanted.st_uid, -1)):
        with suppress(OSError):
            os.chown(new, owner, group)
    # Some disks, such as those with FAT, have no permissions.
    with suppress(PermissionError):
        # Unlike the mode alone, this brings an access control list along.
        shutil.copystat(old, new)
        os.utime(new)
        if new.stat().st_gid != wanted.st_gid:
            # What one group was allowed is not for another.
            new.chmod(stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)
