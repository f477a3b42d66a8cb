import tomllib

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import shapely
from helpers import read

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.onboarding import command
from mixfunc_assets.onboarding.checking import check_city, read_zones
from mixfunc_assets.reading import counting
from mixfunc_assets.reading.rows import read_rows
from mixfunc_assets.settings.loading import validated
from mixfunc_assets.sources import KINDS, Trips, Zones, load_city, station_places, zone_outlines
from mixfunc_assets.sources.counts import Counts

TYPICAL = {"day_type": "day", "hour": "hour", "zone": "zone", "departures": "n"}
STATIONS = pd.DataFrame(
    {"station_id": [701, 702, 703], "name": ["Mill", "Quay", "Park"]}
    | {"lon": [13.4012, 13.4112, 13.4512], "lat": 52.5034}
)


@pytest.mark.parametrize(
    ("written", "hours"),
    [
        (["5", "05:45", "25:00:00", "5.0", "30", "noon", ""], [5, 5, 25, 5, None, None, None]),
        (["12 AM", "5:30 p.m.", "5-6 PM", "11-12 PM"], [0, 17, 17, 11]),
        (["0515-0530", "23:00-00:00", "07:00-10:00"], [5, 23, None]),
        ([15, 515, 2330], [0, 5, 23]),
    ],
)
def test_hours_are_read_as_timetables_write_them(written, hours):
    assert counting.hours(pa.array(written)).to_pylist() == hours


@pytest.mark.parametrize(
    ("written", "decimal_comma", "counts"),
    [
        (["856", "1,234", "<5"], False, [856, 1234, None]),
        (["856", "1.234"], False, [856, 1.234]),
        (["856", "1.234"], True, [856, 1234]),
        (["856", "1,5"], True, [856, 1.5]),
    ],
)
def test_thousands_are_told_from_fractions(written, decimal_comma, counts):
    assert counting.counts(pa.array(written), decimal_comma).to_pylist() == counts


def test_a_typical_day_stands_for_its_days_in_its_own_month(tmp_path):
    rows = "Oct 2019,Thu,8\n201911,thu,8\n2019-11,thu,25\n2019-11,fair,8"
    (path := tmp_path / "a.csv").write_text(
        "month,day,hour,zone,n\n" + rows.replace("\n", ",a,1\n") + ",a,1"
    )
    source = Counts(files="a", columns=TYPICAL | {"month": "month"}, day_types={"thu": ["thu"]})
    found, _ = read(path, source)
    assert found["days"].fillna(-1).tolist() == [5, 4, 5, -1]
    assert found["time"].dt.strftime("%m %H").tolist() == ["10 08", "11 08", "11 01", "11 08"]


def test_a_date_and_an_hour_past_24_give_the_next_morning(tmp_path):
    (path := tmp_path / "a.csv").write_text("date,hour,zone,n\n2019-10-31,26,a,1")
    columns = {"time": "date", "hour": "hour", "zone": "zone", "arrivals": "n"}
    found, _ = read(path, Counts(files="a", columns=columns))
    assert found["time"].tolist() == [pd.Timestamp("2019-11-01 02:00")]


def test_a_day_under_two_types_is_refused():
    keys = {"month": "2019-10", "day_types": {"all": ["mon", "fri"], "friday": ["Friday"]}}
    with pytest.raises(MixfuncError, match="would count twice"):
        validated(Counts, {"files": "a", "columns": TYPICAL} | keys)


def test_a_station_has_one_place_in_any_order_or_none_if_its_rows_lie_far_apart():
    rows = pd.DataFrame({"id": list("aaabb"), "lon": [1, 1.001, 1.002, 2, 2.1], "lat": 50.0})
    for order in (rows, rows[::-1]):
        kept = station_places.kept(station_places.judge_rows(order))
        assert kept[["id", "lon"]].to_numpy().tolist() == [["a", 1.001]]


def test_catchments_end_halfway_or_at_the_radius_and_one_spot_has_one():
    twin = STATIONS[:1].assign(station_id=700, name=None)
    stations = pd.concat([twin, STATIONS]).rename(columns={"station_id": "id"})
    zones = zone_outlines.merge(station_places.catchments(stations, 800, None), 500)
    assert zones["name"].tolist() == ["Mill", "Quay", "Park"]
    assert shapely.from_wkb(zones["geometry"][0]).bounds[2] == pytest.approx(13.4062, abs=1e-4)
    assert zones["area_km2"][2] == pytest.approx(np.pi * 0.8**2, rel=0.01)


def drafted(folder, option, rows):
    STATIONS.to_csv(folder / "stations.csv", index=False)
    rows.to_csv(folder / "rows.csv", index=False)
    files = ["--stations", folder / "stations.csv", option, folder / "rows.csv"]
    arguments = [folder / "city.toml", *files, "--grid", "stations", "--timezone", "Europe/Berlin"]
    with pytest.raises(SystemExit, match="0"):
        command.init(list(map(str, arguments)), KINDS)
    return tomllib.loads((folder / "city.toml").read_text())


def findings(folder):
    return [f for verdict in check_city(load_city(folder / "city.toml")) for f in verdict.findings]


def every(**columns):
    return pd.MultiIndex.from_product(columns.values(), names=columns).to_frame(index=False)


def test_init_drafts_typical_days_and_check_names_a_type_that_is_missing(tmp_path):
    rows = every(month=["2019-10"], day=["Mon-Fri", "Sunday"], hour=range(5, 24), stop=[701, 702])
    [counts] = drafted(tmp_path, "--counts", rows.assign(entries=rows.index))["counts"]
    assert counts["day_types"] == {
        "Mon-Fri": ["mon", "tue", "wed", "thu", "fri"],
        "Sunday": ["sun"],
    }
    assert counts["columns"] == {"departures": "entries", "station": "stop", "day_type": "day"} | {
        name: name for name in ("month", "hour")
    }
    assert not findings(tmp_path)
    rows.assign(entries=1).replace("Sunday", "Fair").to_csv(tmp_path / "rows.csv", index=False)
    assert 'lacks "Fair"' in findings(tmp_path)[0].message


def test_init_finds_the_count_and_stations_of_trips_without_a_destination(tmp_path):
    rows = every(time=pd.date_range("2019-10-01", periods=30, freq="h"), from_station=[701, 703])
    [trips] = drafted(tmp_path, "--trips", rows.assign(trips=rows.index))["trips"]
    columns = {"start_time": "time", "origin_station": "from_station", "count": "trips"}
    assert trips["columns"] == columns


@pytest.mark.parametrize(("step", "shift", "cause"), [(4, 0, "4 hours apart"), (1, -9, "UTC")])
def test_check_stops_on_counts_of_several_hours_or_on_another_clock(tmp_path, step, shift, cause):
    times = pd.date_range("2019-10-02", periods=400, freq=f"{step}h")
    rows = every(time=times, station=[701, 702, 703])
    rows["exits"] = np.where(rows["time"].dt.hour < 6, 1, 100)
    drafted(tmp_path, "--counts", rows.assign(time=rows["time"] + pd.Timedelta(hours=shift)))
    settings = tmp_path / "city.toml"
    settings.write_text(settings.read_text().replace("Europe/Berlin", "Asia/Tokyo"))
    assert any(found.is_fatal and cause in found.message for found in findings(tmp_path))


def test_trips_without_a_destination_have_no_arrivals(tmp_path):
    (path := tmp_path / "a.csv").write_text("time,x,y\n2019-10-01 08:00,13.405,52.505")
    source = Trips(files="a", columns={"start_time": "time", "origin_lon": "x", "origin_lat": "y"})
    city = read_zones(Zones(bbox=(13.4, 52.5, 13.41, 52.51), grid="square"), tmp_path)
    [trip] = Trips.locate(next(read_rows(path, source, "UTC")).table, city).to_pylist()
    assert trip["origin_zone_number"] is not None
    assert trip["destination_zone_number"] is None
