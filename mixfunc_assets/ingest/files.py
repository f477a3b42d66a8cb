"""Finding the files of a source. Light enough to run before anything heavy is imported."""

import glob
from dataclasses import dataclass
from pathlib import Path

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.settings import City, Source

_SHAPEFILE_PARTS = (".dbf", ".shx", ".prj", ".cpg")
_NOT_DATA = {*_SHAPEFILE_PARTS, ".sbn", ".sbx", ".qix", ".xml", ".part", ".tmp", ".crdownload"}


@dataclass(frozen=True)
class SourceFile:
    name: str
    path: Path
    source: Source
    # The source's position among those of its kind.
    source_number: int
    stamp: list[list[int]]


def city_files(city: City, kind: str) -> list[SourceFile]:
    return [
        SourceFile(name, path, source, number, stamp(path))
        for number, source in enumerate(s for s in city.sources if s.kind == kind)
        for name, path in find_files(source, city.path.parent).items()
    ]


def find_files(source: Source, folder: Path) -> dict[str, Path]:
    """The source's files in order, by the name under which users know them."""
    found: dict[str, Path] = {}
    for pattern in source.patterns:
        literal = folder / Path(pattern).expanduser()
        if literal.is_file():
            names = [str(Path(pattern).expanduser())]
        else:
            wide = glob.escape(pattern) + "/**" if literal.is_dir() else pattern
            matches = glob.glob(str(Path(wide).expanduser()), root_dir=folder, recursive=True)
            names = sorted(name for name in matches if _is_data(folder / name))
        found |= {Path(name).as_posix(): folder / name for name in names}
    if not found:
        raise MixfuncError(
            f'No file matches "{", ".join(source.patterns)}" in {folder}.\n'
            f"Check files under [{source.kind}], and that the disk is mounted."
        )
    return found


def parts_of(path: Path) -> list[Path]:
    """Everything on disk that makes up one file: a Shapefile is several."""
    if path.suffix.lower() != ".shp":
        return [path]
    siblings = sorted(path.parent.glob(glob.escape(path.stem) + ".*"))
    return [path, *(part for part in siblings if part.suffix.lower() in _SHAPEFILE_PARTS)]


def stamp(path: Path) -> list[list[int]]:
    """Changes whenever the content may have. ctime catches copies that keep the old mtime."""
    stats = [part.stat() for part in parts_of(path)]
    return [[stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns] for stat in stats]


def _is_data(path: Path) -> bool:
    return (
        path.is_file()
        and not path.name.startswith(("~$", "_SUCCESS", "Thumbs.db"))
        and path.suffix.lower() not in _NOT_DATA
    )
