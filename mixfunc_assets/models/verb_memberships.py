"""The membership matrix M of Ye et al., equation 1: how far each verb belongs to each function."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.preprocessing import normalize

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models import clustering
from mixfunc_assets.settings.model import Verbs

OTHER = "other"
Seeds = Mapping[str, Collection[str]]

_NEAREST_SEEDS = 3
_TEMPERATURE = 0.05
# A word joins a function if it is nearer to its seeds than so many of all words are to any.
_UNRELATED_WORDS = 0.9
_NO_ACTIVITY_ABOVE = 0.5
_STRONG_MEMBERSHIP = 0.8
_SEEDS_FOR_A_NAME = 3


def memberships(
    frequencies: pd.Series, vectors: pd.DataFrame | None, seeds: Seeds, settings: Verbs, seed: int
) -> pd.DataFrame:
    """Verbs × functions, with rows that sum to 1. `frequencies` is indexed by verb."""
    if settings.method == "anchored":
        matrix = anchored(frequencies.index, vectors, seeds)
    else:
        matrix = clustered(frequencies, vectors, seeds, settings, seed)
    if matrix.empty:
        raise NoResultError("No verb in the posts names an activity. Check language under [city].")
    return matrix


def anchored(verbs: pd.Index, vectors: pd.DataFrame | None, seeds: Seeds) -> pd.DataFrame:
    """Seeds belong to their functions, and other verbs to those whose seeds they resemble.

    Verbs that resemble none are left out, as the paper leaves out those unrelated to activities.
    """
    functions = list(dict.fromkeys([*seeds, OTHER]))
    listed = pd.DataFrame({name: verbs.isin(seeds.get(name, ())) for name in functions}, verbs)
    listed = listed[listed.any(axis=1)]
    matrix = listed.div(listed.sum(axis=1), axis=0)
    if vectors is None:
        return matrix

    points = _directions(vectors.to_numpy())
    similarity = {
        function: np.sort(points @ points[known].T, axis=1)[:, -_NEAREST_SEEDS:].mean(axis=1)
        for function, words in seeds.items()
        if (known := vectors.index.isin(words)).any() and function != OTHER
    }
    is_free = ~vectors.index.isin([word for words in seeds.values() for word in words])
    scores = pd.DataFrame(similarity, vectors.index)[is_free]
    if scores.empty:
        return matrix
    scores[OTHER] = scores.max(axis=1).quantile(_UNRELATED_WORDS)
    learned = pd.DataFrame(softmax(scores / _TEMPERATURE, axis=1), scores.index, scores.columns)
    learned = learned[learned[OTHER] < _NO_ACTIVITY_ABOVE]
    learned = learned.loc[learned.index.intersection(verbs)]
    return pd.concat([matrix, learned]).fillna(0.0).sort_index()


def clustered(
    frequencies: pd.Series, vectors: pd.DataFrame | None, seeds: Seeds, settings: Verbs, seed: int
) -> pd.DataFrame:
    """The paper's way: SVD, fuzzy c-means, and names from each cluster's strongest verbs."""
    verbs = frequencies.index.intersection([] if vectors is None else vectors.index).sort_values()
    if vectors is None or len(verbs) < 8:
        raise NoResultError("Too few verbs are frequent enough to be clustered.")
    points = vectors.loc[verbs].to_numpy(float)
    points = _directions(points) if settings.normalise else points
    points = points @ np.linalg.svd(points, full_matrices=False)[2][: settings.components].T
    points = normalize(points) if settings.normalise else points

    k = clustering.choose_k(points, settings, repeats=2, seed=seed)
    [found] = clustering.cluster(points, k, settings, starts=1, seed=seed)
    clustering.refuse_collapse(found, "verbs")

    unnamed = (f"unnamed_{number}" for number in range(1, k + 1))
    names = [
        _name(verbs[column > _STRONG_MEMBERSHIP], seeds) or next(unnamed) for column in found.T
    ]
    return pd.DataFrame(found.T, names, verbs).groupby(level=0).sum().T


def _name(strongest: pd.Index, seeds: Seeds) -> str | None:
    """The function that holds most of the seeds among a cluster's strongest verbs, if one does."""
    votes = pd.Series({function: strongest.isin(words).sum() for function, words in seeds.items()})
    deserved = votes.max() >= max(_SEEDS_FOR_A_NAME, votes.sum() / 2)
    return str(votes.idxmax()) if deserved else None


def _directions(vectors: np.ndarray) -> np.ndarray:
    """Word vectors share one direction, and their lengths follow frequency. Neither is meaning."""
    unit = normalize(vectors)
    return np.asarray(normalize(unit - unit.mean(axis=0)))
