"""Mobility interaction: node2vec on the graph of trips (Hu et al., section 3.1.2)."""

import sys
import types
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import numba
import numpy as np
import pandas as pd
from gensim.models import Word2Vec
from loky import cpu_count
from scipy import sparse

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.features.draws import training_seed
from mixfunc_assets.settings.model import Intervals, Mobility

_FEWEST_WALKS = 5


def embed(od_flows: pd.DataFrame, settings: Mobility, seed: int) -> pd.DataFrame:
    """A row per zone that has a trip to or from another zone; a half for each value of q."""
    edges = od_flows[
        (od_flows["origin_zone_id"] != od_flows["destination_zone_id"]) & (od_flows["trips"] > 0)
    ]
    if edges.empty:
        raise NoResultError("No trip leads from one zone to another.")
    ends = edges[["origin_zone_id", "destination_zone_id"]].to_numpy()
    codes, zones = pd.factorize(ends.ravel(), sort=True)
    graph = sparse.csr_array(
        (edges["trips"].to_numpy(np.float32), codes.reshape(-1, 2).T), shape=(len(zones),) * 2
    )
    graph.sort_indices()
    rng = np.random.default_rng(seed)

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
        halves = list(pool.map(train, (random_walks(graph, settings, q, rng) for q in settings.q)))
    return pd.DataFrame(np.hstack(halves), pd.Index(zones, name="zone_id"))


def embed_draws(
    od_flows: pd.DataFrame, settings: Mobility, intervals: Intervals, seed: int
) -> list[pd.DataFrame]:
    """The embedding, and then that of each redraw of the trips."""
    rng = np.random.default_rng(seed)
    redrawn = (
        od_flows.assign(trips=rng.poisson(od_flows["trips"])) for _ in range(intervals.retrainings)
    )
    samples = enumerate([od_flows, *redrawn])
    return [embed(flows, settings, training_seed(seed, training)) for training, flows in samples]


def random_walks(
    graph: sparse.csr_array, settings: Mobility, q: float, rng: np.random.Generator
) -> list[list[int]]:
    """Walks from every node. One that reaches a node without departures ends there."""
    affordable = settings.max_steps // (graph.shape[0] * settings.walk_length)
    rounds = (
        min(settings.walks, max(affordable, _FEWEST_WALKS))
        if settings.max_steps
        else settings.walks
    )
    starts = rng.permutation(np.tile(np.arange(graph.shape[0]), rounds))
    draws = rng.random((len(starts), settings.walk_length - 1))
    walker = partial(
        _walker(), graph.data, graph.indices, graph.indptr, float(settings.p), float(q)
    )
    # The random numbers are already drawn, so the walks are the same on any number of cores.
    with ThreadPoolExecutor(cores := cpu_count()) as pool:
        pieces = pool.map(walker, np.array_split(starts, cores), np.array_split(draws, cores))
    walks = np.vstack(list(pieces))
    return [walk[walk >= 0].tolist() for walk in walks]


@cache
def _walker() -> Callable[..., np.ndarray]:
    # pecanpy's own loop compiles anew for each graph and q, and its walks change with the number
    # of threads. This one takes pecanpy's transition probabilities and our random numbers.
    transition = import_pecanpy().get_normalized_probs

    @numba.njit(nogil=True)
    def walk(data: Any, indices: Any, indptr: Any, p: Any, q: Any, starts: Any, draws: Any) -> Any:
        walks = np.full((len(starts), draws.shape[1] + 1), -1)
        for number in range(len(starts)):
            here = before = walks[number, 0] = starts[number]
            for step in range(draws.shape[1]):
                if indptr[here] == indptr[here + 1]:
                    break
                # With before == here, all of the first step's neighbours are unbiased.
                chances = transition(data, indices, indptr, p, q, here, before, None)
                choice, left = 0, draws[number, step] - chances[0]
                while left > 0 and choice < len(chances) - 1:
                    choice += 1
                    left -= chances[choice]
                before, here = here, np.int64(indices[indptr[here] + choice])
                walks[number, step + 1] = here
        return walks

    return walk


def import_pecanpy() -> Any:
    # pecanpy needs nptyping only for annotations, and nptyping fails on NumPy 2.
    class Annotation:
        def __class_getitem__(cls, _: object) -> type:
            return cls

    stand_in = types.ModuleType("nptyping")
    names = ("Bool", "Float32", "NDArray", "Shape", "UInt32", "UInt64")
    vars(stand_in).update(dict.fromkeys(names, Annotation))
    sys.modules.setdefault("nptyping", stand_in)
    from pecanpy.pecanpy import SparseOTF

    return SparseOTF
