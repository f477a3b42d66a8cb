"""A file that GDAL has open: its layers, their features and their encoding."""

import codecs
import ctypes
import itertools
import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyogrio
import pyogrio._err
import pyogrio.raw
from pyogrio.errors import DataLayerError

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading import datasets
from mixfunc_assets.reading.files import parts_of
from mixfunc_assets.reading.formats import encodings
from mixfunc_assets.reading.formats.content import Content, refuse_large_document, save
from mixfunc_assets.reading.formats.encodings import Guess
from mixfunc_assets.reading.formats.offline import without_links
from mixfunc_assets.reading.formats.vector_formats import DBASE, KML, SHAPEFILE, VectorFormat

ALL_FOLDERS = "*"
_ROWS_JUDGED = 5000
_FOLDER_TAG = re.compile(rb"</?(?:\w+:)?Folder\b[^<>]*>")
# So many folders sort one layer's features, and GDAL would parse the whole file for each.
_MOST_FOLDERS = 30
# Of dBASE's code pages, these two are written whatever the text is in.
_NO_CODE_PAGE = (0, 87)
# The same copy of GDAL as pyogrio's.
_GDAL, _FAILURE = ctypes.CDLL(pyogrio._err.__file__), 3
_GDAL.CPLGetLastErrorMsg.restype = ctypes.c_char_p


@dataclass(frozen=True)
class Dataset:
    format: VectorFormat
    path: Path
    has_linked_crs: bool

    @property
    def address(self) -> str:
        return f"{self.format.driver}:{self.path}" if self.format.driver else str(self.path)

    def layers(self, wanted: str | None = None) -> dict[str, bool]:
        """Those that are not known to be empty, and whether each has a geometry."""
        if self.format.driver == "GeoJSON":
            # It has one, and opening it means going through it all.
            return {"": True}
        every = {name: bool(geometry) for name, geometry in pyogrio.list_layers(self.address)}
        # To look into a layer is to open the file again.
        if len(every) < 2 or wanted:
            return every
        filled = {name: own for name, own in every.items() if len(self.first_rows(name, 1))}
        return filled or every

    def first_rows(self, layer: str, count: int, encoding: str | None = None) -> pa.Table:
        with self.batches(layer, count, encoding) as (_, reader):
            return pa.Table.from_batches(itertools.islice(reader, 1), reader.schema)

    def batches(self, layer: str, rows: int, encoding: str | None) -> Any:
        return pyogrio.open_arrow(
            self.address,
            layer=layer or None,
            encoding=encoding,
            return_fids=True,
            datetime_as_string=True,
            batch_size=rows,
            use_pyarrow=True,
            **self.format.options,
        )

    def whole(self, batches: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
        while True:
            with self._noted_errors():
                batch = next(batches, None)
            if batch is None:
                return
            yield batch

    def refuse_unless_empty(self, layer: str) -> None:
        """For a layer that gave no rows: GDAL may have given up while it opened it."""
        options = {"force_feature_count": True, **self.format.options}
        with self._noted_errors():
            if pyogrio.read_info(self.address, layer or None, **options)["features"]:
                raise DataLayerError("it has features, but they are damaged")

    @contextmanager
    def _noted_errors(self) -> Iterator[None]:
        """At a damaged feature GDAL notes an error and ends its stream. pyogrio does not look."""
        _GDAL.CPLErrorReset()
        yield
        if self.format.ends_in_silence and _GDAL.CPLGetLastErrorType() >= _FAILURE:
            raise DataLayerError(_GDAL.CPLGetLastErrorMsg().decode(errors="replace"))

    def straightened(self, layer: str, first: int, count: int) -> pa.Array:
        """Shapely knows no arcs. This way of reading has GDAL turn them into short lines."""
        options = {"skip_features": first, "max_features": count, **self.format.options}
        shapes = pyogrio.raw.read(self.address, layer or None, columns=[], **options)[2]
        return pa.array(shapes, pa.binary())

    def encoding(self, stated: str | None) -> Guess | None:
        """Of a dBASE table that does not say its own."""
        parts = {part.suffix.lower(): part for part in parts_of(self.path)}
        if self.format not in (SHAPEFILE, DBASE) or ".dbf" not in parts:
            return None
        if stated:
            return Guess(stated, True)
        with parts[".dbf"].open("rb") as file:
            if ".cpg" in parts or file.read(32)[29] not in _NO_CODE_PAGE:
                return None
        table = self.first_rows("", _ROWS_JUDGED, "ISO-8859-1")
        columns = (column for column in table.columns if pa.types.is_string(column.type))
        texts = [*table.column_names, *(t for c in columns for t in c.drop_null().to_pylist())]
        data = "\n".join(texts).encode("latin-1")
        return None if data.isascii() else encodings.guess(data)


@contextmanager
def opened(content: Content, form: VectorFormat, layer: str | None = None) -> Iterator[Dataset]:
    with ExitStack() as stack, warnings.catch_warnings(action="ignore"):
        if form.is_copied or (form.suffix and datasets.suffix(content.name) != form.suffix):
            path = stack.enter_context(content.copied(datasets.stem(content.name) + form.suffix))
        else:
            path = stack.enter_context(content.on_disk())
        if form.is_read_whole:
            refuse_large_document(path.stat().st_size, form.name)
        if form == SHAPEFILE and ".shx" not in {part.suffix.lower() for part in parts_of(path)}:
            raise MixfuncError(
                "it is a Shapefile without its .shx file. Keep the .shp, .shx, .dbf and .prj "
                "files together, under one name."
            )
        if form == KML and layer in (None, ALL_FOLDERS):
            path = _without_folders(path, 0 if layer else _MOST_FOLDERS, stack)
        elif content.is_folder and path.suffix.lower() != ".gdb" and any(path.glob("*.gdbtable")):
            # GDAL knows a File Geodatabase by the name of its folder.
            (link := _scratch(stack) / "data.gdb").symlink_to(path)
            path = link
        elif form.driver not in ("", "GeoJSON") and content.start.startswith(codecs.BOM_UTF8):
            # The other drivers for JSON stumble over this mark, which Windows' tools write.
            with path.open("rb") as file:
                file.seek(len(codecs.BOM_UTF8))
                path = save(file, _scratch(stack), path.name)
        has_linked_crs = False
        if form.driver:
            path, has_linked_crs = stack.enter_context(without_links(path))
        yield Dataset(form, path, has_linked_crs)


def _without_folders(kml: Path, most: int, stack: ExitStack) -> Path:
    """GDAL makes a layer of each folder."""
    flat, tags = _FOLDER_TAG.subn(b"", kml.read_bytes())
    if tags <= 2 * most:
        return kml
    (copy := _scratch(stack) / kml.name).write_bytes(flat)
    return copy


def _scratch(stack: ExitStack) -> Path:
    return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mixfunc-")))
