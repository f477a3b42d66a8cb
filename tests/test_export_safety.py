"""What `export` and `init` must not write over."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import geopandas as gpd
import pytest
import shapely

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.export import geopackages
from mixfunc_assets.export.protection import refuse_as_settings, refuse_targets
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.folder import Warehouse

SETTINGS = """
[city]
name = "Ely"
timezone = "UTC"
first_month = "2024-03"

[zones]
files = "zones.shp"

[[posts]]
files = ["unmounted/*.csv", "posts/*.csv", "more", "*/deep/**/*.parquet"]
columns = { time = "t", text = "x" }

[[street_images]]
files = ["index.csv"]
columns = { path = "file", lon = "lon", lat = "lat" }

[[street_images]]
files = "photos"

[model.words]
stop_words = "words.csv"
"""


@pytest.fixture
def refuse(tmp_path):
    files = ("zones.shp", "zones.dbf", "posts/a.csv", "more/a.csv", "words.csv", "views/a.png")
    for name in (*files, "photos/a.jpg", "earlier.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "index.csv").write_text("file,lon,lat\nviews/a.png,0.26,52.4\n")
    (tmp_path / "ely.toml").write_text(SETTINGS)
    for link, to in {"linked": "posts", "dbf.csv": "zones.dbf", "toml.csv": "ely.toml"}.items():
        (tmp_path / link).symlink_to(to)
    os.link(tmp_path / "posts/a.csv", tmp_path / "hard.csv")
    city = load_city(tmp_path / "ely.toml")
    Warehouse.of(city).create()
    return lambda name: refuse_targets(city, Warehouse.of(city), [tmp_path / name])


@pytest.mark.parametrize(
    ("fault", "names"),
    [
        ("sources", "posts/a.csv linked/a.csv more/../posts/a.csv hard.csv dbf.csv words.csv"),
        ("sources", "index.csv views/a.png"),
        ("settings", "toml.csv"),
        ("own files", "warehouse/history/2024-03.parquet warehouse/derived/a.csv"),
        ("next run", "posts/new.csv linked/new.csv unmounted/new.csv more/sub/map.pdf"),
        ("next run", "photos/sub/map.png new/deep/a/b.parquet"),
    ],
)
def test_no_input_and_no_file_of_the_warehouse_is_a_target(refuse, fault, names):
    for name in names.split():
        with pytest.raises(MixfuncError, match=fault):
            refuse(name)


def test_other_names_are_free(refuse):
    for name in (
        "earlier.csv",
        "posts/a.gpkg",
        "posts/out/a.csv",
        "warehouse/a.csv",
        "views/b.png",
    ):
        assert refuse(name) is None


def test_settings_replace_only_settings(refuse, tmp_path):
    (tmp_path / "pyproject.toml").write_text("[project]")
    (tmp_path / "link.toml").symlink_to("index.csv")
    for name in ("index.csv", "pyproject.toml", "link.toml", "warehouse/report.html", "posts"):
        with pytest.raises(MixfuncError, match="not a city's settings"):
            refuse_as_settings(tmp_path / name)
    (tmp_path / "ely.toml").write_text(SETTINGS + "broken =")
    assert refuse_as_settings(tmp_path / "ely.toml") is None


def layer(**columns):
    return gpd.GeoDataFrame(columns, geometry=[shapely.box(0, 0, 1, 1)], crs=4326)


def results(function="work", **more):
    shares = {function + suffix: [0.5] for suffix in ("", "_low", "_high")}
    return {"zones": layer(zone_id=["1"], posts=[3], status=["modelled"], **shares, **more)}


EDITOR = """
import sqlite3, sys
package = sqlite3.connect(sys.argv[1], isolation_level=None)
package.executescript("pragma journal_mode = wal; create table notes as select 'latest'")
print(flush=True)
input()
"""


def test_an_open_geopackage_is_refused_and_a_crashed_editors_edits_stay(tmp_path):
    out = tmp_path / "map.gpkg"
    layer(note=["mine"]).to_file(out, layer="parks")
    geopackages.write(results(), out)
    out.chmod(0o600)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", EDITOR, out], **pipes) as editor:
        editor.stdout.readline()
        with pytest.raises(MixfuncError, match="open in another program"):
            geopackages.write(results("leisure"), out)
        editor.kill()
    assert (tmp_path / "map.gpkg-wal").stat().st_size

    geopackages.write(results("leisure"), out)
    with closing(sqlite3.connect(out)) as package:
        assert package.execute("pragma integrity_check").fetchall() == [("ok",)]
        assert package.execute("select * from notes").fetchall() == [("latest",)]
    assert gpd.read_file(out, layer="parks")["note"].tolist() == ["mine"]
    assert {"leisure", "work"} & set(gpd.read_file(out, layer="zones")) == {"leisure"}
    assert out.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("own", [layer(zone_id=["R1"]), results(remark=["mine"])["zones"]])
def test_a_users_own_layer_or_column_under_our_name_is_not_replaced(tmp_path, own):
    own.to_file(out := tmp_path / "map.gpkg", layer="Zones")
    with pytest.raises(MixfuncError, match="Rename that layer"):
        geopackages.write(results(), out)
    assert list(gpd.read_file(out)) == list(own)


def test_a_file_that_is_no_geopackage_is_not_replaced(tmp_path):
    (out := tmp_path / "map.gpkg").write_text("something else")
    with pytest.raises(MixfuncError, match="cannot be updated"):
        geopackages.write(results(), out)
    assert out.read_text() == "something else"
