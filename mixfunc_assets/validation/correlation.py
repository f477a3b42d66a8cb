"""Correlations between maps, with p-values that allow for neighbours being alike."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import pdist, squareform

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.validation.degenerate import MIN_PLACES, positions, varies, varying

_DISTANCE_CLASSES = 12
_MOST_PLACES = 1500
# Values that differ only past this decimal share a rank.
_RANKED_DECIMALS = 12


def correlate(
    left: pd.DataFrame,
    right: pd.DataFrame,
    centres: pd.DataFrame,
    method: Literal["pearson", "spearman"] = "pearson",
) -> pd.DataFrame:
    """One row per column of `left` and of `right`, over the places that both have.

    The null hypothesis is no association. `p_value` takes places as independent, and
    `p_value_spatial` counts only `effective_places`.
    """
    places = left.dropna().index.intersection(right.dropna().index)
    xy = positions(centres, places)
    left, right = varying(left.loc[places]), varying(right.loc[places])
    if left.empty or right.empty:
        raise NoResultError("One of the maps to compare is the same everywhere.")
    a, b = (
        stats.zscore(
            table.round(_RANKED_DECIMALS).rank() if method == "spearman" else table.to_numpy(float)
        )
        for table in (left, right)
    )
    a, b = np.asarray(a), np.asarray(b)
    r = (a.T @ b / len(places)).clip(-1, 1)
    effective = effective_size(a, b, xy)
    pairs = pd.MultiIndex.from_product([left.columns, right.columns], names=["left", "right"])
    return pairs.to_frame(index=False).assign(
        r=r.ravel(),
        places=len(places),
        effective_places=effective.ravel(),
        p_value=_p_value(r, len(places)).ravel(),
        p_value_spatial=_p_value(r, effective).ravel(),
    )


def pearson_r(left: pd.Series, right: pd.Series) -> float:
    """Over the places that both have. NaN if they are too few, or either side is constant."""
    left, right = left.dropna().align(right.dropna(), join="inner")
    is_defined = len(left) >= MIN_PLACES and varies(left) and varies(right)
    return float(left.corr(right)) if is_defined else np.nan


def pearson_r_by_column(left: pd.DataFrame, right: pd.DataFrame) -> pd.Series:
    """Between the columns of the same name."""
    names = left.columns.intersection(right.columns)
    return pd.Series([pearson_r(left[name], right[name]) for name in names], names, float)


def effective_size(a: np.ndarray, b: np.ndarray, xy: np.ndarray) -> np.ndarray:
    """For each pair of standardised columns, as Clifford, Richardson and Hémon (1989) define it."""
    places = len(xy)
    sample = np.random.default_rng(0).permutation(places)[:_MOST_PLACES]
    a, b, distances = a[sample], b[sample], pdist(xy[sample])
    # Narrow classes at short range, where most of the likeness is.
    edges = np.quantile(distances, np.linspace(0, 1, _DISTANCE_CLASSES + 1)[1:-1] ** 2)
    classes = squareform(np.digitize(distances, edges).astype(np.int8) + 1)
    shared = np.zeros((a.shape[1], b.shape[1]))
    for number in np.unique(classes)[1:]:
        pairs = (classes == number).astype(float)
        likeness = [(columns * (pairs @ columns)).sum(axis=0) / pairs.sum() for columns in (a, b)]
        shared += np.outer(*likeness) * pairs.sum() / (2 * len(distances))
    variance = 1 / places + (1 - 1 / places) * shared.clip(min=0)
    return np.asarray(np.clip(1 + 1 / variance, 3, places))


def _p_value(r: np.ndarray, size: np.ndarray | int) -> np.ndarray:
    t = np.abs(r) * np.sqrt((size - 2) / np.maximum(1 - r**2, 1e-300))
    return np.asarray(2 * stats.t.sf(t, size - 2))
