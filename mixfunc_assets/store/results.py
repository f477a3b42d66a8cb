"""Reading the published file."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.store import swapping


class ResultsInUseError(MixfuncError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is open for writing in a notebook or another DuckDB client, and no copy of "
            "it could be read. Close that connection, or open it with read_only=True."
        )


@contextmanager
def open_results(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that can change nothing, and reach no other file and no network."""
    if not path.exists():
        raise MixfuncError(f"There are no results in {path.parent} yet. Use mixfunc run first.")
    try:
        with ExitStack() as stack:
            try:
                results = _connect(path)
            except duckdb.ConnectionException:
                # The client is in this process, which would lose its lock by copying the file.
                raise ResultsInUseError(path) from None
            except duckdb.IOException as error:
                if "Could not set lock" not in str(error):
                    raise
                results = _connect(stack.enter_context(_snapshot(path)))
            yield stack.enter_context(results)
    except duckdb.Error as error:
        raise MixfuncError(str(error)) from None


def _connect(path: Path) -> duckdb.DuckDBPyConnection:
    return duckdb.connect(path, read_only=True, config={"enable_external_access": False})


@contextmanager
def _snapshot(path: Path) -> Iterator[Path]:
    """A private copy with all that the writer has committed. DuckDB admits no reader beside it."""
    current = path.resolve()
    with tempfile.TemporaryDirectory(prefix="mixfunc-") as folder:
        # Queries and views may name the catalog, which is named after the file.
        copy = Path(folder, path.name)
        try:
            with current.open("rb") as file:
                is_whole = swapping.copy_whole(file, current, copy)
        except (MixfuncError, OSError, duckdb.Error):
            is_whole = False
        if not is_whole:
            raise ResultsInUseError(path)
        yield copy
