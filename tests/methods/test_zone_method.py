"""From embeddings to named shares, on a synthetic city's exact counts."""

import numpy as np
import pandas as pd
import pytest

from mixfunc_assets.demo.plan import Plan
from mixfunc_assets.demo.trips import rhythms
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models import intervals, prototypes, zone_method
from mixfunc_assets.models.blocks import spatial_blocks
from mixfunc_assets.models.straightening import nearest_shares
from mixfunc_assets.models.tables import wide
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.settings.model import Clustering, Model, Naming
from mixfunc_assets.validation.zone_scores import BLOCKS, held_out_shares

PLAN = Plan.draw(80, seed=3)
MODEL = Model(clustering={"starts": 6}, intervals={"draws": 6}).zone_model


def city(shares=PLAN.shares, trips=3000):
    rates = np.einsum("zf,fdh->zdh", shares, rhythms()) * np.reshape(trips, (-1, 1, 1))
    zones, none = pd.Index(PLAN.zone_ids, name="zone_id"), np.zeros(80)
    return ZoneData(
        zones,
        np.random.default_rng(0).poisson(rates).astype(float),
        none == 0,
        none,
        np.zeros((80, 6)),
    )


def fit(data, land_use=None, naming=MODEL.naming, clustering=MODEL.clustering):
    clustered = zone_method.cluster_zones(data, MODEL.features, clustering, seed=0)
    return clustered, prototypes.find(clustered, land_use, naming)


def shares_of(found):
    return found.pivot_table("membership", "zone_id", "function", "sum")


def test_functions_are_named_from_their_rhythm_and_say_why():
    _, found = fit(city())
    assert (shares_of(found).corrwith(PLAN.truth()) > 0.75).all()
    assert found["prototype"].nunique() <= 8
    assert (
        "late-night departures"
        in found.loc[found["function"] == "recreational", "evidence"].iloc[0]
    )


def test_land_use_names_functions_in_the_users_own_words():
    land_use = PLAN.truth().set_axis(list("abcde"), axis=1)
    _, found = fit(city(), land_use)
    assert (shares_of(found).corrwith(land_use) > 0.75).all()
    assert set(found["named_by"]) == {"land_use"}


def test_land_use_that_fits_no_cluster_names_nothing():
    shuffled = PLAN.truth().sample(frac=1, random_state=0).set_axis(PLAN.zone_ids)
    assert set(fit(city(), shuffled)[1]["named_by"]) == {"rhythm"}


def test_users_override_names_by_function_or_prototype():
    _, found = fit(city(), naming=Naming(names={"recreational": "nightlife", "1": "first"}))
    own = found[found["named_by"] == "user"]
    assert set(own["function"]) == {"nightlife", "first"}


def test_a_lone_park_is_found_although_it_is_no_cluster():
    homes = np.random.default_rng(0).beta(0.7, 0.7, 80)
    shares = np.zeros((80, 5))
    shares[:, 0], shares[:, 1], shares[0] = homes, 1 - homes, [0, 0, 0, 0, 1]
    outdoor = shares_of(fit(city(shares, 20_000))[1])["outdoor"]
    assert outdoor["1"] > 0.7
    assert outdoor.drop("1").max() < 0.2


@pytest.mark.parametrize("rarity", [0.5, 0.7, 0.9])
def test_mixed_zones_of_a_rare_function_do_not_pass_for_pure(rarity):
    planted = PLAN.truth()
    planted["transport"] *= rarity
    planted = planted.div(planted.sum(axis=1), axis=0)
    found = shares_of(fit(city(planted.to_numpy(), 20_000))[1])["transport"]
    mixed = planted["transport"].nlargest(4)[1:]
    assert abs((found - mixed).mean()) < 0.25


def test_zones_that_differ_only_by_chance_get_no_map():
    with pytest.raises(NoResultError, match="Chance alone explains"):
        fit(city(np.full((80, 5), 0.2)))


def test_a_collapsed_clustering_says_what_to_change():
    with pytest.raises(NoResultError, match="Lower fuzziness"):
        fit(city(), clustering=Clustering(fuzziness=20, starts=1))


def test_auto_k_lands_near_the_number_of_planted_functions():
    pure = np.eye(5)[np.arange(80) % 5]
    clustered, _ = fit(city(pure), clustering=Clustering(k="auto", starts=1, repeats=2))
    assert 5 <= clustered.starts.shape[2] <= 7


def test_intervals_are_wider_where_data_is_thin():
    is_thin = np.arange(80) % 2 == 0
    data = city(trips=np.where(is_thin, 150, 10_000))
    clustered, found = fit(data)
    rows = intervals.shares_with_intervals(found, clustered, data, None, MODEL)
    width = (wide(rows, "zone_id", "share_high") - wide(rows, "zone_id", "share_low")).mean(axis=1)[
        data.zones
    ]
    assert width[is_thin].mean() > 1.2 * width[~is_thin].mean()


def test_nearest_shares():
    assert np.allclose(
        nearest_shares(np.array([[0.2, 0.8, 0], [0.9, 0.4, -0.3]])),
        [[0.2, 0.8, 0], [0.75, 0.25, 0]],
    )


def test_a_blocks_own_land_use_has_no_hand_in_its_held_out_shares():
    land_use, clustered = PLAN.truth(), fit(city())[0]
    centres = pd.DataFrame(np.random.default_rng(0).uniform(0, 5000, (80, 2)), PLAN.zone_ids)
    block = centres.index[spatial_blocks(centres.to_numpy(), BLOCKS) == 0]
    wrong = land_use.copy()
    wrong.loc[block] = np.roll(land_use.loc[block], 1, axis=1)
    first, second = (
        held_out_shares(clustered, given, centres, MODEL.naming).loc[block, land_use.columns]
        for given in (land_use, wrong)
    )
    pd.testing.assert_frame_equal(first, second)
