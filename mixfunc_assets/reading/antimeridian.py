"""Shapes at the 180th meridian.

Stored and published shapes keep their longitudes within ±180, so one that crosses the meridian is
cut there, as RFC 7946 asks. Measuring and locating join the two sides again.
"""

import numpy as np
import shapely

_HEMISPHERES = shapely.box([-540, -180, 180], -90, [-180, 180, 540], 90)


def eastward(lon: np.ndarray) -> np.ndarray:
    """Longitudes from 0 to 360, which have no jump at the meridian."""
    return np.where(lon < 0, lon + 360, lon)


def eastward_shapes(shapes: np.ndarray) -> np.ndarray:
    moved = shapely.transform(shapes, lambda lon, lat: (eastward(lon), lat), interleaved=False)
    return np.asarray(shapely.make_valid(moved, method="structure", keep_collapsed=False))


def lie_across(shapes: np.ndarray) -> bool:
    """Whether the shapes, taken together, lie on both sides of the meridian."""
    west, _, east, _ = shapely.total_bounds(shapes)
    return bool(east - west > 180 and np.ptp(eastward(shapely.get_coordinates(shapes)[:, 0])) < 180)


def extent(shapes: np.ndarray) -> np.ndarray:
    """West, south, east and north; across the meridian, east is over 180."""
    return np.asarray(
        shapely.total_bounds(eastward_shapes(shapes) if lie_across(shapes) else shapes)
    )


def joined(shapes: np.ndarray) -> np.ndarray:
    """Each shape that jumps from 180 to -180 in one piece, with longitudes over 180."""
    west, _, east, _ = shapely.bounds(shapes).T
    shapes = shapes.copy()
    for row in np.flatnonzero((east - west > 180) & (west >= -180) & (east <= 180)):
        # A box around the whole world has corners only on the meridian, and no width there.
        if 0 < np.ptp(eastward(shapely.get_coordinates(shapes[row])[:, 0])) < 180:
            shapes[row] = eastward_shapes(shapes[[row]])[0]
    return shapes


def cut(shapes: np.ndarray) -> np.ndarray:
    """Valid shapes, with whatever lies beyond ±180 moved to the other side."""
    west, _, east, _ = shapely.bounds(shapes).T
    shapes = shapes.copy()
    for beyond, turn in (
        ((west >= 180) & (east > 180), -360),
        ((west < -180) & (east <= -180), 360),
    ):
        shapes[beyond] = _moved(shapes[beyond], turn)
    for row in np.flatnonzero(((west < 180) & (east > 180)) | ((west < -180) & (east > -180))):
        pieces = shapely.intersection(shapes[row], _HEMISPHERES)
        parts = shapely.get_parts(
            [_moved(*pair) for pair in zip(pieces, (360, 0, -360), strict=True)]
        )
        alike = shapely.get_dimensions(parts) == shapely.get_dimensions(shapes[row])
        shapes[row] = shapely.union_all(parts[alike])
    return shapes


def _moved(shapes: np.ndarray, degrees: float) -> np.ndarray:
    moved: np.ndarray = shapely.transform(shapes, lambda points: points + np.array([degrees, 0]))
    return moved
