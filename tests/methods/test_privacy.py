"""Nothing small is published, and nothing small can be found by subtracting what is."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixfunc_assets.defs.privacy import common_verbs
from mixfunc_assets.models import fusion, privacy, zone_method
from mixfunc_assets.settings import Model
from mixfunc_assets.settings.city import Privacy
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.paths import shortener


def pairs(matrix):
    rows = pd.DataFrame(matrix).stack().rename_axis(["origin_zone_id", "destination_zone_id"])
    return rows[rows > 0].reset_index(name="trips")


def amounts(overlaps):
    rows = pd.DataFrame(overlaps, columns=["zone_id", "cell_id", "amount"])
    totals = [rows.groupby(key, as_index=False)["amount"].sum() for key in ("zone_id", "cell_id")]
    return pd.concat([rows, *totals], ignore_index=True)


@given(st.integers(0, 10**6))
def test_no_small_pair_is_alone_in_the_remainder_of_its_origin_or_destination(seed):
    matrix = np.random.default_rng(seed).integers(0, 40, (6, 6))
    shown = np.zeros_like(matrix)
    rows = privacy.pairs_of_zones(pairs(matrix), 5).to_numpy()
    shown[rows[:, 0], rows[:, 1]] = rows[:, 2]
    left = matrix - shown
    possible = (shown == 0) & (left.sum(axis=1) > 0)[:, None] & (left.sum(axis=0) > 0)
    assert (rows[:, 2] >= 5).all()
    assert 1 not in {*possible.sum(axis=0), *possible.sum(axis=1)}


def test_a_sparse_matrix_loses_only_its_small_pairs():
    matrix = np.array([[9, 1, 2], [4, 5, 3], [1, 1, 70]])
    assert privacy.pairs_of_zones(pairs(matrix), 5)["trips"].tolist() == [9, 5, 70]


def test_trips_between_functions_count_small_pairs_too():
    functions = pd.DataFrame(
        {"zone_id": [0, 0, 1, 1], "function": ["a", "b"] * 2, "share": [1, 0, 0.5, 0.5]}
    )
    flows = zone_method.trips_between(pairs([[1, 2], [0, 4]]), functions)
    assert flows["trips"].tolist() == [3, 2, 1, 1]


NESTED = amounts(
    [("z", "a", 30), ("z", "b", 1), ("y", "c", 30), ("y", "d", 1), ("y", "e", 2), ("x", "f", 2)]
)


def test_a_zone_is_withheld_where_it_would_give_away_its_only_small_cell():
    assert list(privacy.places(NESTED, "cell", 5)) == ["a", "c"]
    assert list(privacy.places(NESTED, "zone", 5)) == ["y"]


def test_hours_need_ten_times_the_least_count():
    ends = amounts([("z", "a", 50), ("y", "b", 49), ("x", "c", 48)])
    flows = pd.DataFrame({"zone_id": list("zyx"), "departures": [50, 49, 48]})
    assert privacy.hours(flows, "zone", ends, 5)["zone_id"].tolist() == ["z"]


def test_a_lone_small_place_cannot_be_had_from_the_citys_total():
    apart = amounts([("z", "a", 30), ("y", "b", 20), ("x", "c", 2)])
    assert list(privacy.places(apart, "zone", 5)) == ["z"]
    assert list(privacy.places(apart, "cell", 5)) == ["a"]


def test_a_word_needs_enough_people_and_not_only_enough_uses():
    columns = ["verb", "frequency", "people"]
    cells = pd.DataFrame(
        [
            *[("a", "eat", 9, 9), ("b", "eat", 1, 1)],
            *[("c", "eat", 7, 5), ("c", "pray", 8, 2), ("d", "eat", 1, 1), ("e", "pray", 1, 1)],
        ],
        columns=["cell_id", *columns],
    )
    zones = pd.DataFrame(
        [("z", "eat", 10, 10), ("y", "eat", 8, 6), ("y", "pray", 9, 3), ("x", "go", 1, 1)],
        columns=["zone_id", *columns],
    )
    shown = privacy.words(zones, cells, NESTED, 5)
    assert set(zip(shown["place_id"], shown["verb"], strict=True)) == {
        ("a", "eat"),
        ("c", "eat"),
        ("y", "eat"),
    }


@pytest.mark.parametrize("seed", range(5))
def test_the_few_rows_that_are_read_of_the_rare_words_decide_as_all_would(tmp_path, seed):
    rng, database = np.random.default_rng(seed), Database(tmp_path / "build.duckdb")
    database.create()
    # Patches of two zones over three cells.
    cell = rng.integers(24, size=2500)
    said = pd.DataFrame({"cell_id": cell, "zone_id": cell // 3 * 2 + rng.integers(2, size=2500)})
    said = said.assign(verb=rng.zipf(1.8, 2500)).astype("str")
    places = amounts(list(said.value_counts(["zone_id", "cell_id"]).reset_index().to_numpy()))
    every = []
    for unit in privacy.UNITS:
        counts = said.value_counts([f"{unit}_id", "verb"]).reset_index(name="frequency")
        every.append(counts.assign(people=counts["frequency"]))
        database.write(f"all_{unit}_verbs", every[-1])

    found = common_verbs(places, privacy=Privacy(), absent={}, database=database)
    expected = privacy.words(*every, places, 5)
    assert set(map(tuple, found.to_numpy())) == set(map(tuple, expected.to_numpy()))
    assert len(expected) < sum((rows["people"] >= 5).sum() for rows in every)


def test_what_small_cells_said_leaves_no_trace_in_any_cell():
    centres = pd.DataFrame({"x": np.arange(4) * 500.0, "y": 0.0}, list("abcd"))
    shown = pd.Index(["b", "c"])

    def published(first, last):
        counts = pd.DataFrame([first, [20, 5], [5, 20], last], centres.index, ["eat", "pray"])
        priors = fusion.prior(counts, shown, centres, 500)
        return fusion.fuse(counts, shown, priors, None, 0.0, Model().fusion)

    pd.testing.assert_frame_equal(published([1, 0], [0, 1]), published([0, 1], [1, 0]))


def test_paths_lose_the_folders_that_lead_to_them(tmp_path):
    settings = tmp_path / "ada/city/city.toml"
    settings.parent.mkdir(parents=True)
    (settings.parent / "seeds.txt").touch()
    settings.write_text(f"""
        city = {{ name = "Test", timezone = "UTC", first_month = "2016-08" }}
        zones = {{ files = "zones/all.gpkg" }}
        model = {{ words = {{ seed_verbs = "seeds.txt" }} }}
        [[posts]]
        files = "{tmp_path}/ada/crawl/20*/*.csv"
        columns = {{ time = 1, text = 2, lon = 3, lat = 4 }}
    """)
    city = load_city(settings)
    text = shortener(city, Path("/srv/out"))(city.model_dump_json() + " /srv/out/versions/x")
    assert "ada" not in text
    for short in ('"zones/all.gpkg"', '"seeds.txt"', '"…/crawl/20*/*.csv"', " versions/x"):
        assert short in text
