"""Building the file that users open."""

from collections.abc import Collection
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
        for table in published_tables().values():
            _create(connection, table)
            if table.name in filled:
                columns = ", ".join(identifier(column.name) for column in table.columns)
                connection.execute(
                    f"insert into published.{table.name} "
                    f"select {columns} from {table.name} order by all"
                )
        connection.execute("checkpoint published; detach published")


def _create(connection: duckdb.DuckDBPyConnection, table: Table) -> None:
    name = f"published.main.{table.name}"
    columns = ", ".join(f"{identifier(c.name)} {c.data_type}" for c in table.columns)
    statements = [
        f"create or replace table {name} ({columns})",
        f"comment on table {name} is {literal(table.description)}",
        *(
            f"comment on column {name}.{identifier(column.name)} is {literal(column.description)}"
            for column in table.columns
        ),
    ]
    connection.execute(";".join(statements))
