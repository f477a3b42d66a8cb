"""Short names for content. A stored result is named after its inputs, so it cannot be stale."""

import hashlib
import json
from functools import cache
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


def fingerprint(*parts: object) -> str:
    """Name any JSON-like values; other objects count by their `repr`."""
    text = json.dumps(parts, sort_keys=True, default=repr)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def file_fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


@cache
def code_fingerprint(*folders: Path) -> str:
    """Name the code in the folders (default: all), so that an upgrade redoes what it changed."""
    files = {
        path
        for folder in folders or (PACKAGE, DBT_PROJECT)
        for path in folder.rglob("*")
        if path.suffix in _CODE_ENDINGS and not path.name.startswith(".")
    }
    return fingerprint(mixfunc_assets.__version__, sorted(map(file_fingerprint, files)))
