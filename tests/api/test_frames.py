"""Frames as notebooks hold them, up to the rows that the pipeline reads."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from helpers import read

from mixfunc_assets import MixfuncError, Source
from mixfunc_assets.api.running import as_files
from mixfunc_assets.api.worker import kept_frames
from mixfunc_assets.api.worker.settling import settle
from mixfunc_assets.api.worker.wording import for_python
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.freshness import observe

BERLIN = "Europe/Berlin"
ABOUT = {"city": {"timezone": BERLIN}}
IDS = ["mitte", "nord", "ost"]


@pytest.fixture
def zones():
    boxes = [shapely.box(13.3 + n / 10, 52.4, 13.4 + n / 10, 52.5) for n in range(3)]
    return gpd.GeoDataFrame({"zone_id": IDS}, geometry=boxes, crs=4326)


@pytest.fixture
def trips():
    rng = np.random.default_rng(0)
    places = {
        f"{end}_{axis}": rng.uniform(*span, 60)
        for end in ("pickup", "dropoff")
        for axis, span in (("lon", (13.3, 13.6)), ("lat", (52.4, 52.5)))
    }
    times = pd.date_range("2024-03-04 08:10", periods=60, freq="67min")
    return pd.DataFrame({"pickup_time": times, **places})


@pytest.fixture
def city_of(tmp_path):
    return lambda **sources: settle(list(as_files(sources, tmp_path)), ABOUT)


def rows_of(source):
    return read(Path(source.files), source, BERLIN)[0]


def points(trips, end):
    return gpd.GeoSeries.from_xy(trips[f"{end}_lon"], trips[f"{end}_lat"], crs=4326)


def in_utc(trips):
    return trips["pickup_time"].dt.tz_localize(BERLIN).dt.tz_convert("UTC")


TRIPS = {
    "plain": lambda t: t,
    "zoned times": lambda t: t.assign(pickup_time=in_utc(t)),
    "zoned and naive objects": lambda t: t.assign(
        pickup_time=pd.Series([*in_utc(t)[:30], *t["pickup_time"][30:]], dtype=object)
    ),
    "times in the index": lambda t: t.set_index("pickup_time").rename_axis(None),
    "an index that is also a column": lambda t: t.set_index("pickup_time", drop=False),
    "a repeating index": lambda t: t.set_axis([7, 3] * 30),
    "categories": lambda t: t.astype("category"),
    "periods": lambda t: t.assign(pickup_time=t["pickup_time"].dt.to_period("min")),
    "nullable": lambda t: t.convert_dtypes().assign(seats=pd.array([1, None] * 30)),
    "arrow": lambda t: t.convert_dtypes(dtype_backend="pyarrow"),
    "odd objects": lambda t: t.assign(
        a=[1, "x", None] * 20, b=[{}] * 60, c=pd.cut(t["pickup_lon"], 3), d=[[1], 2] * 30
    ),
    "two levels of names": lambda t: t.set_axis(
        pd.MultiIndex.from_tuples(tuple(name.split("_")) for name in t), axis=1
    ),
    "numbers for names": lambda t: Source(
        t.set_axis(range(5), axis=1),
        columns={"origin_lon": 1, "origin_lat": 2, "destination_lon": 3, "destination_lat": 4},
    ),
    "points in two systems": lambda t: gpd.GeoDataFrame(
        {
            "pickup_time": t["pickup_time"],
            "dropoff": points(t, "dropoff").to_crs(3857),
            "pickup": points(t, "pickup").to_crs(25833),
        },
        geometry="pickup",
    ),
    "lines": lambda t: gpd.GeoDataFrame(
        t[["pickup_time"]],
        geometry=points(t, "pickup").shortest_line(points(t, "dropoff")).to_crs(25833),
    ),
}


@pytest.mark.parametrize("habit", TRIPS)
def test_trips_are_the_same_however_a_frame_holds_them(habit, city_of, zones, trips):
    given = TRIPS[habit](trips.copy())
    frame = given.data if isinstance(given, Source) else given
    before = frame.copy(deep=True)
    rows = rows_of(city_of(zones=zones, trips=given).trips[0])
    assert rows["start_time"].tolist() == trips["pickup_time"].tolist()
    ends = ["origin_lon", "origin_lat", "destination_lon", "destination_lat"]
    np.testing.assert_allclose(rows[ends], trips.iloc[:, 1:], atol=1e-9, rtol=0)
    pd.testing.assert_frame_equal(frame, before)


ZONES = {
    "ids in the index": lambda z: z.set_index("zone_id"),
    "ids in a nameless index": lambda z: z.set_index("zone_id").rename_axis(None),
    "a series": lambda z: z.set_index("zone_id").geometry,
    "projected and renamed": lambda z: z.to_crs(25833).rename_geometry("outline"),
    "with centres": lambda z: z.rename_geometry("outline").assign(
        geometry=z.representative_point()
    ),
    "told its system": lambda z: Source(
        z.to_crs(25833).set_crs(None, allow_override=True), crs=25833
    ),
}


@pytest.mark.parametrize("habit", ZONES)
def test_zones_are_the_same_however_a_frame_holds_them(habit, city_of, zones, trips):
    rows = rows_of(city_of(zones=ZONES[habit](zones), trips=trips).zones)
    assert rows["id"].tolist() == IDS
    np.testing.assert_allclose(shapely.bounds(shapely.from_wkb(rows["geometry"])), zones.bounds)


def test_an_open_question_names_the_columns_and_its_answer_works(city_of, zones, trips):
    trips["pickup_time_2"] = trips["pickup_time"] - pd.Timedelta(days=40)
    with pytest.raises(MixfuncError, match=r"pickup_time_2(?s:.*)Source\(trips, columns=.*start_t"):
        city_of(zones=zones, trips=trips)
    city = city_of(zones=zones, trips=Source(trips, columns={"start_time": "pickup_time_2"}))
    assert city.city.first_month == "2024-01"
    with pytest.raises(MixfuncError, match=r'no column "pikup_time".*Did you mean "pickup_time"'):
        city_of(zones=zones, trips=Source(trips, columns={"start_time": "pikup_time"}))


def test_day_and_month_are_not_guessed(city_of, zones, trips):
    written = trips.assign(pickup_time=trips["pickup_time"].dt.strftime("%d/%m/%Y %H:%M"))[:10]
    with pytest.raises(MixfuncError, match=r'"pickup_time"(?s:.*)trips, time_format='):
        city_of(zones=zones, trips=written)
    city = city_of(zones=zones, trips=Source(written, time_format="%d/%m/%Y %H:%M"))
    assert city.city.first_month == "2024-03"


def test_a_missing_system_and_unknown_classes_are_asked_for(city_of, zones, trips):
    with pytest.raises(MixfuncError, match=r"Source\(zones, crs="):
        city_of(zones=zones.set_crs(None, allow_override=True), trips=trips)
    lots = zones[["geometry"]].assign(landuse=[11, 12, 50])
    with pytest.raises(MixfuncError, match=r'"landuse".*"50"(?s:.*)Source\(land_use, classes='):
        city_of(zones=zones, trips=trips, land_use=lots)
    answered = Source(lots, classes={"residential": np.array([11, 12])})
    city = city_of(zones=zones, trips=trips, land_use=answered)
    assert city.land_use[0].classes == {"residential": [11, 12]}


def test_a_frame_of_many_years_starts_at_its_first_month(city_of, zones, trips):
    years = [
        trips.assign(pickup_time=trips["pickup_time"] - pd.DateOffset(months=n)) for n in range(72)
    ]
    assert city_of(zones=zones, trips=pd.concat([trips, *years])).city.first_month == "2018-04"


def test_counts_by_station_and_catchments_come_from_frames(city_of, trips):
    stations = gpd.GeoDataFrame(geometry=points(trips, "pickup")).rename_axis("station_id")
    counts = pd.DataFrame({"stop": range(60), "at": np.arange(60) % 24, "entries": 9.5})
    roles = {"time": None, "station": "stop", "hour": "at", "departures": "entries"}
    city = city_of(
        zones=Source(grid="stations"),
        stations=stations,
        counts=Source(counts, columns=roles, month="2019-10"),
    )
    assert (city.zones.grid, city.city.first_month) == ("stations", "2019-10")
    assert rows_of(city.stations)["id"].tolist() == [str(n) for n in range(60)]
    assert rows_of(city.counts[0])["departures"].sum() == 570


def test_images_of_a_frame_are_found_from_the_working_folder(city_of, zones, trips):
    posts = trips.iloc[:, :3].assign(text=[f"eating lunch number {n}" for n in range(60)])
    images = trips.iloc[:, 1:3].assign(file=[Path(f"views/{n}.jpg") for n in range(60)])
    city = city_of(zones=zones, posts=posts, street_images=images)
    assert rows_of(city.street_images[0])["path"][0] == str(Path.cwd() / "views/0.jpg")


def test_only_changed_frames_are_replaced_in_a_warehouse(tmp_path, zones, trips):
    warehouse = Warehouse(tmp_path / "out")

    def versions(trips, **sections):
        given = list(as_files({"zones": zones, "trips": trips}, tmp_path))
        with kept_frames.city(given, ABOUT | sections, warehouse) as city:
            return observe(city)

    first = versions(trips)
    assert versions(trips.copy(), privacy={"min_count": 9}) == first
    second = versions(trips[1:])
    assert second["zones"] == first["zones"] and second["trips"] != first["trips"]
    assert (
        len(list(warehouse.root.rglob("*.parquet")))
        == len(list(warehouse.derived.glob("*/*.parquet")))
        == 2
    )
    assert not warehouse.derived.stat().st_mode & 0o077


def test_a_message_of_the_pipeline_speaks_of_arguments(tmp_path, trips):
    given = list(as_files({"trips": [trips]}, tmp_path))
    message = for_python("trips-0-12ab.parquet: it is off.\nSet crs under [trips].", given)
    assert message == "trips[0]: it is off.\nSet crs in trips=mixfunc.Source(...)."
