import itertools

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse
from sklearn.metrics import silhouette_score

from mixfunc_assets.features import dynamics, mobility, semantics
from mixfunc_assets.features.tcn import Encoder
from mixfunc_assets.settings.model import Dynamics, Mobility, Semantics

ZONES = [f"{number:02d}" for number in range(20)]
GROUP = np.arange(20) % 2


def separation(vectors):
    return silhouette_score(vectors - vectors.mean(), GROUP, metric="cosine")


def test_morning_peak_zones_embed_apart_from_evening_peak_zones():
    hours = np.arange(168)
    rates = 1 + 8 * (hours % 24 == np.where(GROUP, 8, 19)[:, None])
    counts = np.random.default_rng(0).poisson(rates.ravel(), (2, rates.size))
    flows = pd.DataFrame(itertools.product(ZONES, hours), columns=["zone_id", "hour_of_week"])
    flows = flows.assign(departures=counts[0], arrivals=counts[1])
    vectors = dynamics.embed(flows, Dynamics(steps=20), seed=0)
    assert vectors.shape == (20, 32)
    assert separation(vectors) > 0.5
    assert vectors.equals(dynamics.embed(flows, Dynamics(steps=20), seed=0))


def test_the_tcn_does_not_see_the_future():
    blocks = Encoder(Dynamics()).blocks
    series = torch.rand(1, 2, 168)
    changed = series.clone()
    changed[:, :, 100:] += 1
    assert torch.equal(blocks(series)[:, :, :100], blocks(changed)[:, :, :100])
    assert not torch.equal(blocks(series)[:, :, 100], blocks(changed)[:, :, 100])


def test_triplet_loss_is_equation_2():
    reference, positive = torch.tensor([[1.0], [2.0]]), torch.tensor([[3.0], [-1.0]])
    by_hand = np.log1p(np.exp([-3, -1, 2, 6])).sum() / 2
    assert dynamics.triplet_loss(reference, positive, negatives=1).item() == pytest.approx(by_hand)


def test_communities_of_trips_embed_apart():
    pairs = itertools.product(range(20), repeat=2)
    rows = [(ZONES[a], ZONES[b], 50 if GROUP[a] == GROUP[b] else 1) for a, b in pairs]
    flows = pd.DataFrame(
        [*rows, ("alone", "alone", 9)], columns=["origin_zone_id", "destination_zone_id", "trips"]
    )
    vectors = mobility.embed(flows, Mobility(), seed=0)
    assert list(vectors.index) == ZONES
    assert separation(vectors) > 0.5


def test_walks_follow_weights_direction_and_q():
    # After 0 -> 1, node 2 is also a neighbour of 0, and node 3 is not.
    edges = {(0, 1): 1e6, (0, 2): 1, (1, 2): 1, (1, 3): 2}
    graph = sparse.csr_array(
        (np.float32(list(edges.values())), np.array(list(edges)).T), shape=(4, 4)
    )
    for q, chance in ((0.5, 0.8), (2, 0.5)):
        walks = mobility.random_walks(graph, Mobility(walks=3000), q, np.random.default_rng(0))
        assert np.mean([w == [0, 1, 3] for w in walks if w[0] == 0]) == pytest.approx(
            chance, abs=0.03
        )


def test_zones_with_the_same_topics_embed_together():
    rng = np.random.default_rng(0)
    topics = [[f"{letter}{n}" for n in range(200)] for letter in "ab"]
    zones = rng.integers(20, size=3000)
    tokens = [" ".join(rng.choice(topics[GROUP[zone]], 6)) for zone in zones]
    posts = pd.DataFrame({"zone_id": np.array(ZONES)[zones], "tokens": tokens})
    assert separation(semantics.embed(posts, Semantics(), seed=0)) > 0.5
