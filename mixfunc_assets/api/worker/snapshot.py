"""A copy of a warehouse's results, so that the caller holds no file and no lock."""

import pickle
from pathlib import Path

import duckdb
import pyarrow as pa

from mixfunc_assets.api.results import Results
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.export.layers import layer
from mixfunc_assets.report.results import Results as Published
from mixfunc_assets.report.summary import summarise
from mixfunc_assets.store.dictionary import identifier
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.results import open_results


def load(path: Path) -> Results:
    warehouse = Warehouse(path.parent if path.name == "mixfunc.duckdb" else path)
    if not warehouse.published.exists():
        raise MixfuncError(
            f"There are no results in {path}. Give a warehouse's folder, or make one with "
            "run(..., warehouse=...)."
        )
    return take(warehouse, is_kept=True)


def take(warehouse: Warehouse, is_kept: bool) -> Results:
    with open_results(warehouse.published) as results:
        listed = results.sql("select value from about where key = 'tables'").fetchall()
        # The first release kept no list of the tables that are its own.
        every = "select table_name from duckdb_tables() where schema_name = 'main'"
        names = listed[0][0].split() if listed else [n for (n,) in results.sql(every).fetchall()]
        tables = {name: _packed(results, name) for name in sorted(names)}
        layers = {unit: pickle.dumps(layer(Published(results), unit)) for unit in ("zone", "cell")}
    places = set(map(str, warehouse.outputs))
    summary = [line for line in summarise(warehouse) if is_kept or line[1] not in places]
    report = warehouse.report.read_text(encoding="utf-8") if warehouse.report.exists() else None
    return Results(tables, layers, summary, report, warehouse.root if is_kept else None)


def _packed(results: duckdb.DuckDBPyConnection, name: str) -> bytes:
    rows = results.sql(f"from {identifier(name)}").to_arrow_reader()
    packed, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_stream(packed, rows.schema, options=options) as writer:
        for batch in rows:
            writer.write_batch(batch)
    return bytes(packed.getvalue())
