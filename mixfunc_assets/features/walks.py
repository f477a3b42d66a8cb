"""node2vec's second-order random walks (Grover and Leskovec 2016), all walkers at once.

A step is proposed by the weights alone and accepted by its bias, so its cost does not grow with
the number of neighbours. The libraries for this compile their loops in every run, and their walks
change with the number of threads.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from scipy import sparse

# With q of 0.5 or 2, at least half of the proposals are accepted.
_PROPOSALS = 12
# Walkers whose neighbours are all weighed at a time, to bound memory.
_BATCH = 1000


def random_walks(
    graph: sparse.csr_array,
    starts: np.ndarray,
    length: int,
    p: float,
    q: float,
    rng: np.random.Generator,
) -> list[list[int]]:
    """One walk from each of `starts`. One that reaches a node without departures ends there."""
    propose, is_edge = _sampler(graph, rng), _edge_test(graph)

    def bias(before: np.ndarray, after: np.ndarray) -> np.ndarray:
        return np.select([after == before, is_edge(before, after)], [1 / p, 1.0], 1 / q)

    def step(before: np.ndarray, here: np.ndarray) -> np.ndarray:
        after, waiting = np.empty_like(here), np.arange(len(here))
        for _ in range(_PROPOSALS):
            after[waiting] = propose(here[waiting])
            bar = rng.uniform(0, max(1, 1 / p, 1 / q), len(waiting))
            waiting = waiting[bias(before[waiting], after[waiting]) <= bar]
        # With an extreme p or q, proposals could be turned down without end.
        for at in range(0, len(waiting), _BATCH):
            batch = waiting[at : at + _BATCH]
            ways = graph[here[batch]]
            ways.data = ways.data * bias(before[batch].repeat(np.diff(ways.indptr)), ways.indices)
            after[batch] = _sampler(ways, rng)(np.arange(len(batch)))
        return after

    has_departures = np.diff(graph.indptr) > 0
    walks, going = np.full((length, len(starts)), -1), np.arange(len(starts))
    walks[0] = starts
    for at in range(1, length):
        going = going[has_departures[walks[at - 1, going]]]
        here = walks[at - 1, going]
        walks[at, going] = step(walks[at - 2, going], here) if at > 1 else propose(here)
    # Shared among the walks, since each number of Python's own takes 32 bytes.
    nodes = np.arange(graph.shape[0]).astype(object)
    return [nodes[walk[walk >= 0]].tolist() for walk in walks.T]


def _sampler(
    weights: sparse.csr_array, rng: np.random.Generator
) -> Callable[[np.ndarray], np.ndarray]:
    """Draws a column for each of the given rows, in proportion to the row's weights."""
    totals = weights.sum(axis=1).repeat(np.diff(weights.indptr))
    bounds = np.r_[0, np.cumsum(weights.data / totals)]

    def draw(rows: np.ndarray) -> np.ndarray:
        first, end = weights.indptr[rows], weights.indptr[rows + 1]
        entries = _search(bounds, bounds[first] + rng.random(len(rows)), "right") - 1
        # Rounding must not carry a draw into the next row.
        return np.asarray(weights.indices[np.minimum(entries, end - 1)])

    return draw


def _edge_test(graph: sparse.csr_array) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """Indexing a sparse matrix would go through a whole row for each pair."""
    edges = np.sort(np.ravel_multi_index(graph.nonzero(), graph.shape))

    def is_edge(origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        pairs = np.ravel_multi_index((origins, destinations), graph.shape)
        return np.asarray(edges.take(_search(edges, pairs, "left"), mode="clip") == pairs)

    return is_edge


def _search(among: np.ndarray, values: np.ndarray, side: Literal["left", "right"]) -> np.ndarray:
    """In rising order, since a large graph's edges do not fit the processor's cache."""
    order, found = np.argsort(values), np.empty(len(values), int)
    found[order] = np.searchsorted(among, values[order], side)
    return found
