"""Writing layers into a GeoPackage, which may hold its user's own layers and styles."""

import re
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pyogrio

from mixfunc_assets import atomic
from mixfunc_assets.errors import MixfuncError

_WAIT_SECONDS = 1
_SHARE_SUFFIX = re.compile(r"(_low|_high)?(_share)*$")


def write(layers: Mapping[str, pd.DataFrame], out: Path, credits: str = "") -> None:
    if out.exists() and out.stat().st_size:
        _update(layers, out, credits)
        return
    for log in (Path(f"{out}-wal"), Path(f"{out}-journal")):
        if log.exists():
            raise MixfuncError(
                f"{log} is left from an earlier file, and would damage a new one.\n"
                "Close the program that has it open, or choose another name."
            )
    with atomic.replacing(out) as draft:
        _add(layers, draft, credits)


def _update(layers: Mapping[str, pd.DataFrame], out: Path, credits: str) -> None:
    """Work on a copy, and let SQLite itself put that back in one transaction."""
    try:
        with (
            closing(sqlite3.connect(out, _WAIT_SECONDS, isolation_level=None)) as package,
            atomic.scratch(out.parent) as folder,
        ):
            # Held until the end, so that no edit can fall between the two copies.
            package.executescript("pragma locking_mode = exclusive; begin exclusive; commit")
            names = _layer_names(package)
            for name, rows in layers.items():
                _refuse_users_layer(package, name, rows, out)
            draft = folder / "draft.gpkg"
            with closing(sqlite3.connect(draft)) as copy:
                package.backup(copy)
            _add(layers, draft, credits)
            with closing(sqlite3.connect(draft)) as copy:
                # GDAL starts a new file in place of one that it cannot open.
                if names - _layer_names(copy):
                    raise sqlite3.DatabaseError("its layers cannot be read")
                copy.backup(package)
    except sqlite3.Error as error:
        if "locked" in str(error):
            raise MixfuncError(
                f"{out} is open in another program, such as QGIS.\n"
                "Close it there, or choose another name."
            ) from None
        raise MixfuncError(
            f"{out} cannot be updated as a GeoPackage: {error}. Choose another name."
        ) from None


def _add(layers: Mapping[str, pd.DataFrame], path: Path, credits: str) -> None:
    options = {"VERSION": "1.2", "DESCRIPTION": credits}
    for name, rows in layers.items():
        pyogrio.write_dataframe(rows, path, name, "GPKG", promote_to_multi=True, **options)


def _layer_names(package: sqlite3.Connection) -> set[str]:
    return {name for (name,) in package.execute("select lower(table_name) from gpkg_contents")}


def _refuse_users_layer(
    package: sqlite3.Connection, name: str, rows: pd.DataFrame, out: Path
) -> None:
    """An earlier export is known by its columns, whichever functions it had."""
    columns = {
        column for (column,) in package.execute("select name from pragma_table_info(?)", [name])
    }
    if not columns:
        return
    expected, added = set(rows.columns), columns - {"fid", *rows.columns}
    if isinstance(rows, gpd.GeoDataFrame):
        functions = {_SHARE_SUFFIX.sub("", column) for column in columns if "_low" in column}
        expected = {rows.columns[0], "status", "posts"}
        added = {own for own in added - {"geom"} if _SHARE_SUFFIX.sub("", own) not in functions}
    if not expected <= columns:
        fault = f'has a layer "{name}" that mixfunc did not write'
    elif added:
        fault = f'has columns in its layer "{name}" that would be lost: {", ".join(sorted(added))}'
    else:
        return
    raise MixfuncError(f"{out} {fault}.\nRename that layer, or choose another file.")
