"""The private DuckDB file in which dbt and the learning steps work. It holds only derived data."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
import loky
import pandas as pd
import pyarrow as pa

from mixfunc_assets import atomic
from mixfunc_assets.fingerprints import fingerprint
from mixfunc_assets.store.dictionary import identifier, published_tables
from mixfunc_assets.store.folder import Warehouse

# The key in a frame's `attrs` under which it says why it is empty.
LEFT_OUT = "left_out"
_BATCH_ROWS = 25_000
_MEMORY_LIMIT = "1200MB"
# Each thread needs its part of that limit, so a machine with many cores would run out of it.
_THREADS = min(loky.cpu_count(), 4)
_OPEN: dict[Path, duckdb.DuckDBPyConnection] = {}
_BOOKKEEPING = """
create table built_months (name text, month text, inputs text);
create table reasons (name text, reason text);
"""


def literal(value: object) -> str:
    """Text as an SQL string, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def left_out(reason: str, like: pd.DataFrame | None = None) -> pd.DataFrame:
    """An empty table that says why it is empty."""
    rows = pd.DataFrame() if like is None else like.iloc[:0]
    rows.attrs[LEFT_OUT] = reason
    return rows


@dataclass(frozen=True)
class Database:
    path: Path

    @classmethod
    def of(cls, warehouse: Warehouse) -> "Database":
        return cls(warehouse.build_folder / "build.duckdb")

    def create(self) -> None:
        folder = self.path.parent
        if not self.path.exists():
            atomic.keep_only([], among=folder.parent.glob("*"))
            with atomic.replacing(self.path) as draft, duckdb.connect(draft) as connection:
                connection.execute(_BOOKKEEPING)

    @contextmanager
    def connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Inside this block, more connections share its open file and its settings."""
        if self.path in _OPEN:
            with _OPEN[self.path].cursor() as connection:
                yield connection
            return
        with duckdb.connect(self.path) as connection:
            connection.execute(f"set memory_limit = '{_MEMORY_LIMIT}'; set threads = {_THREADS}")
            _OPEN[self.path] = connection
            try:
                yield connection
            finally:
                del _OPEN[self.path]

    def free_memory(self) -> None:
        """DuckDB keeps what it has read, and Arrow what it has freed. The next step needs it."""
        with self._limited_to("100MB"):
            pa.default_memory_pool().release_unused()

    @contextmanager
    def _limited_to(self, memory: str) -> Iterator[duckdb.DuckDBPyConnection]:
        with self.connect() as connection, self.connect() as limited:
            with suppress(duckdb.OutOfMemoryException):
                connection.execute(f"set memory_limit = '{memory}'")
            try:
                yield limited
            finally:
                connection.execute(f"set memory_limit = '{_MEMORY_LIMIT}'")

    def query(self, sql: str, *parameters: object) -> pd.DataFrame:
        with self.connect() as connection:
            # By way of Arrow, which gives blobs as bytes and text without Python objects.
            table = connection.sql(sql, params=parameters or None).to_arrow_table()
        # DuckDB's sums of integers would arrive as Python's decimals.
        types = [
            f.with_type(pa.float64()) if pa.types.is_decimal(f.type) else f for f in table.schema
        ]
        return pd.DataFrame(table.cast(pa.schema(types)).to_pandas())

    def batches(self, sql: str) -> Iterator[pa.RecordBatch]:
        """For a result that is too large to hold. What it scans once is not worth keeping."""
        with self._limited_to("500MB") as connection:
            yield from connection.sql(sql).to_arrow_reader(_BATCH_ROWS)

    def read(
        self, table: str, any_order: bool = False, columns: Sequence[str] = ()
    ) -> pd.DataFrame:
        """By default sorted, which learning needs in order to be reproducible."""
        wanted = ", ".join(map(identifier, columns)) or "*"
        order = "" if any_order else "order by all"
        return self.query(f"select {wanted} from {identifier(table)} {order}")

    def write(self, table: str, rows: pd.DataFrame) -> None:
        """A published table that is left out keeps its columns, for the models that read it."""
        name, reason = identifier(table), rows.attrs.get(LEFT_OUT)
        with self.connect() as connection:
            connection.begin()
            connection.execute("delete from reasons where name = ?", [table])
            if reason:
                connection.execute("insert into reasons values (?, ?)", [table, reason])
                described = published_tables().get(table)
                columns = described.declaration if described else "nothing integer"
                connection.execute(f"create or replace table {name} ({columns})")
            else:
                connection.register("new_rows", pa.Table.from_pandas(rows, preserve_index=False))
                connection.execute(f"create or replace table {name} as from new_rows")
            connection.commit()

    def types(self, table: str) -> dict[str, str]:
        with self.connect() as connection:
            relation = connection.sql(f"from {identifier(table)}")
            return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def reasons(self) -> dict[str, str]:
        """Why each table that was left out is empty."""
        with self.connect() as connection:
            return dict(connection.sql("from reasons").fetchall())

    def digest(self, table: str) -> str:
        """Names a table's columns and content, whatever the order of its rows."""
        with self.connect() as connection:
            rows = connection.sql(f"select count(*), sum(hash(t)) from {identifier(table)} as t")
            return fingerprint(rows.fetchall(), self.types(table), self.reasons().get(table))
