import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import shapely
from helpers import query, run

from mixfunc_assets.demo.city import write_city
from mixfunc_assets.demo.plan import Plan
from mixfunc_assets.demo.trips import draw_trips
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models.change import changes
from mixfunc_assets.runs import refresh
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.history import Basis, History

MODEL = "[model]\nwindow_months = 1\ndynamics = { steps = 30 }\nmobility = { walks = 10 }"


def window(warehouse, month):
    return query(warehouse, f"from zone_function_history where as_of_month = '{month}'")


def test_planted_changes_are_flagged_and_history_follows_its_files(tmp_path):
    plan, rng = Plan.draw(), np.random.default_rng(1)
    settings = write_city(tmp_path, plan, sources=("trips",), months=("2024-03",))
    settings.write_text(settings.read_text() + MODEL)
    moved = rng.choice(np.flatnonzero(plan.shares.max(axis=1) > 0.4), 12, replace=False)
    april = draw_trips(plan.moved(moved, 0.3), "2024-04", 60_000, rng)
    april.to_csv(tmp_path / "trips/2024-04.csv", index=False)

    warehouse = run(settings)
    flagged = (
        query(warehouse, "from zone_function_changes").groupby("zone_id")["is_significant"].any()
    )
    has_moved = flagged.index.isin(np.array(plan.zone_ids)[moved])
    assert flagged[has_moved].mean() >= 0.9
    assert flagged[~has_moved].mean() <= 0.05
    march, first_april = window(warehouse, "2024-03"), window(warehouse, "2024-04")

    # March is retired, April is corrected, and a thin May arrives.
    (tmp_path / "trips/2024-03.csv").unlink()
    april[::2].to_csv(tmp_path / "trips/2024-04.csv", index=False)
    draw_trips(plan, "2024-05", 9_000, rng).to_csv(tmp_path / "trips/2024-05.csv", index=False)
    refresh(load_city(settings), Warehouse(warehouse), lambda step: None, rebuild=True)
    pd.testing.assert_frame_equal(window(warehouse, "2024-03"), march)
    assert not window(warehouse, "2024-04").empty
    assert not window(warehouse, "2024-04").equals(first_april)
    assert query(warehouse, "select month from month_quality where is_thin")["month"].tolist() == [
        "2024-05"
    ]
    assert set(query(warehouse, "from zone_function_changes")["as_of_month"]) == {
        "2024-04",
        "2024-05",
    }


@pytest.mark.parametrize(
    ("files", "rows", "is_retired"),
    [
        (["a", "b"], 10, False),  # corrected in place
        (["a", "b", "late"], 120, False),
        (["a", "b_corrected"], 95, False),
        (["b"], 99, True),
        (["stray"], 3, True),
    ],
)
def test_a_window_is_kept_only_when_files_went_without_replacement(files, rows, is_retired):
    stored = Basis("old", {"trips 2024-03": 100}, ["a", "b"])
    assert (
        stored.is_retired_in(Basis("new", {"trips 2024-03": rows}, files), ["2024-03"])
        == is_retired
    )


def test_a_window_is_kept_when_one_of_its_months_is_no_longer_among_the_citys():
    stored = Basis("old", {"trips 2024-03": 100, "trips 2024-04": 100}, ["year"])
    now = Basis("new", {"trips 2024-04": 100}, ["year"])
    assert stored.is_retired_in(now, ["2024-04"])
    assert not stored.is_retired_in(now, ["2024-03", "2024-04"])


def squares(**wests):
    return {zone: shapely.box(west, 0, west + 1, 1).wkb for zone, west in wests.items()}


class Halves:
    """Stands in for a fitted model, in tests of what is stored."""

    model = "any"

    def __init__(self, share=0.5):
        self.key = str(share)
        self._values = {"share": share, "share_low": 0.0, "share_high": 1.0, "noise": 0.01}

    def shares(self, zones):
        return zones[["zone_id"]].assign(function="work", **self._values)

    def activity(self, zones):
        return zones[["zone_id"]].assign(activity=zones["counts"])


def store(history, month, outlines, share=0.5):
    zones = pd.DataFrame(outlines.items(), columns=["zone_id", "geometry"])
    zones["counts"] = [[50.0, 60.0]] * len(zones)
    history.update((month, month), Basis("", {}, []), zones.to_dict(), zones.copy, Halves(share))


def compared(history):
    return set(changes(history.comparable(Halves()), 1)["zone_id"])


def test_a_retired_window_keeps_its_rows_and_is_compared_through_the_new_fit(tmp_path):
    history = History(Warehouse(tmp_path))
    store(history, "2024-03", squares(a=0), share=0.2)
    store(history, "2024-04", squares(a=0), share=0.5)
    assert history.rows()["share"].tolist() == [0.2, 0.5]
    assert changes(history.comparable(Halves(0.5)), 1)["change"].tolist() == [0]


def test_only_zones_on_the_same_ground_are_compared(tmp_path):
    history = History(Warehouse(tmp_path))
    store(history, "2024-03", squares(same=0, saved_anew=1, redrawn=2))
    store(history, "2024-04", squares(same=0, saved_anew=1.0001, redrawn=2.1))
    assert compared(history) == {"same", "saved_anew"}
    store(history, "2024-04", squares(same=1, saved_anew=2, redrawn=0))
    with pytest.raises(NoResultError, match="same ground"):
        compared(history)


def test_a_window_of_the_first_release_is_kept_as_it_is_and_never_compared(tmp_path):
    warehouse = Warehouse(tmp_path)
    warehouse.history.mkdir()
    march = warehouse.history / "2024-03.parquet"
    basis = {"mixfunc": json.dumps({"key": "old", "rows": {}, "files": []})}
    rows = pa.table({"as_of_month": ["2024-03"], "zone_id": ["a"], "share": [0.9]})
    pq.write_table(rows.replace_schema_metadata(basis), march)
    march.chmod(0o600)
    before, history = march.read_bytes(), History(warehouse)
    store(history, "2024-04", squares(a=0))
    assert history.rows()[["share", "model"]].to_numpy().tolist() == [[0.9, 1], [0.5, 2]]
    with pytest.raises(NoResultError, match="of one model"):
        compared(history)
    assert march.read_bytes() == before
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("*.parquet")} == {0o600}


def test_a_window_that_is_stored_again_keeps_its_own_mode(tmp_path):
    history = History(Warehouse(tmp_path))
    for month, mode in (("2024-03", 0o600), ("2024-04", 0o644)):
        store(history, month, squares(a=0))
        (tmp_path / f"history/{month}.parquet").chmod(mode)
    store(history, "2024-03", squares(a=1))
    assert (tmp_path / "history/2024-03.parquet").stat().st_mode & 0o777 == 0o600
