"""`mixfunc sql`: a query's rows as a table, CSV or JSON."""

import json
import math
import os
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

import duckdb

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.fingerprints import PACKAGE
from mixfunc_assets.terminal import harmless

# A wheel carries them inside the package.
EXAMPLES = next(
    p for p in (PACKAGE / "queries", PACKAGE.parent / "warehouse/queries") if p.is_dir()
)


def run(
    connection: duckdb.DuckDBPyConnection, query: str, variables: Sequence[str] = ()
) -> duckdb.DuckDBPyRelation | None:
    """`query` is SQL, a file of it, or the name of an example. `variables` are `name=value`."""
    for variable in variables:
        name, equals, value = variable.partition("=")
        if not (equals and name.isidentifier()):
            raise MixfuncError(f'--set takes name=value, not "{variable}".')
        connection.execute(f'set variable "{name}" = ?', [value])
    # Unlike pathlib, this takes a text too long to be a file's name.
    files = [path for path in (query, f"{EXAMPLES / query}.sql") if os.path.isfile(path)]  # noqa: PTH113
    if not files and len(query.split()) == 1 and not query.endswith(";"):
        examples = ", ".join(sorted(path.stem for path in EXAMPLES.glob("*.sql")))
        raise MixfuncError(f'"{query}" is no file. The built-in queries are: {examples}.')
    return connection.sql(Path(files[0]).read_text("utf-8-sig", "replace") if files else query)


def as_text(rows: duckdb.DuckDBPyRelation, form: str) -> str:
    if form == "json":
        return json.dumps(
            [dict(zip(rows.columns, map(_plain, row), strict=True)) for row in rows.fetchall()],
            ensure_ascii=False,
            indent=1,
        )
    import pandas as pd

    table = pd.DataFrame(
        [list(map(_plain, row)) for row in rows.fetchall()], columns=rows.columns, dtype=object
    )
    if form == "csv":
        from mixfunc_assets.export.spreadsheets import as_csv

        return as_csv(table).rstrip("\n")
    if table.empty:
        return harmless("  ".join(rows.columns)) + "\n(no rows)"
    with pd.option_context("display.unicode.east_asian_width", True):
        shown = table.map(
            lambda value: (
                "" if value is None else f"{value:.6g}" if isinstance(value, float) else value
            )
        )
        return harmless(shown.to_string(index=False, max_colwidth=200))


def _plain(value: object) -> object:
    """As JSON can hold it."""
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return value if value is None or isinstance(value, int | str) else str(value)
