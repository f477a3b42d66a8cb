"""A zone's week as plain arrays: the input of the TCN, and the baseline that it must beat."""

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

HOURS = 168


def week_counts(flows: pd.DataFrame) -> tuple[pd.Index, np.ndarray]:
    """The zones, and their counts as zones × (departures, arrivals) × hours of the week."""
    codes, zones = pd.factorize(flows["zone_id"], sort=True)
    counts = np.zeros((len(zones), 2, HOURS))
    counts[codes, :, flows["hour_of_week"].to_numpy()] = flows[["departures", "arrivals"]]
    return zones.rename("zone_id"), counts


def smooth(counts: np.ndarray, hours: float = 1.0) -> np.ndarray:
    return np.asarray(gaussian_filter1d(counts, hours, axis=-1, mode="wrap"))


def profiles(counts: np.ndarray) -> np.ndarray:
    """Each hour's share of a zone's departures, and of its arrivals, smoothed.

    The square root gives quiet and busy hours the same sampling noise.
    """
    return np.sqrt(smooth(counts) / np.maximum(counts.sum(axis=-1, keepdims=True), 1))
