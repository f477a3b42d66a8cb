"""The real cities' settings, unchanged. Their scores are in benchmarks/zones.py."""

import geopandas as gpd
import pandas as pd
import pytest
import shapely
from helpers import query, run, shares


def count(warehouse, source, condition="true"):
    sql = (
        f"select sum(row_count)::int as n from ingest_counts where source = '{source}' "
        f"and {condition}"
    )
    return query(warehouse, sql)["n"][0]


def posts_at(warehouse, lon, lat):
    cells = query(warehouse, "from cells")
    return cells["posts"][
        shapely.intersects_xy(shapely.from_wkb(cells["geometry"]), lon, lat)
    ].sum()


def floor_shares(warehouse, sample_data):
    """Of the busy zones, by PLUTO's code. The product has no hand in them."""
    zones = query(warehouse, "from zones where departures + arrivals >= 1200").set_index("zone_id")
    outlines = gpd.GeoSeries.from_wkb(zones["geometry"], crs=4326).to_frame("geometry")
    lots = pd.read_csv(sample_data / "new_york/land_use/pluto_lots.csv.gz")
    points = gpd.points_from_xy(lots["longitude"], lots["latitude"], crs=4326)
    lots = gpd.GeoDataFrame(lots, geometry=points).sjoin(outlines)
    floors = lots.pivot_table("bldgarea", "zone_id", "landuse", "sum", fill_value=0)
    return floors.div(floors.sum(axis=1), axis=0)


def test_manhattan_follows_floor_area_that_it_was_not_given(sample_data, tmp_path):
    warehouse = run(sample_data / "new_york/manhattan_map.toml", tmp_path)
    assert (count(warehouse, "trips"), count(warehouse, "posts")) == (732_332, 51_307)
    found, floors = shares(warehouse), floor_shares(warehouse, sample_data)
    assert len(floors) == 122
    for function, codes, least in (
        ("residential", [1, 2, 3, 4], 0.82),
        ("commercial", [5], 0.86),
        ("public", [8], 0.7),
        ("outdoor", [9], 0.7),
    ):
        assert found[function].corr(floors[codes].sum(axis=1)) > least
    landmarks = pd.read_csv(sample_data / "landmarks.csv", dtype={"zone_id": str})
    for row in landmarks[landmarks["settings"].str.startswith("new_york")].itertuples():
        assert row.at_least <= found.at[row.zone_id, row.function] <= row.at_most, row.place
    # Two points beside City Hall stand for "New York" in 1,689 tweets.
    assert count(warehouse, "posts", "outcome = 'default_point'") > 1000
    assert posts_at(warehouse, -74.006, 40.714) < 300
    for table, count_ in (("zone_od_flows", "trips"), ("cell_verb_frequencies", "frequency")):
        assert query(warehouse, f"from {table}")[count_].min() == 5
    assert str(sample_data) not in (warehouse / "report.html").read_text()


def test_beijing(sample_data, tmp_path):
    warehouse = run(sample_data / "beijing/beijing.toml", tmp_path)
    assert count(warehouse, "posts") == 33_493
    assert count(warehouse, "posts", "outcome = 'duplicate'") > 8000
    # Beijing North station is as busy as a default point, but its posts are about it.
    assert posts_at(warehouse, 116.346869, 39.943517) > 150
    assert shares(warehouse, "cell_functions", "cell_id").sum(axis=1).to_numpy() == pytest.approx(1)
    # A hundred posts per subdistrict do not carry a map of zones.
    assert "Chance alone" in dict(query(warehouse, "from left_out").to_numpy())["zone_functions"]


def test_manhattans_map_and_its_pandemic(sample_data, tmp_path):
    warehouse = run(sample_data / "new_york/pandemic.toml", tmp_path)
    place = shares(warehouse)
    central_park, times_square, east_village, upper_east_side = "43", "230", "79", "236"
    assert place.at[central_park, "outdoor"] > 0.6
    assert (
        place.at[times_square, "residential"] < 0.2 < 0.6 < place.at[upper_east_side, "residential"]
    )
    per_day = query(warehouse, "from zone_period_functions").pivot_table(
        "trip_ends_per_day", "function", "period", "sum", margins=True
    )
    kept = per_day["pandemic"] / per_day["before"]
    assert kept["All"] == pytest.approx(0.143, abs=0.001)
    assert kept["recreational"] < 0.7 * kept["residential"]
    changes = query(warehouse, "from zone_period_changes").set_index(["zone_id", "function"])
    nightlife = changes.loc[east_village, "recreational"]
    assert nightlife["is_significant"]
    assert nightlife["share_change"] < -0.05
