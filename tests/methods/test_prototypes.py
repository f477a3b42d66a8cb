"""From features to named prototypes and their validation, on a synthetic city's exact counts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from mixfunc_assets.demo.plan import Plan
from mixfunc_assets.demo.trips import rhythms
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models import features, memberships, prototypes
from mixfunc_assets.models.blocks import spatial_blocks
from mixfunc_assets.models.shares.evidence import Evidence
from mixfunc_assets.models.shares.week import Week
from mixfunc_assets.models.tables import long, wide
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.settings.model import Clustering, Features, Model
from mixfunc_assets.validation.zone_scores import BLOCKS, ablation, held_out_shares

PLAN = Plan.draw(80, seed=3)
ZONES = pd.Index(PLAN.zone_ids, name="zone_id")
TRUTH = PLAN.truth().set_axis(ZONES)
PURE = np.eye(5)[np.arange(80) % 5]
WORKING_DAYS = np.arange(168) < 5 * 24
PLACES = pd.DataFrame(
    np.random.default_rng(0).uniform(0, 5000, (80, 2)), ZONES, ["x_metres", "y_metres"]
).assign(area_km2=0.3)


def city(shares=PLAN.shares):
    rates = 3000 * np.einsum("zf,fdh->zdh", shares, rhythms())
    counts, none = np.random.default_rng(0).poisson(rates).astype(float), np.zeros(80)
    return ZoneData(ZONES, counts, none == 0, none, np.zeros((80, 6)))


def cluster(data, most=8, seed=0, **settings):
    return memberships.find(data, Features(), Clustering(**{"starts": 6} | settings), most, seed)


def describe(data, land_use=None, **sources):
    sources = {"all": TRUTH} | (sources or {"trips": TRUTH})
    rows = pd.concat(long(own, "zone_id").assign(source=name) for name, own in sources.items())
    found = cluster(data)
    return found, prototypes.describe(
        found, rows, data, ZONES.to_series(), land_use, land_use is None
    )


def explained(found, function):
    return LinearRegression().fit(found, TRUTH[function]).score(found, TRUTH[function])


def test_memberships_predict_every_planted_function_whatever_the_seed():
    first, second = cluster(city()), cluster(city(), seed=1)
    assert np.allclose(first.sum(axis=1), 1)
    assert first.mean().is_monotonic_decreasing
    assert min(explained(first, function) for function in TRUTH) > 0.5
    assert (first.apply(second.corrwith).max() > 0.9).all()


@pytest.mark.parametrize(
    "recorded", [WORKING_DAYS, ~WORKING_DAYS, np.array([[1], [0]]), np.array([[0], [1]])]
)
def test_a_feed_without_some_days_or_a_direction_still_tells_homes_from_work(recorded):
    data = replace(city(), counts=city().counts * recorded)
    assert explained(cluster(data), "residential") > 0.5
    assert ("commute" in features.available(data)) == data.counts[:, :, WORKING_DAYS].any()


def test_commuting_follows_the_citys_own_weekend():
    usual = city()
    early = replace(
        usual,
        counts=np.roll(usual.counts, -24, axis=2),
        week=Week(tuple(np.roll(usual.week.is_off, -1))),
    )
    assert np.allclose(features.vectors(early, "commute"), features.vectors(usual, "commute"))


def test_a_city_of_two_kinds_of_zone_has_no_prototype_twice():
    found = cluster(city(np.eye(5)[np.arange(80) % 2]), fuzziness=2)
    assert found.shape[1] == 2
    assert found.idxmax(axis=1).groupby(np.arange(80) % 2).nunique().eq(1).all()


def test_clusters_beyond_the_most_prototypes_are_pooled():
    found = cluster(city(), most=4, k=10)
    assert list(found.columns) == ["1", "2", "3", "4"]
    assert np.allclose(found.sum(axis=1), 1)


def test_a_collapsed_clustering_says_what_to_change():
    with pytest.raises(NoResultError, match="Lower fuzziness"):
        cluster(city(), fuzziness=20, starts=1)


def test_auto_k_lands_near_the_number_of_planted_functions():
    assert 5 <= cluster(city(PURE), k="auto", starts=1, repeats=2).shape[1] <= 7


def test_a_prototype_is_named_after_what_sets_it_apart_and_not_after_its_largest_share():
    found = pd.DataFrame(np.eye(3), columns=["1", "2", "3"])
    shares = pd.DataFrame({"homes": [0.95, 0.75, 0.84], "bars": [0.05, 0.25, 0.16]})
    assert list(prototypes.functions_of(found, shares)) == ["homes", "bars", "homes"]
    # The paper would count the whole of the second zone as bars.
    assert set(prototypes.functions_in_the_paper(found, shares, None)) == {"homes"}


def test_evidence_tells_the_rhythm_and_what_the_map_shows():
    flat = 0 * TRUTH + 0.2
    _, rows = describe(city(), trips=flat, map=TRUTH)
    nightlife = rows[rows["function"] == "recreational"].iloc[0]
    assert nightlife["named_by"] == "map"
    assert "times the usual departures late at night" in nightlife["evidence"]
    assert "By the map alone they are" in nightlife["evidence"]


def test_evidence_says_nothing_of_what_was_not_recorded():
    data = replace(city(), counts=city().counts * WORKING_DAYS * [[1], [0]])
    evidence = " ".join(describe(data)[1]["evidence"])
    assert "working days" in evidence
    assert "days off" not in evidence
    assert "arrivals" not in evidence


def test_users_rename_by_function_or_by_number():
    rows = prototypes.renamed(describe(city())[1], {"recreational": "nightlife", "1": "first"})
    own = rows[rows["named_by"] == "user"]
    assert set(own["function"]) == {"nightlife", "first"}
    assert own["evidence"].str.startswith("Found as").all()


def test_the_papers_shares_add_up_the_clusters_that_one_land_use_names():
    land_use = TRUTH.set_axis(list("abcde"), axis=1)
    found, rows = describe(city(), land_use)
    modelled = long(TRUTH, "zone_id").assign(share_low=0.1, share_high=0.2)
    table = prototypes.as_in_the_paper(
        found.stack().rename("membership").reset_index(), rows, modelled
    )
    shares = wide(table, "zone_id")
    assert set(rows["named_by"]) == {"land_use"}
    assert np.allclose(shares.sum(axis=1), 1)
    assert (shares.corrwith(land_use[shares.columns]) > 0.6).all()
    assert table["share"].between(table["share_low"], table["share_high"]).all()


@pytest.mark.parametrize("split", [True, False])
def test_a_blocks_own_land_use_has_no_hand_in_its_held_out_shares(split):
    data, model = city(), Model(naming={"split": split}).zone_model
    known = Evidence(PLACES, data.week, data.counts, memberships=cluster(data))
    block = ZONES[spatial_blocks(PLACES[["x_metres", "y_metres"]].to_numpy(), BLOCKS) == 0]
    wrong = TRUTH.copy()
    wrong.loc[block] = np.roll(TRUTH.loc[block], 1, axis=1)
    first, second = (
        held_out_shares(replace(known, land_use=given), model).reindex(columns=TRUTH.columns)
        for given in (TRUTH, wrong)
    )
    pd.testing.assert_frame_equal(first.loc[block].fillna(0), second.loc[block].fillna(0))
    assert first["residential"].corr(TRUTH["residential"]) > 0.7


def test_the_ablation_tells_a_useful_feature_from_noise():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 3)), ZONES)
    data = replace(city(), embeddings={"dynamics": noise})
    known = Evidence(PLACES, data.week, data.counts, land_use=TRUTH)
    scores = ablation(data, known, Model(clustering={"starts": 1}).zone_model)
    r = scores[scores["land_use"] == "residential"].set_index("features")["blocked_r"]
    assert r["only_profile"] > 0.7 > 0.3 > r["only_dynamics"]
