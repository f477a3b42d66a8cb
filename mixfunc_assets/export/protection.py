"""The files that no command may write: a city's inputs, its settings and its warehouse's own."""

import glob
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.files import find_files, is_photo, parts_of
from mixfunc_assets.settings import City, Source
from mixfunc_assets.sources import KINDS
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.warehouse_marks import is_written_by_mixfunc


def refuse_targets(city: City, warehouse: Warehouse, targets: Sequence[Path]) -> None:
    inputs = {_identity(path) for path in _inputs(city, any(map(is_photo, targets)))}
    for target in targets:
        if _identity(target) == _identity(city.path):
            fault = "is the city's settings"
        elif _identity(target) in inputs:
            fault = "is one of the city's sources"
        elif _is_in_a_warehouse(target, warehouse.entries):
            fault = "is among a warehouse's own files"
        elif source := next((s for s in city.inputs if _would_read(city, s, target)), None):
            fault = f"matches files under [{source.kind}], so the next run would read it as input"
        else:
            continue
        raise MixfuncError(f"{target} {fault}. Choose another name or folder.")


def refuse_as_settings(target: Path) -> None:
    """Settings may replace only settings, however broken."""
    if _is_in_a_warehouse(target) or (target.exists() and not _holds_settings(target)):
        raise MixfuncError(f"{target} is not a city's settings file. Choose another name.")


def _holds_settings(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(1_000_000)
    if re.search(r"^\s*\[city\]", text, re.MULTILINE):
        return True
    with suppress(tomllib.TOMLDecodeError):
        tables = {key for key, value in tomllib.loads(text).items() if isinstance(value, dict)}
        if tables - {*City.model_fields, *KINDS}:
            return False
    return path.resolve().suffix.lower() == ".toml"


def _identity(path: Path) -> object:
    """The same for all of a file's links and spellings."""
    try:
        found = path.resolve().stat()
    except (OSError, ValueError):
        return os.path.normpath(path.absolute())
    return found.st_dev, found.st_ino


def _places(target: Path) -> set[Path]:
    """Where the name is, and where it leads if it is a link."""
    return {target.parent.resolve() / target.name, target.resolve()}


def _is_in_a_warehouse(target: Path, entries: Sequence[Path] = ()) -> bool:
    return any(
        is_written_by_mixfunc(place) or any(place.is_relative_to(e.resolve()) for e in entries)
        for place in _places(target)
    )


def _inputs(city: City, with_images: bool) -> Iterator[Path]:
    yield from city.named_files
    for source in city.inputs:
        for name, path in _found(city, source).items():
            yield from parts_of(path)
            if with_images and source.kind == "street_images" and not source.is_photo_folder:
                yield from _listed_images(city, source, name, path)


def _found(city: City, source: Source) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for pattern in source.patterns:
        # The sources need not all be at hand to export results.
        with suppress(MixfuncError):
            found |= find_files(source.model_copy(update={"files": pattern}), city.path.parent)
    return found


def _listed_images(city: City, source: Source, name: str, index: Path) -> Iterator[Path]:
    from mixfunc_assets.reading.rows import read_rows
    from mixfunc_assets.sources.image_rows import absolute_paths

    for batch in read_rows(index, source, city.city.timezone):
        rows = batch.table.to_pandas().dropna(subset="path").assign(file=name)
        yield from map(Path, absolute_paths(rows, city.path.parent))


def _would_read(city: City, source: Source, target: Path) -> bool:
    """Whether a pattern of the source will match the file, which need not exist yet."""
    folder, places = city.path.parent, _places(target)
    if source.is_photo_folder:
        if not is_photo(target):
            return False
        albums = [album.resolve() for album in _found(city, source).values()]
        if any(place.is_relative_to(album) for place in places for album in albums):
            return True
    for pattern in map(os.path.expanduser, source.patterns):
        if (folder / pattern).resolve() in places:
            return True
        parts = Path(glob.escape(pattern) + "/**" if (folder / pattern).is_dir() else pattern).parts
        # Links may lie anywhere on the way, so the disk answers for the folders that exist.
        for at in range(len(parts)):
            rest = parts[at - 1 :] if at and parts[at - 1] == "**" else parts[at:]
            for name in glob.iglob(f"{Path(*parts[:at])}/", root_dir=folder, recursive=True):  # noqa: PTH207
                start = (folder / name).resolve()
                inside = [p.relative_to(start).parts for p in places if start in p.parents]
                if any(_matches(names, rest) for names in inside):
                    return True
    return False


def _matches(names: Sequence[str], pattern: Sequence[str]) -> bool:
    """As `glob` does, in which no wildcard stands for a hidden name."""
    if not (names and pattern):
        return not names and set(pattern) <= {"**"}
    is_hidden = names[0].startswith(".") and not pattern[0].startswith(".")
    if pattern[0] == "**":
        return _matches(names, pattern[1:]) or (not is_hidden and _matches(names[1:], pattern))
    return not is_hidden and fnmatch(names[0], pattern[0]) and _matches(names[1:], pattern[1:])
