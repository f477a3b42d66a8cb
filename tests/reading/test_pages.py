"""A layer that a server gave in pages is read whole, or refused."""

import json
from unittest import mock

import pytest
from helpers import mixfunc, small_city

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.onboarding.checking import read_zones
from mixfunc_assets.reading.files import source_files
from mixfunc_assets.sources.zones import Zones

MORE = {"exceededTransferLimit": True}
ZONES = Zones(files="*.json", columns={"id": "code"})


def ring(at):
    west, east = 10 + at / 100, 10 + (at + 1) / 100
    return [[west, 50], [west, 50.01], [east, 50.01], [east, 50], [west, 50]]


def esri(numbers):
    rows = [{"attributes": {"code": f"z{at}"}, "geometry": {"rings": [ring(at)]}} for at in numbers]
    about = {"geometryType": "esriGeometryPolygon", "spatialReference": {"wkid": 4326}}
    fields = [{"name": "code", "type": "esriFieldTypeString"}]
    return about | {"fields": fields, "features": rows}


def geojson(numbers):
    shapes = {f"z{at}": {"type": "Polygon", "coordinates": [ring(at)]} for at in numbers}
    rows = [
        {"type": "Feature", "properties": {"code": code}, "geometry": shape}
        for code, shape in shapes.items()
    ]
    return {"type": "FeatureCollection", "features": rows}


@pytest.mark.parametrize("last", [[4], []], ids=["short", "empty"])
@pytest.mark.parametrize(
    ("page", "marked"),
    [
        (esri, lambda own: own | MORE),
        (esri, lambda own: MORE | own),
        (geojson, lambda own: own | {"properties": MORE}),
    ],
)
def test_pages_are_read_only_with_their_last(tmp_path, page, marked, last):
    for name, numbers in {"1.json": [0, 1], "2.json": [2, 3]}.items():
        (tmp_path / name).write_text(json.dumps(marked(page(numbers)), indent=1), "utf-8-sig")
        with pytest.raises(MixfuncError, match=r"1\.json: the ArcGIS server gave only a part"):
            read_zones(ZONES, tmp_path)
    (tmp_path / "3.json").write_text(json.dumps(page(last) | {"exceededTransferLimit": False}))
    assert len(read_zones(ZONES, tmp_path).zones) == 4 + len(last)


def test_pages_in_one_file_need_their_last_too(tmp_path):
    pages = [geojson([0, 1]) | MORE, geojson([2, 3]) | MORE, geojson([4])]
    (tmp_path / "a.json").write_text(json.dumps(pages))
    assert len(source_files(ZONES, tmp_path)) == 1
    (tmp_path / "a.json").write_text(json.dumps(pages[:2]))
    with pytest.raises(MixfuncError, match="only a part"):
        source_files(ZONES, tmp_path)


@pytest.mark.parametrize("command", ["check", "run"])
def test_a_command_stops_at_zones_that_were_cut_off(tmp_path, command):
    settings = small_city(tmp_path)
    [zones] = tmp_path.rglob("zones.geojson")
    zones.write_text(json.dumps(json.loads(zones.read_text()) | MORE))
    done = mixfunc(command, settings, check=False)
    assert done.returncode == 1
    assert "exceededTransferLimit" in done.stderr


def test_a_file_that_cannot_be_opened_is_still_listed(tmp_path):
    """Whoever only reads results need not be allowed to read the sources."""
    (tmp_path / "a.json").write_text(json.dumps(geojson([0])))
    # Permissions would not stop root.
    with mock.patch("pathlib.Path.open", side_effect=PermissionError):
        assert len(source_files(ZONES, tmp_path)) == 1
