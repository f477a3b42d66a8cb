"""One reader for every source. A file's content decides its format, since names often lie."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

import pyarrow as pa
from pyogrio.errors import DataLayerError, DataSourceError
from python_calamine import CalamineError

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.ingest.formats import delimited, parquet, spreadsheet, text, vector
from mixfunc_assets.ingest.formats.columns import Batch, Request

__all__ = ["Batch", "Request", "read_batches"]

_VECTOR_ENDINGS = {".shp", ".gpkg", ".geojson", ".json", ".fgb", ".kml", ".gml"}
_CHARACTERS_PER_ROW = 64
_BROKEN_FILE = (
    CalamineError,
    DataLayerError,
    DataSourceError,
    EOFError,
    OSError,
    UnicodeError,
    pa.ArrowInvalid,
    zipfile.BadZipFile,
    zlib.error,
)


def read_batches(path: Path, request: Request) -> Iterator[Batch]:
    try:
        if path.suffix.lower() in _VECTOR_ENDINGS:
            yield from vector.read(str(path), request)
        else:
            with path.open("rb") as file:
                yield from _read_stream(file, request)
    except _BROKEN_FILE as error:
        raise MixfuncError(f"cannot be read ({error}). Replace or remove the file.") from None


def _read_stream(file: IO[bytes], request: Request) -> Iterator[Batch]:
    start = file.read(4)
    file.seek(0)
    if start.startswith(b"\x1f\x8b"):
        yield from _read_stream(cast(IO[bytes], gzip.GzipFile(fileobj=file)), request)
    elif start == b"PAR1":
        yield from parquet.read(file, request)
    elif start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        yield from spreadsheet.read(file, request)
    else:
        decoded = text.decode(file, request.source.encoding)
        blocks = text.blocks(decoded, request.batch_rows * _CHARACTERS_PER_ROW)
        yield from delimited.read(blocks, request)
