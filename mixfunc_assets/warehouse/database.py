"""The private DuckDB file in which dbt and the learning steps work. It holds only derived data."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
import loky
import pandas as pd
import pyarrow as pa

from mixfunc_assets import atomic
from mixfunc_assets.fingerprints import DBT_PROJECT, PACKAGE, code_fingerprint
from mixfunc_assets.warehouse.folder import Warehouse

_MEMORY_LIMIT = "1200MB"
# Each thread needs its part of that limit, so a machine with many cores would run out of it.
_THREADS = min(loky.cpu_count(), 4)
_BOOKKEEPING = """
create table step_results (name text primary key, inputs text, skipped_because text);
create table built_months (name text, month text, inputs text, primary key (name, month));
create schema past;
"""


def literal(value: object) -> str:
    """Text as an SQL string, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@dataclass(frozen=True)
class Database:
    path: Path

    @classmethod
    def of(cls, warehouse: Warehouse) -> "Database":
        # dbt writes its manifest as soon as it knows this path, long before a run takes the lock.
        warehouse.create()
        # Changed models or columns start an empty file, which is dbt's full refresh.
        code = code_fingerprint(DBT_PROJECT, PACKAGE / "ingest")
        return cls(warehouse.derived / "build" / code / "build.duckdb")

    def create(self) -> None:
        folder = self.path.parent
        if not folder.exists():
            with atomic.replacing(folder) as draft:
                draft.mkdir()
                with duckdb.connect(draft / self.path.name) as connection:
                    connection.execute(_BOOKKEEPING)
        atomic.keep_only([folder], among=folder.parent.iterdir())

    @contextmanager
    def connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Opening the file takes ten times as long as one more connection inside this block."""
        with duckdb.connect(self.path) as connection:
            connection.execute(f"set memory_limit = '{_MEMORY_LIMIT}'; set threads = {_THREADS}")
            yield connection

    def query(self, sql: str, *parameters: object) -> pd.DataFrame:
        with self.connect() as connection:
            # By way of Arrow, which gives blobs as bytes and text without Python objects.
            table = connection.sql(sql, params=parameters or None).to_arrow_table()
        return pd.DataFrame(table.to_pandas())

    def read(self, table: str, any_order: bool = False) -> pd.DataFrame:
        """By default sorted, which learning needs in order to be reproducible."""
        return self.query(f"from {table}" if any_order else f"from {table} order by all")

    def write(self, table: str, rows: pd.DataFrame) -> None:
        with self.connect() as connection:
            replace_table(connection, table, rows)

    def record(self, step: str, inputs: str, rows: pd.DataFrame | None, reason: str | None) -> None:
        """Store a step's table, or the reason why it has none, with the inputs that led to it."""
        with self.connect() as connection:
            connection.begin()
            connection.execute(f"drop table if exists {step}")
            if rows is not None:
                replace_table(connection, step, rows)
            connection.execute(
                "insert or replace into step_results values (?, ?, ?)", [step, inputs, reason]
            )
            connection.commit()


def replace_table(connection: duckdb.DuckDBPyConnection, table: str, rows: pd.DataFrame) -> None:
    connection.register("new_rows", pa.Table.from_pandas(rows, preserve_index=False))
    connection.execute(f"create or replace table {table} as from new_rows")
    connection.unregister("new_rows")


def digest(connection: duckdb.DuckDBPyConnection, table: str) -> str:
    """Names a table's content, whatever the order of its rows."""
    return str(connection.sql(f"select count(*), sum(hash(t)) from {table} as t").fetchall())
