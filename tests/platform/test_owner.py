"""A warehouse knows its city."""

import shutil

import duckdb
import pytest
import shapely

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.sources import load_city
from mixfunc_assets.store import owner
from mixfunc_assets.store.folder import Warehouse


def write(path, name="Ely", west=0.0, east=1.0, trips="trips.csv"):
    path.parent.mkdir(exist_ok=True)
    (path.parent / "zones.csv").write_text(f'id,wkt\n1,"{shapely.box(west, 0, east, 1)}"\n')
    path.write_text(
        f'city = {{ name = "{name}", timezone = "UTC", first_month = "2024-03" }}\n'
        'zones = { files = "zones.csv", columns = { geometry = "wkt" } }\n'
        f'posts = [{{ files = "{trips}", columns = {{ time = "t", text = "x" }} }}]\n'
    )
    return path


def claim(settings, root=None):
    city = load_city(settings)
    owner.claim(city, Warehouse.of(city, root))
    return Warehouse.of(city, root).facts()["city"]["name"]


@pytest.fixture(params=["with a record", "of the first release"])
def ely(tmp_path, request):
    """The settings of a city that has published."""
    settings = write(tmp_path / "city/ely.toml")
    claim(settings)
    root = settings.with_name("warehouse")
    with duckdb.connect(root / "mixfunc.duckdb") as published:
        published.execute(
            "create table about as select 'settings' as key, ? as value",
            [load_city(settings).model_dump_json()],
        )
        published.execute(
            "create table zones as select '1' as zone_id, ? as geometry",
            [shapely.box(0, 0, 1, 1).wkb],
        )
    if request.param == "of the first release":
        (root / "warehouse.json").write_text('{"format_version": 1}')
    return settings


@pytest.mark.parametrize("other", [{"name": "Ely by night"}, {"trips": "other.csv"}])
def test_a_second_settings_file_for_the_same_ground_is_refused(ely, other):
    record = ely.with_name("warehouse") / "warehouse.json"
    before = record.read_text()
    with pytest.raises(MixfuncError, match=r"(?s)another city.*ely\.toml.*--warehouse"):
        claim(write(ely.with_name("other.toml"), **other))
    assert record.read_text() == before
    assert claim(ely) == "Ely"


@pytest.mark.parametrize("name", ["Ely", "Wells"])
def test_settings_rewritten_for_other_ground_are_refused(ely, name):
    with pytest.raises(MixfuncError, match="another city"):
        claim(write(ely, name, west=5, east=6))


def test_a_larger_city_does_not_inherit_from_one_whose_settings_are_gone(ely):
    ely.unlink()
    with pytest.raises(MixfuncError, match="another city"):
        claim(write(ely.with_name("fens.toml"), "Fens", east=4))


def test_a_warehouse_that_was_moved_still_knows_its_city(ely, tmp_path):
    root = shutil.move(ely.with_name("warehouse"), tmp_path / "elsewhere")
    with pytest.raises(MixfuncError, match="another city"):
        claim(write(ely.with_name("other.toml"), "Ely by night"), root)
    assert claim(ely, root) == "Ely"


def test_a_city_can_be_renamed_moved_copied_and_have_its_zones_corrected(ely, tmp_path):
    settings = write(ely.rename(ely.with_name("isle.toml")), "Isle of Ely")
    assert claim(settings) == "Isle of Ely"
    assert claim(write(settings, "Isle of Ely", west=0.2, east=3)) == "Isle of Ely"
    shutil.copytree(settings.parent, tmp_path / "copy")
    assert claim(tmp_path / "copy/isle.toml") == "Isle of Ely"
    moved = settings.parent.rename(tmp_path / "moved")
    (moved / "zones.csv").unlink()
    assert claim(moved / "isle.toml") == "Isle of Ely"
    assert str(tmp_path) not in (moved / "warehouse/warehouse.json").read_text()


def test_a_warehouse_without_results_is_free(tmp_path):
    claim(write(tmp_path / "ely.toml"))
    assert claim(write(tmp_path / "wells.toml", "Wells")) == "Wells"
