"""Geometry in every format and coordinate system."""

import ast
import shutil

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import pytest
import rasterio
import shapely
from helpers import read
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.onboarding.checking import read_zones
from mixfunc_assets.reading import datums
from mixfunc_assets.sources import traces
from mixfunc_assets.sources.land_use import LandUse
from mixfunc_assets.sources.street_images import StreetImages
from mixfunc_assets.sources.zones import Zones

BOXES = [shapely.box(x, 39.9, x + 0.01, 39.91) for x in (116.4, 116.41)]
ZONES = gpd.GeoDataFrame({"code": [4.0, 5.0], "名称": ["东城", "西城"]}, geometry=BOXES, crs=4326)
COLUMNS = {"id": "code", "name": "名称"}


def metres(lon, lat, other_lon, other_lat):
    return pyproj.Geod(ellps="WGS84").inv(lon, lat, other_lon, other_lat)[2]


def assert_zones(folder, name, **options):
    found = read_zones(Zones(files=name, **{"columns": COLUMNS} | options), folder)
    assert found.zones[["zone_id", "name"]].to_numpy().tolist() == [["4", "东城"], ["5", "西城"]]
    assert (shapely.hausdorff_distance(found.shapes, BOXES) < 1e-6).all()


@pytest.mark.parametrize("name", ["z.shp", "z.gpkg", "z.geojson", "z.fgb", "z.parquet", "z.zip"])
def test_projected_zones_in_every_format(tmp_path, name):
    projected = ZONES.to_crs(32650)
    if name == "z.parquet":
        projected.to_parquet(tmp_path / name)
    elif name == "z.zip":
        (tmp_path / "packed/inner").mkdir(parents=True)
        projected.to_file(tmp_path / "packed/inner/z.shp")
        shutil.make_archive(tmp_path / "z", "zip", tmp_path / "packed")
    else:
        projected.to_file(tmp_path / name, **({"SPATIAL_INDEX": "NO"} if name == "z.fgb" else {}))
    assert_zones(tmp_path, name)


def test_polygons_as_wkt_in_gcj02(tmp_path):
    offset = shapely.transform(BOXES, datums.wgs84_to_gcj02, interleaved=False)
    pd.DataFrame(ZONES[list(COLUMNS.values())]).assign(wkt=offset).to_csv(tmp_path / "z.csv")
    assert_zones(
        tmp_path, "z.csv", columns=COLUMNS | {"geometry": "wkt"}, crs="GCJ-02", encoding="utf-8"
    )


def test_a_shapefile_without_a_crs_names_the_setting(tmp_path):
    ZONES.to_file(tmp_path / "z.shp")
    (tmp_path / "z.prj").unlink()
    with pytest.raises(MixfuncError, match=r"Set crs under \[zones\]"):
        assert_zones(tmp_path, "z.shp")
    assert_zones(tmp_path, "z.shp", crs="EPSG:4326")


@given(st.floats(75, 135), st.floats(18, 53))
def test_gcj02_is_inverted_within_a_centimetre(lon, lat):
    offset = datums.wgs84_to_gcj02(np.array([lon]), np.array([lat]))
    assert metres(*datums.gcj02_to_wgs84(*offset), [lon], [lat])[0] < 0.01


def test_bd09_agrees_with_the_published_pairs(sample_data):
    path = sample_data / "odd_files/xian_baidu_poi_gbk_headerless_bd09.csv"
    rows = pd.read_csv(path, header=None, encoding="gb18030")
    baidu = pd.DataFrame([ast.literal_eval(cell)["location"] for cell in rows[4]])
    converted = datums.bd09_to_wgs84(baidu["lng"].to_numpy(), baidu["lat"].to_numpy())
    assert metres(*converted, rows[1], rows[2]).max() < 1


@pytest.mark.parametrize("grid", ["square", "h3"])
def test_a_grid_covers_its_box_exactly_once(tmp_path, grid):
    box = (116.3, 39.8, 116.4, 39.9)
    shapes = read_zones(Zones(bbox=box, grid=grid), tmp_path).shapes
    assert len(shapes) > 90
    assert shapely.area(shapes).sum() == pytest.approx(shapely.box(*box).area, rel=1e-4)
    with pytest.raises(MixfuncError, match="over the limit"):
        read_zones(Zones(bbox=(100, 20, 120, 40), grid=grid), tmp_path)


def test_land_use_from_a_geotiff(tmp_path):
    profile = {
        "width": 2,
        "height": 2,
        "count": 1,
        "dtype": "uint8",
        "nodata": 0,
        "crs": "EPSG:4326",
    }
    with rasterio.open(
        tmp_path / "use.tif", "w", transform=rasterio.Affine(1, 0, 10, 0, -1, 50), **profile
    ) as raster:
        raster.write(np.uint8([[[1, 0], [2, 2]]]))
    rows, _ = read(tmp_path / "use.tif", LandUse(files="use.tif", classes={"homes": [1]}))
    assert rows["class"].tolist() == ["1", "2", "2"]
    assert shapely.from_wkb(rows["geometry"][0]) == shapely.Point(10.5, 49.5)


def test_street_images_from_exif(tmp_path):
    exif, tags = Image.Exif(), ExifTags.GPS
    exif[ExifTags.IFD.GPSInfo] = {
        tags.GPSLatitudeRef: "N",
        tags.GPSLatitude: (40.0, 45.0, 0.0),
        tags.GPSLongitudeRef: "W",
        tags.GPSLongitude: (73.0, 58.0, 30.0),
        tags.GPSImgDirection: 90.0,
    }
    Image.new("RGB", (8, 8)).save(tmp_path / "a.jpg", exif=exif)
    Image.new("RGB", (8, 8)).save(tmp_path / "b.jpg")
    rows, _ = read(tmp_path, StreetImages(files="."))
    assert rows.loc[0, ["lon", "lat", "heading"]].tolist() == pytest.approx([-73.975, 40.75, 90])
    assert rows["lon"].isna().tolist() == [False, True]


def test_traces_become_trips_across_files_and_months(tmp_path):
    # Seen first in mid-ride; a ride over midnight with a loose contact; a blip; an unfinished ride.
    flags = "1110001111011110001000111"
    times = pd.date_range("2016-08-31 23:55", periods=len(flags), freq="30s")
    fixes = pd.DataFrame(
        {
            "vehicle": "a",
            "time": times,
            "occupied": [f == "1" for f in flags],
            "lon": np.arange(len(flags), dtype=float),
            "lat": 1.0,
        }
    )
    files = [tmp_path / "late.parquet", tmp_path / "early.parquet"]
    fixes[9:].to_parquet(files[0])
    fixes[:10].to_parquet(files[1])
    [trip] = traces.trips_of_month(files, "2016-08", tmp_path).to_pylist()
    assert (trip["start_time"], trip["origin_lon"], trip["destination_lon"]) == (times[6], 6, 15)
    assert not traces.trips_of_month(files, "2016-09", tmp_path).to_pylist()
