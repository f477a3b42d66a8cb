"""Folds that keep neighbours together, since a random split leaks between them."""

import numpy as np
from sklearn.cluster import KMeans


def spatial_blocks(xy: np.ndarray, count: int) -> np.ndarray:
    """A compact block for each point. They depend on the places alone, not on the run's seed."""
    count = min(count, len(np.unique(xy, axis=0)))
    return np.asarray(KMeans(count, n_init=10, random_state=0).fit_predict(xy))
