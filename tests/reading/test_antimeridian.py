"""A synthetic city of 4 by 4 square kilometres that the 180th meridian runs through."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import shapely
from helpers import read

from mixfunc_assets.onboarding.checking import read_zones
from mixfunc_assets.reading import antimeridian
from mixfunc_assets.reading.grid import Grid
from mixfunc_assets.sources import layers
from mixfunc_assets.sources.land_use import LandUse
from mixfunc_assets.sources.trips import Trips
from mixfunc_assets.sources.zones import Zones

LOCAL = "+proj=laea +lat_0=-16.8 +lon_0=179.996 +ellps=WGS84"
X, Y = np.mgrid[-2000:2000:1000, -2000:2000:1000].reshape(2, -1)
SQUARES = gpd.GeoSeries(shapely.box(X, Y, X + 1000, Y + 1000), crs=LOCAL)
CENTRES = SQUARES.centroid.to_crs(4326)


def write_squares(folder, form):
    shapes = SQUARES.to_crs(4326).to_crs(3460 if form == "projected" else 4326)
    if form in ("to_360", "cut"):
        shapes = shapes.transform(lambda points: np.c_[points[:, 0] % 360, points[:, 1]])
    if form == "cut":
        east = shapes.clip_by_rect(180, -90, 181, 0).translate(-360)
        shapes = shapes.clip_by_rect(179, -90, 180, 0).union(east)
    gpd.GeoDataFrame({"use": ["home"] * 16}, geometry=shapes).to_file(folder / "squares.gpkg")
    return "squares.gpkg"


def assert_on_the_map(shapes):
    assert shapely.is_valid(shapes).all()
    assert np.abs(shapely.bounds(shapes)).max() <= 180
    assert shapely.area(shapes).max() < 1e-3


@pytest.mark.parametrize("form", ["projected", "to_360", "jumping", "cut"])
def test_zones_keep_their_size_and_their_points(tmp_path, form):
    city = read_zones(Zones(files=write_squares(tmp_path, form)), tmp_path)
    assert city.zones["area_km2"].tolist() == pytest.approx([1] * 16, rel=1e-3)
    assert_on_the_map(city.shapes)
    located = city.locate_points(pa.table({"lon": CENTRES.x, "lat": CENTRES.y})).to_pandas()
    assert located["zone_number"].tolist() == list(range(16))
    assert located["x_metres"].tolist() == pytest.approx(city.zones["x_metres"].tolist(), abs=1)

    drawn = Grid.around(city.shapes, 1).project(city.shapes)
    assert set(shapely.get_num_geometries(drawn)) == {1}
    assert np.ptp(shapely.get_coordinates(drawn), axis=0) == pytest.approx(4000, rel=0.01)


def test_cells_land_use_and_trips_follow(tmp_path):
    name = write_squares(tmp_path, "projected")
    city = read_zones(Zones(files=name), tmp_path)
    cells = city.grid.cells_touching(city.shapes)
    assert 64 <= len(cells) <= 100
    assert_on_the_map(shapely.from_wkb(cells["geometry"]))

    source = LandUse(files=name, columns={"class": "use"}, classes={"residential": ["home"]})
    rows = read(tmp_path / name, source)[0].assign(source_number=0)
    weights = layers.weights(layers.judge_rows(rows, [source], city), city, cells)
    assert weights.groupby("unit")["weight"].sum().tolist() == pytest.approx([16e6] * 2, rel=1e-3)

    ends = {"a": CENTRES.x[0], "b": CENTRES.y[0], "c": CENTRES.x[12] % 360, "d": CENTRES.y[12]}
    pd.DataFrame([{"time": "2023-05-02 13:00", **ends}]).to_csv(tmp_path / "t.csv", index=False)
    roles = ["start_time", "origin_lon", "origin_lat", "destination_lon", "destination_lat"]
    columns = dict(zip(roles, ["time", *ends], strict=True))
    trips, _ = read(tmp_path / "t.csv", Trips(files="t.csv", columns=columns))
    [trip] = Trips.locate(pa.Table.from_pandas(trips), city).to_pylist()
    assert (trip["origin_zone_number"], trip["destination_zone_number"]) == (0, 12)
    assert trip["destination_cell_number"] in set(cells["cell_number"])
    assert trip["distance_km"] == pytest.approx(3, rel=1e-3)


@pytest.mark.parametrize("grid", ["square", "h3"])
@pytest.mark.parametrize("east", [None, -179.98, 180.02])
def test_a_grid_covers_both_sides_exactly_once(tmp_path, grid, east):
    if east is None:
        area, km2 = {"files": write_squares(tmp_path, "projected")}, 16
    else:
        area, km2 = {"bbox": (179.97, -16.82, east, -16.78)}, 5.330 * 4.427
    city = read_zones(Zones(grid=grid, **area), tmp_path)
    assert city.zones["area_km2"].sum() == pytest.approx(km2, rel=1e-3)
    assert city.zones["area_km2"].max() < 1.01
    assert_on_the_map(city.shapes)
    assert (city.locator.locate(CENTRES.x.to_numpy(), CENTRES.y.to_numpy()) >= 0).all()


def test_a_box_with_east_and_west_swapped_is_refused():
    with pytest.raises(ValueError, match="west, south, east, north"):
        Zones(bbox=(-73.9, 40.7, -74.0, 40.8), grid="h3")


def test_shapes_elsewhere_are_left_alone():
    shapes = np.array([shapely.box(-180, -90, 180, 90), shapely.box(-0.2, 51, 0.1, 52), None])
    assert antimeridian.cut(antimeridian.joined(shapes)).tolist() == shapes.tolist()
