import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import pytest
import shapely

from mixfunc_assets.demo.plan import Plan
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.reading.grid import Grid
from mixfunc_assets.reading.locator import OUTSIDE, Locator
from mixfunc_assets.sources import layers
from mixfunc_assets.sources import zone_outlines as zones
from mixfunc_assets.sources.land_use import LandUse


def geography(*shapes, ids=None):
    rows = pd.DataFrame({"id": ids, "name": None, "geometry": shapely.to_wkb(shapes)})
    return Geography(zones.merge(zones.judge_rows(rows, has_ids=bool(ids)), 500), 500)


def test_locator_agrees_with_sjoin():
    plan = Plan.draw(30)
    outlines = plan.grid.unproject(plan.outlines)
    speck = shapely.centroid(outlines[5]).buffer(1e-6)
    shapes = np.array([speck, outlines[0].buffer(0.002), *outlines[1:]])
    shapes[9] = shapes[9].difference(shapely.centroid(shapes[9]).buffer(0.001))
    west, south, east, north = shapely.total_bounds(shapes)
    scattered = np.random.default_rng(0).uniform(
        (west - 0.01, south - 0.01), (east + 0.01, north + 0.01), (100_000, 2)
    )
    lon, lat = np.vstack([scattered, shapely.get_coordinates(shapes), [[0, 0]]]).T

    joined = gpd.sjoin(
        gpd.GeoDataFrame(geometry=shapely.points(lon, lat)),
        gpd.GeoDataFrame(geometry=shapes),
        "left",
    )
    expected = joined.groupby(level=0)["index_right"].min().fillna(OUTSIDE)
    assert (Locator(shapes).locate(lon, lat) == expected).all()
    assert Locator(shapes).locate(np.array([np.nan]), np.array([np.nan])) == OUTSIDE


def test_a_prefecture_gets_cells_of_the_true_size():
    prefecture = np.array([shapely.box(115.4, 39.4, 117.4, 40.8)])
    cells = Grid.around(prefecture, 500).cells_touching(prefecture)
    assert len(cells) > 100_000
    for wkb in cells["geometry"].iloc[[0, 50_000, -1]]:
        area, perimeter = pyproj.Geod(ellps="WGS84").geometry_area_perimeter(shapely.from_wkb(wkb))
        assert (abs(area), perimeter) == pytest.approx((250_000, 2000), rel=1e-3)


def test_too_many_cells_are_refused():
    continent = np.array([shapely.box(0, 30, 30, 60)])
    with pytest.raises(MixfuncError, match="cell_metres"):
        Grid.around(continent, 500).cells_touching(continent)


def test_polygons_with_one_id_are_one_zone():
    boxes = [shapely.box(x, 50, x + 0.01, 50.01) for x in (10, 10.02, 10.04)]
    found = geography(*boxes, ids=["7", "8", "7"])
    assert found.zones["zone_id"].tolist() == ["7", "8"]
    assert found.zones["area_km2"][0] == pytest.approx(2 * found.zones["area_km2"][1])


def test_overlapping_land_use_covers_its_ground_once():
    found = geography(shapely.box(10, 50, 10.04, 50.01))
    shapes = [
        shapely.box(x0, 50, x1, 50.01) for x0, x1 in ((9, 10.03), (10.01, 10.02), (10.03, 10.04))
    ]
    rows = pd.DataFrame(
        {
            "class": ["4", "Flats", "5"],
            "weight": np.nan,
            "source_number": 0,
            "geometry": shapely.to_wkb(shapes),
        }
    )
    source = LandUse(
        files="x", columns={"class": "c"}, classes={"homes": [4.0, "flats"], "shops": ["05"]}
    )
    judged = layers.judge_rows(rows, [source], found)
    weights = layers.weights(judged, found, found.grid.cells_touching(found.shapes))
    for _, own in weights.groupby("unit"):
        totals = own.groupby("function")["weight"].sum()
        assert totals["homes"] / totals["shops"] == pytest.approx(
            3, rel=0.2 if own["unit"].iloc[0] == "cell" else 1e-3
        )
