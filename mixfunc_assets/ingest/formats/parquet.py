"""Parquet and GeoParquet."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mixfunc_assets.ingest.formats.columns import Batch, Request, pick


def read(file: Path | IO[bytes], request: Request) -> Iterator[Batch]:
    parquet = pq.ParquetFile(file)
    names = parquet.schema_arrow.names
    columns = {role: names[position] for role, position in pick(names, request).items()}
    crs = None
    if geo := json.loads((parquet.metadata.metadata or {}).get(b"geo", "{}")):
        geometry = columns.setdefault("geometry", geo["primary_column"])
        # GeoParquet means WGS84 by leaving the key out, and "unknown" by null.
        stated = geo["columns"].get(geometry, {}).get("crs", "OGC:CRS84") or ""
        crs = stated if isinstance(stated, str) else json.dumps(stated)
    first = 1
    wanted = sorted(set(columns.values()))
    batches = (
        _spread(parquet, wanted)
        if request.is_sample
        else parquet.iter_batches(request.batch_rows, columns=wanted)
    )
    for batch in batches:
        table = pa.table({role: batch[name] for role, name in columns.items()})
        yield Batch(table, first + np.arange(len(table)), crs=crs)
        first += len(table)


def _spread(parquet: pq.ParquetFile, columns: list[str]) -> Iterator[pa.Table]:
    """Every hundredth row or so of the first, the middle and the last row group."""
    if not (rows := parquet.metadata.num_rows):
        return
    last = parquet.num_row_groups - 1
    step = min(max(rows // 20_000, 1), 100)
    pieces = [
        batch.take(np.arange(0, len(batch), step))
        for group in sorted({0, last // 2, last})
        for batch in itertools.islice(parquet.iter_batches(100_000, [group], columns), 10)
    ]
    yield pa.Table.from_batches(pieces)
