"""Parquet and GeoParquet."""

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
    for batch in parquet.iter_batches(request.batch_rows, columns=sorted(set(columns.values()))):
        table = pa.table({role: batch[name] for role, name in columns.items()})
        yield Batch(table, first + np.arange(len(table)), crs=crs)
        first += len(table)
