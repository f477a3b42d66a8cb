"""Undoing the habit of fuzzy c-means to give a zone to its nearest cluster.

A zone that is 30% of a second function gets a membership of a few percent in it, so its mixture is
understated and a change shows late. The features do move in proportion to the true shares, and so
does a linear fit of the memberships on them.
"""

import numpy as np
from sklearn.linear_model import Ridge

_PENALTY_PER_ZONE = 0.02


def straighten(
    shares: np.ndarray, points: np.ndarray, trust: np.ndarray, amount: float
) -> np.ndarray:
    """The shares, moved by `amount` (0 to 1) toward their linear fit on the points."""
    if not amount or shares.shape[1] == 1:
        return shares
    fitted = Ridge(_PENALTY_PER_ZONE * trust.sum()).fit(points, shares, trust).predict(points)
    return np.asarray((1 - amount) * shares + amount * nearest_shares(fitted))


def nearest_shares(rows: np.ndarray) -> np.ndarray:
    """Each row's projection onto the rows that are not negative and sum to 1."""
    descending = -np.sort(-rows, axis=1)
    excess = (descending.cumsum(axis=1) - 1) / np.arange(1, rows.shape[1] + 1)
    return np.asarray((rows - excess.max(axis=1, keepdims=True)).clip(min=0))
