"""Finding the files of a source. Light enough to run before anything heavy is imported."""

import glob
import os
from dataclasses import dataclass
from pathlib import Path

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading import datasets, pages
from mixfunc_assets.settings import City, Source
from mixfunc_assets.warehouse_marks import is_written_by_mixfunc


@dataclass(frozen=True)
class SourceFile:
    name: str
    path: Path
    source: Source
    # The source's position among those of its kind.
    source_number: int
    stamp: list[list[int]]


def city_files(city: City, kind: str) -> list[SourceFile]:
    sources = enumerate(source for source in city.inputs if source.kind == kind)
    return [file for n, source in sources for file in source_files(source, city.path.parent, n)]


def source_files(source: Source, folder: Path, number: int = 0) -> list[SourceFile]:
    found = find_files(source, folder).items()
    files = [SourceFile(name, path, source, number, stamp(path)) for name, path in found]
    if files:
        # A stamp begins with the size, and the last page is mostly the smallest.
        by_size = sorted(files, key=lambda file: file.stamp)
        pages.refuse_without_last_page(files[0].name, (file.path for file in by_size))
    return files


def find_files(source: Source, folder: Path) -> dict[str, Path]:
    """The source's files in order, by the name under which users know them."""
    found: dict[str, Path] = {}
    for pattern in (os.path.expanduser(pattern) for pattern in source.patterns):  # noqa: PTH111
        literal = folder / pattern
        is_album = source.is_photo_folder and parts_of(literal)
        if literal.is_file() or is_album or is_dataset_folder(literal):
            names = [pattern]
        else:
            wide = glob.escape(pattern) + "/**" if literal.is_dir() else pattern
            matches = glob.glob(wide, root_dir=folder, recursive=True)  # noqa: PTH207
            if source.is_photo_folder:
                names = sorted({str(Path(name).parent) for name in matches if is_photo(Path(name))})
            else:
                names = _datasets(matches, folder)
        if not names:
            raise MixfuncError(
                f'No file matches "{pattern}" in {folder}.\n'
                f"Check files under [{source.kind}], and that the disk is mounted."
            )
        found |= {Path(name).as_posix(): folder / name for name in names}
    return found


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in (".jpg", ".jpeg", ".png", ".webp") and path.name[0] != "."


def is_dataset_folder(path: Path) -> bool:
    return any((path / mark).is_file() for mark in datasets.FOLDER_MARKS)


def parts_of(path: Path) -> list[Path]:
    """Everything on disk that makes up one file: a Shapefile or a folder of photos is several."""
    if parts := datasets.PARTS.get(path.suffix.lower()):
        beside = (path.with_suffix(own) for part in parts for own in (part, part.upper()))
        return [path, *sorted(filter(Path.is_file, beside))]
    if path.is_file():
        return [path]
    if is_dataset_folder(path):
        # ArcGIS keeps locks there while it shows the data.
        return sorted(part for part in path.iterdir() if part.is_file() and part.suffix != ".lock")
    return sorted(filter(is_photo, path.rglob("*")))


def stamp(path: Path) -> list[list[int]]:
    """Changes whenever the content may have. ctime catches copies that keep the old mtime."""
    stats = [part.stat() for part in parts_of(path)]
    return [[stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns] for stat in stats]


def _datasets(matches: list[str], folder: Path) -> list[str]:
    paths = {Path(name).as_posix(): folder / name for name in matches}
    files = [name for name, path in paths.items() if path.is_file()]
    names = {name.removesuffix("/") for name in datasets.group(files)}
    names |= {name for name in paths.keys() - files if is_dataset_folder(paths[name])}
    own = [name for name in names if not is_written_by_mixfunc(paths.get(name) or folder / name)]
    return sorted(datasets.without_documents(own) or own)
