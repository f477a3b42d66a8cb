import numpy as np
import pandas as pd
import pytest
from helpers import query, run

from mixfunc_assets.demo.city import write_city
from mixfunc_assets.demo.plan import Plan
from mixfunc_assets.demo.trips import draw_trips
from mixfunc_assets.orchestration.run import refresh
from mixfunc_assets.settings import load_city
from mixfunc_assets.warehouse.folder import Warehouse
from mixfunc_assets.warehouse.history import Basis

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
