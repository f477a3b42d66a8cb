"""Data that cannot carry a statistic gives a reason, and never a number made of rounding errors."""

import numpy as np
import pandas as pd
import pytest

from mixfunc_assets.defs.left_out import or_left_out, validation
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.validation import autocorrelation, cells, distance, imagery, zone_scores
from mixfunc_assets.validation.correlation import correlate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
RNG = np.random.default_rng(0)
XY = pd.DataFrame(RNG.uniform(0, 5000, (40, 2)))
VARIED = pd.DataFrame({"homes": RNG.uniform(size=40)})
ROUNDED = pd.DataFrame({"homes": RNG.choice([1.0, 0.9999999999999998], 40)})
SPATIAL = {
    "moran": autocorrelation.morans_i,
    "hot_spots": autocorrelation.hot_spots,
    "pearson": lambda maps, xy: correlate(maps, VARIED, xy),
    "spearman": lambda maps, xy: correlate(VARIED, maps, xy, "spearman"),
    "distance": lambda maps, xy: distance.regress(maps["homes"], VARIED, xy),
    "blocked": lambda maps, xy: zone_scores.blocked_scores(VARIED, maps, xy),
    "patterns": lambda maps, xy: cells.patterns(maps.assign(work=1 - maps["homes"]), xy),
}


@pytest.mark.parametrize("name", SPATIAL)
@pytest.mark.parametrize(
    ("maps", "xy", "reason"),
    [
        (ROUNDED, XY, "the same"),
        (ROUNDED.astype("float32") - np.float32(6e-8) * (VARIED > 0.5), XY, "the same"),
        (ROUNDED[:8], XY, "the same|Only 8"),
        (VARIED[:3], XY, "Only 3"),
        (VARIED[:1], XY, "Only 1"),
        (VARIED[:0], XY, "Only 0|No cell"),
        (VARIED, 700 + XY * 1e-9, "share their centres"),
    ],
    ids=["rounding", "single_precision", "eight", "three", "one", "none", "one_spot"],
)
def test_a_map_that_carries_no_statistic_gives_the_reason(name, maps, xy, reason):
    with pytest.raises(NoResultError, match=reason):
        SPATIAL[name](maps, xy)


@pytest.mark.parametrize("name", ["moran", "hot_spots"])
def test_small_but_real_differences_keep_their_statistic_beside_a_constant_map(name):
    faint = (1 - 1e-5 * (1 - VARIED)).assign(work=ROUNDED["homes"])
    found, expected = SPATIAL[name](faint, XY), SPATIAL[name](VARIED, XY)
    assert set(found["variable"]) == {"homes"}
    assert found["z_score"].tolist() == pytest.approx(expected["z_score"].tolist(), abs=1e-8)


def test_one_odd_zone_on_a_ring_has_no_morans_i():
    angles = np.arange(8) * np.pi / 4
    ring = pd.DataFrame({"x": np.cos(angles), "y": np.sin(angles)}) * 1000
    with pytest.raises(NoResultError, match="Every arrangement"):
        autocorrelation.morans_i(pd.DataFrame({"homes": np.eye(8)[0]}), ring)


def test_rounding_errors_break_no_tie_between_ranks():
    steps = (VARIED > 0.5).astype(float)
    exact = correlate(steps, VARIED, XY, "spearman")["r"][0]
    assert correlate(steps + 1e-15 * VARIED, VARIED, XY, "spearman")["r"][0] == exact


def test_rounding_errors_predict_no_land_use():
    assert zone_scores.blocked_scores(1 + 1e-13 * VARIED, VARIED, XY)["blocked_r"][0] < 0


def test_cells_that_are_all_alike_have_no_reliability():
    half = pd.DataFrame({"work": 0.1 * VARIED["homes"], "rest": 0.7 * VARIED["homes"]}) * 100
    with pytest.raises(NoResultError, match="the same in every cell"):
        cells.split_half(half, half * 3)


def test_constant_imagery_does_not_cost_the_other_sources_their_comparison():
    functions = pd.DataFrame(
        {"cell_id": XY.index, "function": "homes", "image_share": ROUNDED["homes"]}
    ).assign(verb_share=VARIED["homes"], share=VARIED["homes"])
    found = cells.against_reference(functions, VARIED, XY).set_index("source")["spearman_r"]
    assert found.to_dict() == pytest.approx({"verbs": 1, "fusion": 1})


@pytest.mark.parametrize(("labels", "reason"), [(ROUNDED, "the same"), (VARIED[:2], "Only 2")])
def test_imagery_is_not_scored_on_constant_labels_or_a_few_points(labels, reason):
    predictions = pd.DataFrame({"point_id": labels.index, "label": labels["homes"]}).assign(
        function="homes", is_training=True, held_out=VARIED["homes"], city_mean=1, neighbours=1
    )
    with pytest.raises(NoResultError, match=reason):
        imagery.skill(predictions)


def test_any_failure_leaves_a_validation_out_but_not_a_method():
    def broken():
        raise KeyError("a post's text")

    reason = validation(broken)().attrs["left_out"]
    assert "could not be computed (KeyError)" in reason
    assert "post" not in reason
    with pytest.raises(KeyError):
        or_left_out(broken)()
