"""Shapefile, GeoPackage, GeoJSON and the other vector formats of GDAL."""

import warnings
from collections.abc import Iterator
from typing import IO

import numpy as np
import pyarrow as pa
import pyogrio

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.formats.columns import Batch, Request, by_role, pick
from mixfunc_assets.reading.formats.offline import without_links


def read(file: IO[bytes], address: str, request: Request) -> Iterator[Batch]:
    source = request.source
    with warnings.catch_warnings(), without_links(file, address) as (address, has_linked_crs):
        warnings.simplefilter("ignore", RuntimeWarning)
        layers = [name for name, geometry in pyogrio.list_layers(address) if geometry]
        if source.layer not in layers and (source.layer or len(layers) != 1):
            raise MixfuncError(
                f"it has the layers: {', '.join(layers) or 'none'}.\n"
                f"Choose one with layer under [{source.kind}]."
            )
        about, table = pyogrio.read_arrow(
            address,
            layer=source.layer or layers[0],
            encoding=source.encoding if address.lower().endswith(".shp") else None,
            datetime_as_string=True,
            max_features=request.batch_rows if request.is_sample else None,
        )
    names = list(about["fields"])
    columns = by_role(pick(names, request), lambda at: table[names[at]])
    columns.setdefault("geometry", table[about["geometry_name"] or "wkb_geometry"])
    roles = pa.table(columns)
    roles.validate(full=True)
    yield Batch(roles, np.arange(len(table)) + 1, crs="" if has_linked_crs else about["crs"] or "")
