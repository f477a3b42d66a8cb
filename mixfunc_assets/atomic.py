"""Writing that a crash or a full disk cannot leave half done."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_PREFIX = ".draft-"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or a new folder to; it becomes `target` once it is whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{DRAFT_PREFIX}{uuid.uuid4().hex[:8]}{target.suffix}")
    try:
        yield draft
        for path in [draft, *draft.rglob("*")]:
            if path.is_file():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
        # Two workers that built one folder built the same thing.
        if not (draft.is_dir() and target.is_dir()):
            draft.replace(target)
    finally:
        remove(draft)


def write_text(target: Path, text: str) -> None:
    with replacing(target) as draft:
        draft.write_text(text, encoding="utf-8")


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def keep_only(wanted: Iterable[Path], among: Iterable[Path]) -> None:
    for path in set(among) - set(wanted):
        # Renamed first: a folder that is half deleted must not pass for a whole one.
        doomed = path.with_name(f"{DRAFT_PREFIX}{uuid.uuid4().hex[:8]}")
        remove(path.replace(doomed))
