"""One reader for every source. A file's content decides its format, since names often lie."""

import csv
import itertools
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, cast

import numpy as np
import pyarrow as pa
from pyogrio.errors import DataLayerError, DataSourceError
from python_calamine import CalamineError

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.ingest.files import parts_of
from mixfunc_assets.ingest.formats import (
    archives,
    delimited,
    json_lines,
    parquet,
    photos,
    raster,
    spreadsheet,
    text,
    vector,
)
from mixfunc_assets.ingest.formats.columns import Batch, Request
from mixfunc_assets.ingest.formats.excerpt import excerpt

__all__ = ["Batch", "Request", "read_batches", "sample_batch"]

_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# Shapefile, GeoPackage, FlatGeobuf; GeoJSON, KML. GDAL gets no format that can point at other
# files or at the network.
_VECTOR_STARTS = (b"\0\0\x27\x0a", b"SQLite format 3", b"fgb\x03")
_VECTOR_TEXT = re.compile(
    rb'^\W*\{.*("FeatureCollection"|"features"\s*:)|^\W*<\?xml[^<]*<kml', re.DOTALL
)
_MOST_WRAPPINGS = 3
_CHARACTERS_PER_ROW = 64
_BROKEN_FILE = (
    CalamineError,
    DataLayerError,
    DataSourceError,
    EOFError,
    NotImplementedError,
    csv.Error,
    OSError,
    UnicodeError,
    pa.ArrowInvalid,
    zipfile.BadZipFile,
    zlib.error,
)


def read_batches(path: Path, request: Request) -> Iterator[Batch]:
    try:
        if path.is_dir():
            yield from photos.read(parts_of(path), path, request)
            return
        with path.open("rb") as file:
            yield from _read(file, str(path), request)
    except _BROKEN_FILE as error:
        raise MixfuncError(f"cannot be read ({error}). Replace or remove the file.") from None


def sample_batch(path: Path, request: Request, rows: int = 20_000) -> Batch | None:
    """Up to about `rows` rows. None if the file has none."""
    request = replace(
        request, is_sample=True, batch_rows=min(rows, 300) if path.is_dir() else 70_000
    )
    if (batch := next(read_batches(path, request), None)) is None:
        return None
    step = max(len(batch.lines) // rows, 1)
    table = batch.table.take(np.arange(0, len(batch.lines), step))
    return replace(
        batch, table=table, lines=batch.lines[::step], malformed_lines=batch.malformed_lines[::step]
    )


def _read(file: IO[bytes], address: str, request: Request, depth: int = 0) -> Iterator[Batch]:
    """`address` is how GDAL finds the same content."""
    start = file.read(4096)
    file.seek(0)
    if depth > _MOST_WRAPPINGS:
        raise MixfuncError("it is an archive in an archive in an archive. Unpack it first.")
    if start.startswith(b"\x1f\x8b"):
        unpacked = cast(IO[bytes], archives.Gzipped(file))
        yield from _read(unpacked, f"/vsigzip/{address}", request, depth + 1)
    elif start.startswith(b"PK\x03\x04"):
        yield from _read_zip(file, address, request, depth + 1)
    elif start.startswith(b"\xd0\xcf\x11\xe0"):
        yield from spreadsheet.read(file, request)
    elif start.startswith(b"PAR1"):
        yield from parquet.read(file, request)
    elif start.startswith(_TIFF_STARTS):
        yield from raster.read(address, request)
    elif start.startswith(_VECTOR_STARTS) or _VECTOR_TEXT.search(start):
        yield from vector.read(address, request)
    else:
        if request.is_sample and not depth:
            file = excerpt(file, os.fstat(file.fileno()).st_size)
        decoded = text.decode(file, request.source.encoding)
        blocks = text.blocks(decoded, request.batch_rows * _CHARACTERS_PER_ROW)
        first = next(blocks, "").removeprefix("\ufeff")
        reader = json_lines if re.match(r'\s*\{\s*"', first) else delimited
        yield from reader.read(itertools.chain([first], blocks), request)


def _read_zip(file: IO[bytes], address: str, request: Request, depth: int) -> Iterator[Batch]:
    with zipfile.ZipFile(file) as archive:
        names = archives.members(archive)
        if archives.is_workbook(archive):
            file.seek(0)
            yield from spreadsheet.read(file, request)
            return
        if shapefiles := [name for name in names if name.lower().endswith(".shp")]:
            names = [name for name in shapefiles if request.source.layer in (None, Path(name).stem)]
            if len(names) != 1:
                layers = ", ".join(Path(name).stem for name in shapefiles)
                raise MixfuncError(
                    f"it has the layers: {layers}.\nChoose one with layer under "
                    f"[{request.source.kind}]."
                )
        for name in names:
            with archive.open(name) as member:
                try:
                    yield from _read(member, f"/vsizip/{{{address}}}/{name}", request, depth)
                except MixfuncError as error:
                    raise MixfuncError(f"{name}: {error}") from None
