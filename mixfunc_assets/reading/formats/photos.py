"""A folder of photographs as an index, from the position and direction in their EXIF data."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from PIL import ExifTags, Image

from mixfunc_assets.reading.formats.columns import Batch, Request

_GPS = ExifTags.GPS


def read(photos: list[Path], folder: Path, request: Request) -> Iterator[Batch]:
    for start in range(0, len(photos), request.batch_rows):
        batch = photos[start : start + request.batch_rows]
        lon, lat, heading = np.array([_position(photo) for photo in batch]).T
        columns = {
            "path": [photo.relative_to(folder.parent).as_posix() for photo in batch],
            "lon_lat": [f"{x:.8f} {y:.8f}" for x, y in zip(lon, lat, strict=True)],
            "heading": heading,
        }
        yield Batch(pa.table(columns), start + 1 + np.arange(len(batch)))


def _position(photo: Path) -> tuple[float, float, float]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(photo) as image:
            gps = image.getexif().get_ifd(ExifTags.IFD.GPSInfo)
        lon, lat = (
            np.dot([float(part) for part in gps[tag]], (1, 1 / 60, 1 / 3600))
            * (-1 if gps.get(side) in ("W", "S") else 1)
            for tag, side in (
                (_GPS.GPSLongitude, _GPS.GPSLongitudeRef),
                (_GPS.GPSLatitude, _GPS.GPSLatitudeRef),
            )
        )
        return lon, lat, float(gps.get(_GPS.GPSImgDirection, np.nan))
    except (
        OSError,
        KeyError,
        ValueError,
        TypeError,
        ZeroDivisionError,
        Image.DecompressionBombError,
    ):
        return np.nan, np.nan, np.nan
