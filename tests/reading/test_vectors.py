"""A layer gives the same shapes and ids in whatever format and wrapping it was saved."""

import gzip
import json
import sqlite3
import struct
from contextlib import closing

import geopandas as gpd
import numpy as np
import pyogrio.raw
import pytest
import shapely
from helpers import read
from packing import seven_zipped, tarred, zipped

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.files import find_files
from mixfunc_assets.reading.formats import Request, sample_batch, tables_in
from mixfunc_assets.sources.zones import Zones

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::UserWarning")
IDS, NAMES = ["7", "3", "11"], ["东湖街道", "望京街道", "建国门外街道"]
BOXES = shapely.box(116 + np.arange(3) / 10, 39.9, 116.1 + np.arange(3) / 10, 40)
LAYER = gpd.GeoDataFrame({"code": IDS, "title": NAMES}, geometry=BOXES, crs=4326)
ZONES = Zones(files="x", columns={"id": "code", "name": "title"})
DRIVERS = {
    "shp": ("ESRI Shapefile", {}),
    "gpkg": ("GPKG", {}),
    "sqlite": ("SQLite", {}),
    "fgb": ("FlatGeobuf", {"SPATIAL_INDEX": "NO"}),
    "gdb": ("OpenFileGDB", {}),
    "tab": ("MapInfo File", {"encoding": "utf-8"}),
    "mif": ("MapInfo File", {"encoding": "utf-8"}),
    "gml": ("GML", {}),
    "kml": ("LIBKML", {}),
    "kmz": ("LIBKML", {}),
    "geojson": ("GeoJSON", {}),
    "geojsons": ("GeoJSONSeq", {}),
    "json": ("JSONFG", {}),
    "jml": ("JML", {}),
    "gmt": ("OGR_GMT", {}),
}
PACKINGS = {"zip": zipped, "7z": seven_zipped, "tgz": lambda files: gzip.compress(tarred(files))}


def assert_same(path, source=ZONES):
    rows, rejected = read(path, source)
    assert (rows["id"].tolist(), rows["name"].tolist(), rejected) == (IDS, NAMES, {})
    assert shapely.hausdorff_distance(shapely.from_wkb(rows["geometry"]), BOXES).max() < 1e-5


@pytest.mark.parametrize("suffix", DRIVERS)
def test_a_format_is_read_as_a_file_from_its_folder_and_from_archives(tmp_path, suffix):
    driver, options = DRIVERS[suffix]
    (folder := tmp_path / "download").mkdir()
    LAYER.to_file(folder / f"zones.{suffix}", driver=driver, **options)
    (folder / "README.txt").write_text("Zones")
    files = {str(p.relative_to(tmp_path)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    [path] = find_files(Zones(files="download"), tmp_path).values()
    assert path.name == f"zones.{suffix}"
    assert_same(path)
    assert sum(path.is_file() for path in folder.rglob("*")) == len(files)
    for name, pack in PACKINGS.items():
        (tmp_path / name).write_bytes(pack(files))
        [table] = tables_in(tmp_path / name)
        assert_same(tmp_path / name)
        assert_same(tmp_path / name, ZONES.model_copy(update=table.keys))


@pytest.mark.parametrize("count", [300, 3000])
@pytest.mark.parametrize("part", ["shp", "dbf", "gml", "gpkg", "map", "mid", "geojson", "gdbtable"])
def test_a_layer_that_was_cut_short_is_refused_rather_than_read_in_part(tmp_path, part, count):
    suffix = {"dbf": "shp", "map": "tab", "mid": "mif", "gdbtable": "gdb"}.get(part, part)
    LAYER.iloc[[0] * count].to_file(tmp_path / f"a.{suffix}", driver=DRIVERS[suffix][0])
    cut = max(tmp_path.rglob(f"*.{part}"), key=lambda path: path.stat().st_size)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size * 2 // 3])
    with pytest.raises(MixfuncError, match="cannot be read"):
        read(tmp_path / f"a.{suffix}", ZONES)


@pytest.mark.parametrize("driver", ["GeoJSON", "JSONFG"])
def test_json_may_begin_with_a_byte_order_mark(tmp_path, driver):
    LAYER.to_file(path := tmp_path / "a.json", driver=driver)
    path.write_text(path.read_text("utf-8"), "utf-8-sig")
    assert_same(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_topojson_is_in_degrees_unless_it_cannot_be(tmp_path, encoding):
    def save(scale):
        parts = [
            {"type": "Polygon", "arcs": [[at]], "properties": {"code": IDS[at], "title": NAMES[at]}}
            for at in range(3)
        ]
        arcs = [(shapely.get_coordinates(box) * scale).tolist() for box in BOXES]
        objects = {"zones": {"type": "GeometryCollection", "geometries": parts}}
        (tmp_path / "a").write_text(
            json.dumps({"type": "Topology", "objects": objects, "arcs": arcs}), encoding
        )
        return tmp_path / "a"

    assert_same(save(1))
    with pytest.raises(MixfuncError, match="Set crs"):
        read(save(2), ZONES)


@pytest.mark.parametrize(
    "spell",
    [
        shapely.to_wkt,
        shapely.to_geojson,
        lambda shape: shape.wkb_hex,
        lambda shape: "\\x" + shape.wkb_hex.lower(),
        lambda shape: shapely.to_wkb(shapely.set_srid(shape, 4326), True, include_srid=True),
        lambda shape: f"SRID=4326;{shape.wkt}",
    ],
)
def test_a_table_may_hold_its_geometry_as_any_text(tmp_path, spell):
    LAYER[["code", "title"]].assign(geom=[*map(spell, BOXES)]).to_csv(tmp_path / "a.csv")
    assert_same(tmp_path / "a.csv", Zones(files="x", columns=ZONES.columns | {"geometry": "geom"}))


@pytest.mark.parametrize(
    "spell",
    [
        lambda shape: shapely.to_wkb(shapely.set_srid(shape, 32650), True, include_srid=True),
        lambda shape: f"SRID=32650;{shape.wkt}",
    ],
)
def test_a_geometry_from_postgis_names_its_own_crs(tmp_path, spell):
    shapes = [*map(spell, LAYER.geometry.to_crs(32650))]
    LAYER[["code", "title"]].assign(geom=shapes).to_csv(tmp_path / "a.csv")
    assert_same(tmp_path / "a.csv", Zones(files="x", columns=ZONES.columns | {"geometry": "geom"}))


def test_geoparquet_may_hold_lists_of_coordinates(tmp_path):
    LAYER.to_crs(32650).to_parquet(tmp_path / "a.parquet", geometry_encoding="geoarrow")
    assert_same(tmp_path / "a.parquet")


def test_geojson_loses_no_feature_whose_type_is_misspelt(tmp_path):
    (tmp_path / "a.json").write_text(LAYER.to_json().replace('"Feature"', '"feature"', 1))
    assert_same(tmp_path / "a.json")


@pytest.mark.parametrize("suffix", ["gml", "kml"])
@pytest.mark.parametrize(
    ("before", "declared", "saved"),
    [
        ("", "GB2312", "gbk"),
        ("", "UTF-16", "utf-16"),
        ("", "UTF-16", "utf-8"),
        ("\n ", "UTF-8", "utf-8-sig"),
    ],
)
def test_xml_is_read_in_the_encoding_that_it_was_saved_in(
    tmp_path, suffix, before, declared, saved
):
    LAYER.to_file(path := tmp_path / f"a.{suffix}", driver=DRIVERS[suffix][0])
    body = path.read_text("utf-8").partition("?>")[2]
    path.write_text(f'{before}<?xml version="1.0" encoding="{declared}"?>{body}', saved)
    assert_same(path)


def test_codes_in_gml_are_not_taken_for_numbers(tmp_path):
    LAYER.assign(code=["1.1", "1.10", "2.01"]).to_file(tmp_path / "a.gml")
    assert read(tmp_path / "a.gml", ZONES)[0]["id"].tolist() == ["1.1", "1.10", "2.01"]


def placemark(at):
    """As ArcGIS writes it."""
    cells = f'<tr><td>code</td><td>{IDS[at]}</td></tr>\n<tr bgcolor="#D4E4F3">\n<td>title</td>'
    table = f"<table><tr><td><table>{cells}<td>{NAMES[at]}</td></tr></table></td></tr></table>"
    ring = " ".join(f"{x},{y},0" for x, y in BOXES[at].exterior.coords)
    return (
        f"<Placemark><description><![CDATA[{table}]]></description><Polygon><outerBoundaryIs>"
        f"<LinearRing><coordinates>{ring}</coordinates></LinearRing></outerBoundaryIs></Polygon>"
        "</Placemark>"
    )


def kml(*folders):
    body = "".join(f"<Folder><name>{at}</name>{own}</Folder>" for at, own in enumerate(folders))
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>'


def test_a_kmz_from_arcgis_has_the_columns_of_its_descriptions(tmp_path):
    files = {"doc.kml": kml("".join(map(placemark, range(3)))), "F1.xsl": "<?xml?>", "a.png": "a"}
    (tmp_path / "a.kmz").write_bytes(zipped(files))
    assert_same(tmp_path / "a.kmz")


def test_the_folders_of_kml_are_one_layer_on_request_or_when_they_are_many(tmp_path):
    (path := tmp_path / "a.kml").write_text(kml(*map(placemark, range(3))), "utf-8")
    with pytest.raises(MixfuncError, match=r'layers: 0, 1, 2.* or all with "\*"'):
        read(path, ZONES)
    assert read(path, ZONES.model_copy(update={"layer": "1"}))[0]["id"].tolist() == ["3"]
    assert_same(path, ZONES.model_copy(update={"layer": "*"}))
    path.write_text(kml(*[placemark(0)] * 31), "utf-8")
    assert len(read(path, ZONES)[0]) == 31


def test_a_geodatabase_may_be_renamed_or_zipped_by_powershell(tmp_path):
    LAYER.to_file(tmp_path / "a.gdb", driver="OpenFileGDB")
    assert_same(folder := (tmp_path / "a.gdb").rename(tmp_path / "zones"))
    files = {f"a.gdb\\{part.name}": part.read_bytes() for part in folder.iterdir()}
    (tmp_path / "a.zip").write_bytes(zipped(files))
    assert_same(tmp_path / "a.zip")


def test_feature_ids_are_offered_unless_they_only_count_the_rows(tmp_path):
    def offered(path):
        return sample_batch(path, Request(ZONES, every_column=True)).table.column_names

    LAYER.astype({"code": int}).to_file(tmp_path / "own.gpkg", FID="code")
    assert offered(tmp_path / "own.gpkg") == ["title", "code", "geometry"]
    rows, _ = read(tmp_path / "own.gpkg", ZONES)
    assert dict(zip(rows["id"], rows["name"], strict=True)) == dict(zip(IDS, NAMES, strict=True))
    (tmp_path / "own.json").write_text(
        json.dumps(LAYER.__geo_interface__)
        .replace('"id": "0"', '"id": 7')
        .replace('"id": "1"', '"id": 3')
        .replace('"id": "2"', '"id": 11')
    )
    assert_same(tmp_path / "own.json", Zones(files="x", columns={"id": "id", "name": "title"}))
    LAYER.to_file(tmp_path / "none.geojson")
    with pytest.raises(MixfuncError, match='no column "id"'):
        read(tmp_path / "none.geojson", Zones(files="x", columns={"id": "id"}))
    for name, ids in (("a.gpkg", ["1", "2", "3"]), ("a.shp", ["0", "1", "2"])):
        LAYER.to_file(tmp_path / name)
        assert offered(tmp_path / name) == ["code", "title", "geometry"]
        rows, _ = read(tmp_path / name, Zones(files="x", columns={"id": "FID"}))
        assert rows["id"].tolist() == ids


def test_a_circle_becomes_a_polygon_of_its_area(tmp_path):
    LAYER[:1].to_file(path := tmp_path / "a.gpkg", SPATIAL_INDEX="NO")
    circle = struct.pack("<BIIBII6d", 1, 10, 1, 1, 8, 3, 10, 50, 12, 50, 10, 50)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("update a set geom = ?", [b"GP\0\1" + struct.pack("<i", 4326) + circle])
    shape = shapely.from_wkb(read(path, ZONES)[0]["geometry"][0])
    assert shape.area == pytest.approx(np.pi, rel=0.01)


@pytest.mark.parametrize("code_page", [0, 87])
@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_shapefile_without_its_cpg_keeps_its_names(tmp_path, encoding, code_page):
    LAYER.rename(columns={"title": "名称"}).to_file(tmp_path / "a.shp", encoding=encoding)
    (tmp_path / "a.cpg").unlink()
    table = bytearray((tmp_path / "a.dbf").read_bytes())
    table[29] = code_page
    (tmp_path / "a.dbf").write_bytes(table)
    assert_same(tmp_path / "a.shp", Zones(files="x", columns={"id": "code", "name": "名称"}))


def test_the_layer_that_has_the_columns_is_read_and_two_are_asked_about(tmp_path):
    path = tmp_path / "city.gpkg"
    LAYER.to_file(path, layer="zones")
    LAYER[["code", "geometry"]].to_file(path, layer="parks")
    pyogrio.write_dataframe(LAYER[["code"]], path, layer="notes")
    assert {table.layer for table in tables_in(path)} == {"zones", "parks", "notes"}
    assert_same(path)
    with pytest.raises(MixfuncError, match="Choose one with layer"):
        read(path, Zones(files="x", columns={"id": "code"}))
