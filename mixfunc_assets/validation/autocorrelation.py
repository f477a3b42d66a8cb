"""Whether high shares gather in space (Hu et al., sections 4.2 and 4.3), and where."""

import warnings

import numpy as np
import pandas as pd
from scipy import sparse, stats
from scipy.spatial import KDTree

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.validation.degenerate import SAME_SPOT_METRES, positions, varying

# Up to so many places, every pair has a weight. Past it only the nearest do, to bound memory.
_ALL_PAIRS_UP_TO = 600
_NEAREST = 100
_HOT_SPOT_NEIGHBOURS = 6
# Below this variance, every arrangement of the values has the same I but for rounding.
_LEAST_VARIANCE = 1e-12


def morans_i(maps: pd.DataFrame, centres: pd.DataFrame) -> pd.DataFrame:
    """One row per column and kind of weights. The null hypothesis is a random arrangement."""
    from esda import Moran

    xy, maps = positions(centres, maps.index), _rescaled(maps)
    neighbours = len(maps) - 1 if len(maps) <= _ALL_PAIRS_UP_TO else _NEAREST
    weights = _weights(xy, neighbours, power=-2)
    rows = []
    for kind, transformation in (("row_standardised", "r"), ("raw", "o")):
        for name in maps.columns:
            with np.errstate(invalid="ignore", divide="ignore"):
                test = Moran(maps[name].to_numpy(), weights, transformation, permutations=0)
            if test.VI_rand > _LEAST_VARIANCE:
                rows.append((name, kind, test.I, test.EI, test.z_rand, test.p_rand))
    if not rows:
        raise NoResultError("Every arrangement of these shares is as clustered as any other.")
    columns = ["variable", "weights", "morans_i", "expected", "z_score", "p_value"]
    return pd.DataFrame(rows, columns=columns)


def hot_spots(maps: pd.DataFrame, centres: pd.DataFrame) -> pd.DataFrame:
    """Getis and Ord's Gi* for each place and column, at a false discovery rate of 5%."""
    from esda import G_Local

    xy, maps = positions(centres, maps.index), _rescaled(maps)
    rows: list[tuple] = []
    for name in maps.columns:
        with warnings.catch_warnings(action="ignore"):
            weights = _weights(xy, _HOT_SPOT_NEIGHBOURS, power=0)
            z = G_Local(maps[name].to_numpy(), weights, "B", permutations=0, star=True).Zs
        q = stats.false_discovery_control(2 * stats.norm.sf(np.abs(z)))
        spot = np.select([q >= 0.05, z > 0], ["neither", "hot"], "cold")
        rows += zip(maps.index, [name] * len(z), z, q, spot, strict=True)
    return pd.DataFrame(rows, columns=["zone_id", "variable", "z_score", "q_value", "spot"])


def _rescaled(maps: pd.DataFrame) -> pd.DataFrame:
    """The columns that vary, from 0 to 1. Both statistics stay the same, and keep their digits."""
    maps = varying(maps)
    if maps.empty:
        raise NoResultError("The shares are the same in every zone.")
    return (maps - maps.min()) / (maps.max() - maps.min())


def _weights(xy: np.ndarray, neighbours: int, power: int) -> object:
    from libpysal.weights import WSP

    distances, nearest = KDTree(xy).query(xy, neighbours + 1)
    place = np.broadcast_to(np.arange(len(xy))[:, None], nearest.shape)
    others = nearest != place
    # Among many places on one spot, a place may be missing from its own nearest.
    others[others.all(axis=1), -1] = False
    kilometres = np.maximum(distances[others], SAME_SPOT_METRES) / 1000
    matrix = sparse.csr_matrix(
        (kilometres**power, (place[others], nearest[others])), (len(xy),) * 2
    )
    return WSP(matrix).to_W(silence_warnings=True)
