"""Each statistic against an independent reference."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.spatial.distance import cdist

from mixfunc_assets.validation import autocorrelation, cells, distance, zone_scores
from mixfunc_assets.validation.correlation import correlate

RNG = np.random.default_rng(0)
XY = pd.DataFrame(RNG.uniform(0, 5000, (150, 2)))
APART = cdist(XY, XY)


def fields(count, seed):
    """Independent maps in which neighbours are alike."""
    return pd.DataFrame(
        np.linalg.cholesky(np.exp(-APART / 1200))
        @ np.random.default_rng(seed).normal(size=(150, count))
    )


@pytest.mark.parametrize(
    ("method", "reference"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)]
)
def test_correlations_agree_with_scipy(method, reference):
    a, b = fields(1, 1).round(1), fields(1, 2)
    found, expected = correlate(a, b, XY, method).iloc[0], reference(a[0], b[0])
    assert (found["r"], found["p_value"]) == pytest.approx((expected.statistic, expected.pvalue))


def test_spatial_p_values_hold_their_level_where_plain_ones_do_not():
    found = correlate(fields(40, 1), fields(40, 2), XY)
    assert (found["p_value"] < 0.05).mean() > 0.3
    assert 0.02 < (found["p_value_spatial"] < 0.05).mean() < 0.09


def test_morans_i_is_the_textbook_formula():
    z = fields(1, 3)[0] - fields(1, 3)[0].mean()
    raw = 1 / (np.maximum(APART, 10) + np.diag(np.full(150, np.inf))) ** 2
    found = autocorrelation.morans_i(fields(1, 3), XY).set_index("weights")["morans_i"]
    for name, w in (("raw", raw), ("row_standardised", raw / raw.sum(axis=1, keepdims=True))):
        assert found[name] == pytest.approx(150 / w.sum() * (z @ w @ z) / (z @ z))


def test_hot_spots_are_getis_and_ords_z_scores():
    x = (APART[0] < 900) + np.random.default_rng(0).uniform(0, 0.2, 150)
    sums = x[np.argsort(APART, axis=1)[:, :7]].sum(axis=1)
    expected = (sums - 7 * x.mean()) / (x.std() * np.sqrt((150 * 7 - 49) / 149))
    found = autocorrelation.hot_spots(pd.DataFrame({"x": x}), XY)
    assert np.allclose(found["z_score"], expected)
    assert found["spot"][0] == "hot"


def test_the_distance_regression_agrees_with_statsmodels():
    mixture = fields(1, 4)[0]
    km = 3 - 0.5 * mixture + fields(1, 5)[0]
    found = distance.regress(mixture, km.to_frame("arrival"), XY).iloc[0]
    expected = sm.OLS(km, sm.add_constant(mixture)).fit().conf_int().iloc[1]
    assert [found["slope_low"], found["slope_high"]] == pytest.approx(expected.tolist())
    assert found["slope_low_spatial"] < found["slope_low"]


def test_blocked_scores_reward_signal_and_not_memory():
    truth = pd.DataFrame({"homes": np.random.default_rng(0).uniform(size=150)})
    assert zone_scores.blocked_scores(truth, truth, XY)["blocked_r"][0] > 0.99
    assert zone_scores.blocked_scores(pd.DataFrame(np.eye(150)), truth, XY)["blocked_r"][0] < 0.1


def test_patterns_follow_the_stated_rule():
    out = np.linalg.norm(XY - 2500, axis=1) / 3600
    even = np.random.default_rng(1).uniform(0.9, 1.1, 150)
    counts = pd.DataFrame({"work": 1 - out, "rest": out, "study": even}) * 100
    found = cells.patterns(counts, XY).set_index("function")["pattern"]
    assert found.to_dict() == {"work": "merging", "rest": "diverging", "study": "scattered"}


def test_split_half_reliability_is_the_share_of_true_variance():
    rng = np.random.default_rng(0)
    eating = rng.uniform(0.3, 0.7, 4000)
    halves = [pd.DataFrame(rng.multinomial(20, np.c_[eating, 1 - eating])) for _ in range(2)]
    expected = eating.var() / (eating.var() + (eating * (1 - eating)).mean() / 40)
    assert cells.split_half(*halves)["reliability"].iloc[0] == pytest.approx(expected, abs=0.04)
