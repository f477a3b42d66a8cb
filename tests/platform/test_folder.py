"""mixfunc replaces and deletes only what it made, and keeps it as private as it was."""

import ast
import os
import sys
from importlib.metadata import packages_distributions

import dagster as dg
import pytest
from helpers import small_city

from mixfunc_assets import atomic, fingerprints
from mixfunc_assets.defs.instance import open_instance
from mixfunc_assets.demo.city import demo_settings
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.runs import refresh
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.freshness import Freshness
from mixfunc_assets.store.ledger import Ledger


@pytest.fixture(scope="module")
def city(tmp_path_factory):
    return load_city(small_city(tmp_path_factory.mktemp("city"), trips_per_month=10))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def plant(path, text='{"format_version": 1, "shelves": 4}'):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize(
    "name",
    [
        *("derived/read/a", "report.html", "history/2024-03.parquet", "dagster/dagster.yaml"),
        *("versions/a", "mixfunc.duckdb", "warehouse.json", ".lock"),
    ],
)
def test_a_folder_with_foreign_entries_is_refused_untouched(city, tmp_path, name):
    plant(tmp_path / name)
    before = contents(tmp_path)
    for start in (
        lambda: refresh(city, Warehouse.of(city, tmp_path), rebuild=True),
        lambda: open_instance(Warehouse(tmp_path)),
        lambda: demo_settings(tmp_path),
    ):
        with pytest.raises(MixfuncError, match=f"(?s){name.split('/')[0]}.*--warehouse"):
            start()
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["demo.toml", "demo_city/zones.geojson"])
def test_the_demo_takes_no_foreign_files_for_its_own(tmp_path, name):
    plant(tmp_path / name)
    with pytest.raises(MixfuncError, match="did not make"):
        demo_settings(tmp_path)


@pytest.mark.parametrize("name", ["derived", "dagster", "report.html", "mixfunc.duckdb"])
@pytest.mark.parametrize("target", ["mine", "mine/build/a", "nothing"])
def test_a_link_to_foreign_files_is_refused_in_a_warehouse_too(tmp_path, name, target):
    plant(tmp_path / "mine/build/a")
    plant(tmp_path / "warehouse/warehouse.json", '{"format_version": 1}')
    (tmp_path / "warehouse" / name).symlink_to(tmp_path / target)
    with pytest.raises(MixfuncError, match="did not make"):
        Warehouse(tmp_path / "warehouse").create()


def test_derived_may_lie_on_another_disk(tmp_path):
    warehouse = Warehouse(tmp_path / "warehouse")
    plant(tmp_path / "disk/build/abc/build.duckdb")
    plant(warehouse.root / "warehouse.json", '{"format_version": 1}')
    warehouse.derived.symlink_to(tmp_path / "disk")
    warehouse.create()
    warehouse.discard_derived()
    assert warehouse.derived.is_symlink()
    assert not contents(tmp_path / "disk")


def test_other_names_are_no_obstacle(city, tmp_path):
    plant(tmp_path / "queries/mine.sql")
    Warehouse(tmp_path).create()
    assert Warehouse(tmp_path).exists()


def test_a_warehouse_of_the_first_release_is_closed_and_loses_its_previews(tmp_path):
    @dg.asset
    def located_posts():
        preview = dg.MetadataValue.md("|2016-08-01 12:00:07|secret cell|")
        return dg.MaterializeResult(metadata={"preview": preview, "rows": 7})

    warehouse = Warehouse(tmp_path)
    plant(tmp_path / "warehouse.json", '{"format_version": 1}')
    for folder in (warehouse.derived, warehouse.dagster_home):
        folder.mkdir(mode=0o755)
    plant(warehouse.dagster_home / "dagster.yaml", "telemetry: {enabled: false}")
    with dg.DagsterInstance.from_config(str(warehouse.dagster_home)) as instance:
        dg.materialize([located_posts], instance=instance)
    assert any(b"secret cell" in (held or b"") for held in contents(tmp_path).values())

    with open_instance(warehouse) as instance:
        event = instance.get_latest_materialization_event(located_posts.key)
        assert list(event.asset_materialization.metadata) == ["rows"]
        assert instance.all_logs(event.run_id)[-1].dagster_event.is_job_success
    assert not any(b"secret cell" in (held or b"") for held in contents(tmp_path).values())
    assert {f.stat().st_mode & 0o777 for f in (warehouse.derived, warehouse.dagster_home)} == {
        0o700
    }


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o444])
def test_a_replaced_file_keeps_its_mode_and_group(tmp_path, mode):
    plant(path := tmp_path / "report.html")
    group = 4321 if os.getuid() == 0 else os.getgroups()[-1]
    os.chown(path, -1, group)
    os.utime(path, (0, 0))
    path.chmod(mode)
    with atomic.replacing(path) as draft:
        assert draft.parent.stat().st_mode & 0o077 == 0
        draft.write_text("new")
    assert (path.stat().st_mode & 0o777, path.stat().st_gid) == (mode, group)
    assert path.stat().st_mtime > 0
    assert contents(tmp_path) == {path: b"new"}


def test_an_upgraded_reader_is_noticed_and_reads_the_files_again(city, tmp_path, monkeypatch):
    def forget():
        fingerprints.code_fingerprint.cache_clear()
        fingerprints._version.cache_clear()

    ledger, before = (
        Ledger(city, Warehouse(tmp_path), "zones"),
        Freshness(city, Warehouse(tmp_path)).state,
    )
    assert [ledger.update()[1] for _ in range(2)] == [["zones.geojson"], []]
    plant(tmp_path / "pyogrio-99.0.dist-info/METADATA", "Name: pyogrio\nVersion: 99.0\n")
    try:
        with monkeypatch.context() as patch:
            patch.syspath_prepend(tmp_path)
            forget()
            assert Freshness(city, Warehouse(tmp_path)).state != before
            assert ledger.update()[1] == ["zones.geojson"]
    finally:
        forget()


def test_every_library_that_reads_or_tokenises_is_watched():
    imported = set()
    for folder in ("reading", "sources", "features/text"):
        for path in (fingerprints.PACKAGE / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    imported.add(
                        (getattr(node, "module", None) or node.names[0].name).split(".")[0]
                    )
    providers = packages_distributions()
    used = {
        providers[name][0].lower().replace("_", "-")
        for name in imported - set(sys.stdlib_module_names) - {"mixfunc_assets"}
    }
    assert used <= set(fingerprints.READING_LIBRARIES)
