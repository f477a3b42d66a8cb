"""Reading the published file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from mixfunc_assets.errors import MixfuncError


@contextmanager
def open_results(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that can change nothing, and reach no other file and no network."""
    if not path.exists():
        raise MixfuncError(f"There are no results in {path.parent} yet. Use mixfunc run first.")
    try:
        with duckdb.connect(
            path, read_only=True, config={"enable_external_access": False}
        ) as results:
            yield results
    except duckdb.Error as error:
        raise MixfuncError(str(error)) from None
