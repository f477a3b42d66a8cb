"""The real cities' settings, unchanged. Manhattan's scores are in benchmarks/manhattan.py."""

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


def test_manhattan(sample_data, tmp_path):
    warehouse = run(sample_data / "new_york/manhattan.toml", tmp_path)
    assert (count(warehouse, "trips"), count(warehouse, "posts")) == (732_332, 51_307)
    assert len(shares(warehouse)) >= 130
    assert {"residential", "commercial", "recreational"} <= set(shares(warehouse))
    held_out = query(warehouse, "from validation_land_use where function = land_use").set_index(
        "function"
    )
    assert (held_out.loc[["residential", "commercial"], "pearson_r"] > 0.75).all()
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
