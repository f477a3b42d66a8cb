"""Building the file that users open."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from mixfunc_assets.store.database import Database, literal
from mixfunc_assets.store.dictionary import Table, identifier, published_tables


def make_room(target: Path, names: Collection[str]) -> list[str]:
    """Drop what mixfunc published in `target` before. Returns what its user should be told.

    A table or view of the user's that has one of the `names` is renamed.
    """
    if not target.exists():
        return []
    with duckdb.connect(target) as results:
        found = results.sql(
            "select lower(table_name), if(table_type = 'VIEW', 'view', 'table'), table_comment "
            "from information_schema.tables where table_schema = 'main'"
        ).fetchall()
        present = {name for name, _, _ in found}
        listed = "about" in present and results.sql("from about where key = 'tables'").fetchall()
        # The first release kept no list, but its tables all have such a comment.
        described = {n for n, _, text in found if n in names and str(text).startswith("One row")}
        ours, notices = set(listed[0][1].lower().split()) if listed else described, []
        for name, kind, _ in found:
            if name in ours and kind == "table":
                results.execute(f"drop table {identifier(name)}")
            elif name in map(str.lower, names):
                new = f"{name}_yours"
                while new in present:
                    new += "_too"
                results.execute(f"alter {kind} {identifier(name)} rename to {identifier(new)}")
                notices.append(f"mixfunc now publishes {name}, so yours is called {new}.")
        # This frees the old tables' space, or the file would keep twice its size.
        results.execute("checkpoint")
    return notices


def build(database: Database, tables: Collection[Table], target: Path) -> None:
    """Write the tables into `target`, which may hold users' tables too."""
    # DuckDB's own default format does not open in 1.x clients.
    options = "" if target.exists() else "(storage_version 'v1.0.0')"
    with database.connect() as connection:
        connection.execute(f"attach {literal(target)} as published {options}; begin")
        for table in tables:
            name = f"published.main.{identifier(table.name)}"
            comments = {f"table {name}": table.description} | {
                f"column {name}.{identifier(c.name)}": c.description for c in table.columns
            }
            statements = [
                f"create table {name} ({table.declaration})",
                *(f"comment on {what} is {literal(text)}" for what, text in comments.items()),
                f"insert into {name} {_rows(table)} order by all",
            ]
            connection.execute(";".join(statements))
        connection.execute("commit; checkpoint published; detach published")


@contextmanager
def preview(database: Database) -> Iterator[duckdb.DuckDBPyConnection]:
    """The tables as `build` writes them, to be read without waiting for it."""
    with database.connect() as connection:
        for name, table in published_tables().items():
            connection.execute(f"create temporary view {name} as {_rows(table)}")
        yield connection


def _rows(table: Table) -> str:
    columns = (
        f"{identifier(c.name)}::{c.data_type} as {identifier(c.name)}" for c in table.columns
    )
    return f"select {', '.join(columns)} from build.main.{identifier(table.name)}"
