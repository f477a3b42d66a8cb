"""Short names for content. A stored result is named after its inputs, so it cannot be stale."""

import hashlib
import json
import platform
import zoneinfo
from functools import cache
from importlib import metadata
from pathlib import Path

import mixfunc_assets

PACKAGE = Path(__file__).parent
# A wheel carries the dbt project inside the package; a checkout keeps it at the top.
DBT_PROJECT = next(
    folder
    for folder in (PACKAGE / "dbt_project", PACKAGE.parent / "dbt_project")
    if folder.is_dir()
)
_CODE_ENDINGS = {".py", ".sql", ".yml", ".txt", ".js", ".css", ".jinja"}
# Whatever has a say in how files are read, located, tokenised or counted.
READING_LIBRARIES = (
    *("affine", "chardet", "duckdb", "geopandas", "h3", "numba", "numpy", "pandas", "pillow"),
    *("pyarrow", "pyogrio", "pyproj", "python-calamine", "rasterio", "rjieba", "shapely"),
    *("simplemma", "textblob", "nltk", "tzdata"),
)
LEARNING_LIBRARIES = (
    *("esda", "gensim", "libpysal", "pecanpy", "scikit-fuzzy", "scikit-learn", "scipy", "torch"),
)


def fingerprint(*parts: object) -> str:
    """Name any JSON-like values; other objects count by their `repr`."""
    text = json.dumps(parts, sort_keys=True, default=repr)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def file_fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


@cache
def code_fingerprint(*folders: Path) -> str:
    """Name the code in the folders (default: all), and the reading libraries under it.

    An upgrade then redoes what it may have changed.
    """
    files = {
        path
        for folder in folders or (PACKAGE, DBT_PROJECT)
        for path in folder.rglob("*")
        if path.suffix in _CODE_ENDINGS and not path.name.startswith(".")
    }
    libraries = library_fingerprint(*READING_LIBRARIES, *(() if folders else LEARNING_LIBRARIES))
    code = sorted(map(file_fingerprint, files))
    return fingerprint(mixfunc_assets.__version__, code, libraries, _system_fingerprint())


def library_fingerprint(*names: str) -> str:
    """Name the installed versions, without importing the libraries."""
    return fingerprint([_version(name) for name in names])


@cache
def _version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None


@cache
def _system_fingerprint() -> str:
    """Python has the codecs and Unicode's tables, and the system's time zones go before tzdata."""
    rules = [Path(folder) / "tzdata.zi" for folder in zoneinfo.TZPATH]
    known = [file_fingerprint(path) for path in rules if path.is_file()]
    return fingerprint(platform.python_version(), known)
