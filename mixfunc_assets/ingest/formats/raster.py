"""Land use as a GeoTIFF: each pixel is a point with its class."""

import warnings
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import rasterio
import rasterio.transform
import shapely

from mixfunc_assets import limits
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.ingest.formats.columns import Batch, Request

# A finer raster is sampled on a regular lattice, which leaves shares unbiased.
_MOST_POINTS = 2_000_000


def read(address: str, request: Request) -> Iterator[Batch]:
    with warnings.catch_warnings(action="ignore"), rasterio.open(address, driver="GTiff") as raster:
        if raster.width * raster.height > limits.RASTER_PIXELS:
            raise MixfuncError(
                f"it is over the limit of {limits.RASTER_PIXELS:,} pixels. Clip it to the city."
            )
        step = max(np.sqrt(raster.width * raster.height / _MOST_POINTS), 1)
        shape = (max(int(raster.height / step), 1), max(int(raster.width / step), 1))
        classes = raster.read(1, out_shape=shape, masked=True)
        across, down = raster.width / shape[1], raster.height / shape[0]
        transform = raster.transform @ rasterio.Affine.scale(across, down)
        crs = raster.crs.to_wkt() if raster.crs else ""
    rows, columns = np.nonzero(~np.ma.getmaskarray(classes))
    points = shapely.points(*(rasterio.transform.xy(transform, rows, columns)))
    table = pa.table({"class": classes.data[rows, columns], "geometry": shapely.to_wkb(points)})
    yield Batch(table, np.arange(len(table)) + 1, crs=crs)
