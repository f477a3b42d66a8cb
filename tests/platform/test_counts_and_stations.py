"""One synthetic city with every form of count, in zones that are drawn around its stations."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from helpers import BRIEF_LEARNING, query, run

from mixfunc_assets.sources import load_city
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.folder import Warehouse

SETTINGS = f"""
[city]
name = "Synthetic"
timezone = "Europe/Berlin"
first_month = "2021-02"
last_month = "2021-05"

[zones]
grid = "stations"

[stations]
files = "stations.csv"
columns = {{ id = "id", name = "name", lon = "lon", lat = "lat" }}

[[counts]]
files = "typical.csv"
month = "2021-02"
day_types = {{ work = ["mon", "tue", "wed", "thu", "fri"], rest = ["sat", "sun"] }}
columns = {{ day_type = "day", hour = "hour", station = "id", departures = "in", arrivals = "out" }}

[[counts]]
files = "hourly/*.csv"
columns = {{ time = "time", zone = "id", departures = "in" }}

[[trips]]
files = "trips.csv"
columns = {{ start_time = "time", origin_station = "a", destination_station = "b", count = "n" }}

[model]
{BRIEF_LEARNING}
"""
BUSY = range(1, 9)


@pytest.fixture(scope="module")
def city(tmp_path_factory):
    folder = tmp_path_factory.mktemp("counts")
    (folder / "hourly").mkdir()
    stations = [(n, f"Stop {n}", 13.4 + 0.01 * (n % 3), 52.5 + 0.006 * (n // 3)) for n in range(10)]
    write(folder / "stations.csv", "id name lon lat", [*stations, stations[1]])
    # Odd stations fill up in the morning, and even ones empty.
    typical = [
        (day, f"{hour:02}:{minute}", f"0{n}", *np.roll([0.25 + n * (hour == 8), 0.25], n % 2))
        for day in ("Work", "Rest")
        for hour in range(5, 25)
        for minute in ("00", "30")
        for n in BUSY
    ]
    typical += [
        ("Holiday", "08:00", 1, 70, 7),
        ("Work", "08:00", 99, 3, 0),
        ("Work", "08:00", 1, -1, 0),
        ("Work", "08:00", 1, None, None),
    ]
    write(folder / "typical.csv", "day hour id in out", typical)
    trips = [(1, 2, 1000), (2, 1, 4.6), (1, 99, 30), (98, 99, 11), (9, 1, 2), (3, 4, -8)]
    write(folder / "trips.csv", "time a b n", [("2021-02-03 08:00", *trip) for trip in trips])
    (folder / "city.toml").write_text(SETTINGS)
    deliver(folder, "2021-03-01")
    run(folder / "city.toml")
    deliver(folder, "2021-04-05")
    deliver(folder, "2021-05-03", count=0)
    run(folder / "city.toml")
    return folder


def write(path, columns, rows):
    pd.DataFrame(rows, columns=columns.split()).to_csv(path, index=False)


def deliver(folder, monday, count=0.1):
    times = pd.date_range(f"{monday} 06:00", periods=10, freq="h")
    rows = [(time, zone, count) for time in times for zone in [*BUSY, "elsewhere"]]
    write(folder / f"hourly/{monday}.csv", "time id in", rows)


def private(folder, sql):
    path = Database.of(Warehouse.of(load_city(folder / "city.toml"), None)).path
    with duckdb.connect(path) as connection:
        return connection.sql(sql).fetchall()


def test_every_row_and_every_count_has_an_outcome(city):
    sql = "select source, outcome, sum(row_count), sum(trips) from ingest_counts group by all"
    found = {(s, o): (n, t) for s, o, n, t in query(city / "warehouse", sql).fillna(0).to_numpy()}
    a_day = 20 * 2 * 8 * 0.5 + 2 * sum(BUSY)
    assert found == {
        ("stations", "kept"): (10, 0),
        ("stations", "duplicate"): (1, 0),
        ("counts", "kept"): (640 + 160, 28 * a_day + 16),
        ("counts", "outside_zones"): (20, 2),
        # May has only zeros, so the window ends before it.
        ("counts", "outside_window"): (90, 0),
        ("counts", "unknown_day_type"): (1, 77),
        ("counts", "unknown_station"): (1, 60),
        ("counts", "negative_count"): (1, 0),
        ("counts", "no_count"): (1, 0),
        ("trips", "kept"): (3, 1006.6),
        ("trips", "kept_with_unknown_station"): (1, 30),
        ("trips", "unknown_station"): (1, 11),
        ("trips", "negative_count"): (1, 0),
    }


def test_zones_are_named_after_their_stations_and_hold_the_counts_of_all_sources(city):
    zones = query(city / "warehouse", "from zones").set_index("name")
    assert zones.at["Stop 2", "departures"] == round(28 * (10 + 4) + 2 + 4.6)
    assert zones.at["Stop 2", "arrivals"] == 28 * 10 + 1000
    assert (zones["status"] == "modelled").sum() == len(BUSY)


def test_few_trips_are_withheld_even_if_they_round_to_enough(city):
    pairs = query(city / "warehouse", "from zone_od_flows")
    assert not {"2", "9"} & set(pairs["origin_zone_id"])
    assert "9" not in set(query(city / "warehouse", "from zone_hourly_flows")["zone_id"])


def test_each_direction_has_its_own_days_and_closed_hours_are_among_them(city):
    sql = "select hour_of_week // 24, departure_days, arrival_days, count(*) from week_coverage"
    assert private(city, f"{sql} group by all order by all") == [
        (0, 6, 4, 24),
        *((day, 4, 4, 24) for day in range(1, 7)),
    ]


def test_the_days_hold_what_the_hours_of_the_week_hold(city):
    total = "select round(sum(departures)::double, 6), round(sum(arrivals)::double, 6) from "
    assert private(city, total + "int_monthly_days") == private(city, total + "all_zone_hours")
    typical = "select count(distinct date) from int_monthly_days where is_typical"
    assert private(city, typical) == [(28,)]
