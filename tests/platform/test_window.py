"""Which months a window pools, and which past windows the history should hold."""

import pandas as pd
import pytest

from mixfunc_assets.sources import load_city
from mixfunc_assets.store.window import Pooling, _past_windows, last_month_with_data


def city(folder, model):
    (folder / "city.toml").write_text(f"""
        city = {{ name = "Test", timezone = "UTC", first_month = "2023-11" }}
        zones = {{ files = "zones.gpkg" }}
        model = {{ {model} }}
        [[posts]]
        files = "posts.csv"
        columns = {{ time = 1, text = 2, lon = 3, lat = 4 }}
    """)
    return load_city(folder / "city.toml")


def ledger(*rows):
    table = pd.DataFrame(rows, columns=["source", "month", "outcome", "row_count"])
    return table.assign(trips=float("nan"))


@pytest.mark.parametrize(
    ("model", "last", "first"),
    [
        ("window_months = 1", "2024-02", "2024-02"),
        ("window_months = 3", "2024-02", "2023-12"),
        ("window_months = 3", "2023-12", "2023-11"),
        ("", "2024-02", "2023-11"),
    ],
)
def test_a_window_holds_so_many_months_from_the_citys_first_on(tmp_path, model, last, first):
    assert Pooling.of(city(tmp_path, model)).first_month(last) == first


def test_stray_and_rejected_rows_do_not_drag_a_rolling_window_along():
    files = ledger(
        ("trips", "2024-01", "read", 10_000),
        ("trips", "2024-03", "read", 20),
        ("trips", "2024-04", "bad_time", 10_000),
        ("trips", "undated", "read", 10_000),
        # Few beside the trips, but all that this source has.
        ("posts", "2024-02", "read", 20),
    )
    assert last_month_with_data(files, rolling=True) == "2024-02"
    assert last_month_with_data(files, rolling=False) == "2024-03"


@pytest.mark.parametrize(
    ("model", "stored", "wanted"),
    [
        ("window_months = 3, fill_history = false", [], [5]),
        ("window_months = 3, fill_history = false", [1, 6], [1, 5, 6, 7]),
        ("window_months = 3, fill_history = true", [], [3, 4, 5, 6, 7]),
        ("window_months = 6, fill_history = false", [], []),
        ("", [2, 8], [2]),
    ],
    ids=["to_compare_with", "missed_refreshes", "filled", "only_whole_windows", "not_rolling"],
)
def test_the_past_windows_in_august(tmp_path, model, stored, wanted):
    files = ledger(*(("posts", f"2024-0{month}", "read", 100) for month in range(1, 9)))
    found = _past_windows(city(tmp_path, model), files, "2024-08", [f"2024-0{m}" for m in stored])
    assert found == [f"2024-0{month}" for month in wanted]
