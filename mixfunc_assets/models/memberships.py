"""Each zone's memberships in a few distinct prototypes, found from its activity alone."""

import numpy as np
import pandas as pd

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models import clustering, features
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.settings.model import Clustering, Features

# Two clusters whose memberships correlate by more than this are one, found twice.
_NEAR_COPY = 0.6


def find(
    data: ZoneData, weights: Features, settings: Clustering, most: int, seed: int
) -> pd.DataFrame:
    """Zones × prototypes, which are numbered from the largest down."""
    joined = features.join(data, weights)
    points = joined.to_numpy()
    if clustering.largest_k(points) < 2:
        raise NoResultError(f"Only {len(points)} zones can be told apart, too few to cluster.")
    k = clustering.choose_k(points, settings, settings.repeats, seed)
    # Thin zones are scattered by chance, and would draw clusters to themselves.
    say = data.only(joined.index).reliability if weights.standardise else None
    found = clustering.cluster(points, k, settings, settings.starts, seed, say)[0]
    clustering.refuse_collapse(found, "clustering")
    found = _distinct(found, most)
    numbers = pd.Index([str(n + 1) for n in range(found.shape[1])], name="prototype")
    return pd.DataFrame(found[:, np.argsort(-found.sum(axis=0))], joined.index, numbers)


def wide(rows: pd.DataFrame) -> pd.DataFrame:
    """The table `zone_memberships` as `find` gives it."""
    table = rows.pivot(index="zone_id", columns="prototype", values="membership")
    return table[sorted(table.columns, key=int)]


def _distinct(found: np.ndarray, most: int) -> np.ndarray:
    """The two clusters most alike are added up, until few enough are left and none is a copy."""
    while found.shape[1] > 2:
        alike = np.corrcoef(found.T) - 2 * np.eye(found.shape[1])
        if found.shape[1] <= most and alike.max() <= _NEAR_COPY:
            break
        pair = list(np.unravel_index(alike.argmax(), alike.shape))
        found = np.column_stack([np.delete(found, pair, axis=1), found[:, pair].sum(axis=1)])
    return found
