"""The manual's own model and asset, and dbt's commands on the same city."""

import json
import re

import dagster as dg
import duckdb
import pytest
from helpers import mixfunc, query, run, small_city

from mixfunc_assets.defs import graph
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.fingerprints import PACKAGE
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.folder import Warehouse

PAGE = (PACKAGE.parent / "docs/extending.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def city(tmp_path_factory):
    settings = small_city(tmp_path_factory.mktemp("city"), months=("2024-03",))
    settings.write_text(settings.read_text() + re.search(r"```toml\n(.*?)```", PAGE, re.S)[1])
    for name, code in re.findall(r"`(own/\S+)`:\n\n```\w+\n(.*?)```", PAGE, re.S):
        (settings.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (settings.parent / name).write_text(code)
    return settings


def test_own_models_and_assets_are_built_and_published(city):
    # On an empty warehouse, and with an option that leaves every model without rows.
    assert "night_departures" in mixfunc("dbt", city, "build", "--empty").stdout
    warehouse = run(city)
    nights = query(warehouse, "from zone_hourly_flows where hour_of_week % 24 < 5")["departures"]
    found = query(warehouse, "from night_shares join zones using (zone_id)")
    assert (found["share"] * found["departures"]).sum() == pytest.approx(nights.sum())
    assert (
        query(warehouse, "select sum(departures)::int from night_departures").iat[0, 0]
        == nights.sum()
        > 0
    )
    assert found["departures"].sum() == 6000
    comment = "select comment from duckdb_tables() where table_name = 'night_shares'"
    assert query(warehouse, comment).iat[0, 0].startswith("One row per zone")


def test_they_are_in_the_lineage(city):
    assets = graph.build(load_city(city), Warehouse(city.parent / "warehouse")).definitions
    upstream = dg.AssetSelection.assets("night_shares").upstream()
    names = {key.path[0] for key in upstream.resolve(assets.resolve_asset_graph())}
    assert {"night_departures", "int_monthly_flows", "trips_files"} <= names


def test_dbt_documents_the_project_and_reports_failure(city):
    warehouse = run(city)
    mixfunc("dbt", city, "docs", "generate")
    [catalogue] = warehouse.glob("derived/dbt/*/target/catalog.json")
    assert "model.mixfunc.night_departures" in json.loads(catalogue.read_text())["nodes"]
    failed = mixfunc("dbt", city, "show", "--inline", "select no_such_column", check=False)
    assert failed.returncode == 1
    assert "Traceback" not in failed.stderr
    assert "Nothing has changed" in mixfunc("run", city).stdout


def test_a_removed_asset_leaves_the_results_and_a_users_table_of_a_new_name_stays(city):
    warehouse = run(city)
    with duckdb.connect(warehouse / "mixfunc.duckdb") as results:
        results.execute("create table late_shares as select 7 as mine")
    code = city.parent / "own/nights.py"
    code.write_text(code.read_text().replace("night_shares", "late_shares"))
    run(city)
    assert "night_shares" not in set(query(warehouse, "show tables")["name"])
    assert len(query(warehouse, "from late_shares")) == 16
    assert query(warehouse, "from late_shares_yours").iat[0, 0] == 7

    code.write_text(code.read_text().replace("late_shares", "zone_functions"))
    with pytest.raises(MixfuncError, match="has zone_functions already"):
        run(city)
