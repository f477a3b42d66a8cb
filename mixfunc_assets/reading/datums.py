"""China's offset datums, which no projection library knows. Arrays are in degrees."""

from collections.abc import Callable

import numpy as np

Points = tuple[np.ndarray, np.ndarray]

# GCJ-02 is defined on the Krasovsky ellipsoid.
_SEMI_MAJOR_METRES = 6378245.0
_ECCENTRICITY_SQUARED = 0.00669342162296594323
_BAIDU_FREQUENCY = np.pi * 3000 / 180


def is_in_china(lon: np.ndarray | float, lat: np.ndarray | float) -> np.ndarray | bool:
    """By the generous box within which converters apply the offset."""
    return (lon > 72.004) & (lon < 137.8347) & (lat > 0.8293) & (lat < 55.8271)


def wgs84_to_gcj02(lon: np.ndarray, lat: np.ndarray) -> Points:
    x, y = lon - 105, lat - 35

    def waves(value: np.ndarray, *terms: tuple[float, float]) -> np.ndarray:
        return np.sum([size * np.sin(value * np.pi / span) for size, span in terms], axis=0) * 2 / 3

    ripple = waves(x, (20, 1 / 6), (20, 1 / 2))
    east = 300 + x + 2 * y + 0.1 * x * x + 0.1 * x * y + 0.1 * np.sqrt(np.abs(x)) + ripple
    east += waves(x, (20, 1), (40, 3), (150, 12), (300, 30))
    north = -100 + 2 * x + 3 * y + 0.2 * y * y + 0.1 * x * y + 0.2 * np.sqrt(np.abs(x)) + ripple
    north += waves(y, (20, 1), (40, 3), (160, 12), (320, 30))

    curvature = 1 - _ECCENTRICITY_SQUARED * np.sin(np.radians(lat)) ** 2
    parallel_radius = _SEMI_MAJOR_METRES / np.sqrt(curvature) * np.cos(np.radians(lat))
    meridian_radius = _SEMI_MAJOR_METRES * (1 - _ECCENTRICITY_SQUARED) / curvature**1.5
    in_china = is_in_china(lon, lat)
    return (
        lon + in_china * np.degrees(east / parallel_radius),
        lat + in_china * np.degrees(north / meridian_radius),
    )


def gcj02_to_wgs84(lon: np.ndarray, lat: np.ndarray, steps: int = 4) -> Points:
    """The offset has no closed inverse. One step comes within a few metres, four within 1 mm."""
    guess_lon, guess_lat = lon, lat
    for _ in range(steps):
        shifted_lon, shifted_lat = wgs84_to_gcj02(guess_lon, guess_lat)
        guess_lon, guess_lat = guess_lon + lon - shifted_lon, guess_lat + lat - shifted_lat
    return guess_lon, guess_lat


def bd09_to_wgs84(lon: np.ndarray, lat: np.ndarray) -> Points:
    """In one step, so as to agree with the WGS84 columns that are published beside Baidu's data."""
    x, y = lon - 0.0065, lat - 0.006
    radius = np.hypot(x, y) - 0.00002 * np.sin(y * _BAIDU_FREQUENCY)
    angle = np.arctan2(y, x) - 0.000003 * np.cos(x * _BAIDU_FREQUENCY)
    return gcj02_to_wgs84(radius * np.cos(angle), radius * np.sin(angle), steps=1)


TO_WGS84: dict[str, Callable[[np.ndarray, np.ndarray], Points]] = {
    "GCJ02": gcj02_to_wgs84,
    "BD09": bd09_to_wgs84,
}
