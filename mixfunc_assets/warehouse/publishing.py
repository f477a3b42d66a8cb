"""Building the file that users open."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from mixfunc_assets.warehouse.database import Database, identifier, literal
from mixfunc_assets.warehouse.dictionary import Table, published_tables


def build(database: Database, filled: Collection[str], target: Path) -> None:
    """Write every published table into `target`, which may hold users' tables too.

    Those that are not `filled` stay empty.
    """
    # DuckDB's own default format does not open in 1.x clients.
    options = "" if target.exists() else "(storage_version 'v1.0.0')"
    with database.connect() as connection:
        connection.execute(f"attach {literal(target)} as published {options}")
        # First free the old tables' space, or the file would keep twice its size.
        drops = (f"drop table if exists published.{name};" for name in published_tables())
        connection.execute(f"begin; {''.join(drops)} commit; checkpoint published; begin")
        for table in published_tables().values():
            _create(connection, table)
            if table.name in filled:
                rows = _rows(table, is_filled=True)
                connection.execute(f"insert into published.{table.name} {rows} order by all")
        connection.execute("commit; checkpoint published; detach published")


@contextmanager
def preview(database: Database, filled: Collection[str]) -> Iterator[duckdb.DuckDBPyConnection]:
    """The tables as `build` writes them, to be read without waiting for it."""
    with database.connect() as connection:
        for name, table in published_tables().items():
            connection.execute(f"create temporary view {name} as {_rows(table, name in filled)}")
        yield connection


def _rows(table: Table, is_filled: bool) -> str:
    columns = ", ".join(
        f"{identifier(c.name) if is_filled else 'null'}::{c.data_type} as {identifier(c.name)}"
        for c in table.columns
    )
    return f"select {columns} " + (f"from build.main.{table.name}" if is_filled else "limit 0")


def _create(connection: duckdb.DuckDBPyConnection, table: Table) -> None:
    name = f"published.main.{table.name}"
    columns = ", ".join(f"{identifier(c.name)} {c.data_type}" for c in table.columns)
    statements = [
        f"create table {name} ({columns})",
        f"comment on table {name} is {literal(table.description)}",
        *(
            f"comment on column {name}.{identifier(column.name)} is {literal(column.description)}"
            for column in table.columns
        ),
    ]
    connection.execute(";".join(statements))
