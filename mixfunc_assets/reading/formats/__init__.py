"""One reader for every source. A file's content decides its format, since names often lie."""

import csv
import itertools
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyogrio.errors import DataLayerError, DataSourceError
from python_calamine import CalamineError

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.files import parts_of
from mixfunc_assets.reading.formats import (
    archives,
    delimited,
    json_lines,
    osm,
    overture,
    parquet,
    photos,
    raster,
    spreadsheet,
    text,
    vector,
)
from mixfunc_assets.reading.formats.columns import Batch, ColumnError, Request
from mixfunc_assets.reading.formats.encodings import Guess
from mixfunc_assets.reading.formats.excerpt import excerpt

__all__ = ["Batch", "Guess", "Request", "encoding_of", "read_batches", "sample_batch"]

_GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_PARQUET = b"PAR1"
_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# Shapefile, GeoPackage, FlatGeobuf; GeoJSON, KML. GDAL gets no format that can point at other
# files or at the network.
_VECTOR_STARTS = (b"\0\0\x27\x0a", b"SQLite format 3", b"fgb\x03")
_VECTOR_TEXT = re.compile(
    rb'^\W*\{.*("FeatureCollection"|"features"\s*:)|^\W*<\?xml[^<]*<kml', re.DOTALL
)
_NOT_TEXT = (_OLD_EXCEL, _PARQUET, *_TIFF_STARTS, *_VECTOR_STARTS)
# Keeps `init` quick. A run judges whatever comes later.
_MEMBERS_JUDGED, _BLOCKS_JUDGED = 12, 4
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
            yield from _read(file, str(path.absolute()), request)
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


def encoding_of(path: Path) -> Guess | None:
    """None for UTF-8, ASCII and what is not text. Of an archive, its first member that tells."""
    # Reading the file reports a broken one.
    with suppress(MixfuncError, *_BROKEN_FILE), path.open("rb") as file:
        return next(_encodings(file), None)
    return None


def _encodings(file: IO[bytes], depth: int = 0) -> Iterator[Guess]:
    start = file.read(4096)
    file.seek(0)
    is_binary = start.startswith(_NOT_TEXT) or osm.is_start(start)
    if depth > _MOST_WRAPPINGS or is_binary or _is_vector_text(start):
        return
    if start.startswith(_GZIP):
        yield from _encodings(cast(IO[bytes], archives.Gzipped(file)), depth + 1)
    elif start.startswith(_ZIP):
        with zipfile.ZipFile(file) as archive:
            names = archives.members(archive)
            if not archives.is_workbook(archive) and not _shapefiles(names):
                for name in names[:_MEMBERS_JUDGED]:
                    with archive.open(name) as member:
                        yield from _encodings(member, depth + 1)
    else:
        content = text.Text(file, None, Request.batch_rows * _CHARACTERS_PER_ROW)
        for _ in itertools.islice(content.blocks, _BLOCKS_JUDGED):
            if content.guess:
                if not content.guess.name.startswith("utf-8"):
                    yield content.guess
                return


def _is_vector_text(start: bytes) -> bool:
    return bool(_VECTOR_TEXT.search(start)) and not json_lines.has_several_records(start)


def _shapefiles(names: list[str]) -> list[str]:
    return [name for name in names if name.lower().endswith(".shp")]


def _read(file: IO[bytes], address: str, request: Request, depth: int = 0) -> Iterator[Batch]:
    """`address` is how GDAL finds the same content."""
    start = file.read(4096)
    file.seek(0)
    if depth > _MOST_WRAPPINGS:
        raise MixfuncError("it is an archive in an archive in an archive. Unpack it first.")
    if start.startswith(_GZIP):
        unpacked = cast(IO[bytes], archives.Gzipped(file))
        yield from _read(unpacked, f"/vsigzip/{address}", request, depth + 1)
    elif start.startswith(_ZIP):
        yield from _read_zip(file, address, request, depth + 1)
    elif osm.is_start(start):
        yield from osm.read(address, request)
    elif "tag" in request.source.roles and not (request.source.columns or request.every_column):
        whole = replace(request, every_column=True, batch_rows=min(request.batch_rows, 70_000))
        yield from map(overture.as_tags, _read(file, address, whole, depth))
    elif start.startswith(_OLD_EXCEL):
        yield from spreadsheet.read(file, request)
    elif start.startswith(_PARQUET):
        yield from parquet.read(file, request)
    elif start.startswith(_TIFF_STARTS):
        yield from raster.read(address, request)
    elif start.startswith(_VECTOR_STARTS) or _is_vector_text(start):
        yield from vector.read(file, address, request)
    else:
        if request.is_sample and not depth:
            # A rare key of JSON Lines may be in none of the excerpt's lines.
            with suppress(ColumnError):
                yield from _read_text(excerpt(file, os.fstat(file.fileno()).st_size), request)
                return
            file.seek(0)
        yield from _read_text(file, request)


def _read_text(file: IO[bytes], request: Request) -> Iterator[Batch]:
    content = text.Text(file, request.source.encoding, request.batch_rows * _CHARACTERS_PER_ROW)
    first = next(content.blocks, "").removeprefix("\ufeff")
    reader = json_lines if json_lines.is_start(first) else delimited
    try:
        for batch in reader.read(itertools.chain([first], content.blocks), request):
            # A doubt matters only if it touches a column that is used.
            if not request.every_column and not content.is_sure and not _is_ascii(batch.table):
                raise MixfuncError(content.question(request.source.kind))
            yield batch
    except ColumnError as error:
        if content.is_sure:
            raise
        raise ColumnError(f"{error}\nAlso, {content.question(request.source.kind)}") from None


def _is_ascii(table: pa.Table) -> bool:
    return all(pc.all(pc.string_is_ascii(column), min_count=0).as_py() for column in table.columns)


def _read_zip(file: IO[bytes], address: str, request: Request, depth: int) -> Iterator[Batch]:
    with zipfile.ZipFile(file) as archive:
        names = archives.members(archive)
        if archives.is_workbook(archive):
            file.seek(0)
            yield from spreadsheet.read(file, request)
            return
        if shapefiles := _shapefiles(names):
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
