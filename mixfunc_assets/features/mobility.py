"""Mobility interaction: node2vec on the graph of trips (Hu et al., section 3.1.2)."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from gensim.models import Word2Vec
from pandas.api.types import union_categoricals
from scipy import sparse

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.features.walks import random_walks
from mixfunc_assets.settings.model import Mobility

_FEWEST_WALKS = 5
_ENDS = ["origin_zone_id", "destination_zone_id"]


def embed(od_flows: pd.DataFrame, settings: Mobility, seed: int) -> pd.DataFrame:
    """A row per zone that has a trip to or from another zone; a half for each value of q."""
    zones, graph = _graph(od_flows, settings.strongest)
    rng = np.random.default_rng(seed)

    def walk(q: float) -> list[list[int]]:
        starts = _starts(len(zones), settings, rng)
        return random_walks(graph, starts, settings.walk_length, settings.p, q, rng)

    def train(walks: list[list[int]]) -> np.ndarray:
        model = Word2Vec(
            walks,
            vector_size=settings.dimensions // 2,
            window=settings.window,
            epochs=settings.epochs,
            sg=1,
            min_count=1,
            seed=seed,
            # gensim is reproducible only with one worker, so whole models run side by side.
            workers=1,
        )
        return np.asarray(model.wv[list(range(len(zones)))])

    with ThreadPoolExecutor() as pool:
        halves = list(pool.map(train, map(walk, settings.q)))
    return pd.DataFrame(np.hstack(halves), pd.Index(zones, name="zone_id"))


def _graph(od_flows: pd.DataFrame, strongest: float) -> tuple[pd.Index, sparse.csr_array]:
    # As categories, since a large city's millions of ids would be copied several times.
    edges = od_flows.astype(dict.fromkeys(_ENDS, "category"))
    ids = union_categoricals([edges[end] for end in _ENDS], sort_categories=True).categories
    for end in _ENDS:
        edges[end] = edges[end].cat.set_categories(ids).cat.codes
    edges = edges[(edges[_ENDS[0]] != edges[_ENDS[1]]) & (edges["trips"] > 0)]
    if edges.empty:
        raise NoResultError("No trip leads from one zone to another.")
    if strongest < 1:
        edges = _strongest(edges, strongest)
    codes, linked = pd.factorize(edges[_ENDS].to_numpy().T.ravel(), sort=True)
    weights = edges["trips"].to_numpy(float), codes.reshape(2, -1)
    return ids[linked], sparse.csr_array(weights, shape=(len(linked),) * 2)


def _strongest(edges: pd.DataFrame, part: float) -> pd.DataFrame:
    """Each zone's heaviest edges out and in, to `part` of all zones. No zone is cut off."""
    most = math.ceil(part * edges[_ENDS].stack().nunique())
    out, back = (edges.groupby(end)["trips"].rank("min", ascending=False) for end in _ENDS)
    return edges[(out <= most) | (back <= most)]


def _starts(nodes: int, settings: Mobility, rng: np.random.Generator) -> np.ndarray:
    """Every node equally often, as far as the budget of steps allows."""
    affordable = max(settings.max_steps // (nodes * settings.walk_length), _FEWEST_WALKS)
    rounds = min(settings.walks, affordable) if settings.max_steps else settings.walks
    return rng.permutation(np.tile(np.arange(nodes), rounds))
