"""What Dagster's UI can launch gives a clean run's result, and redoes only what is stale."""

import shutil
import subprocess
import sys
import time

import dagster as dg
import pytest
from helpers import drop_last_rows, query, run, small_city

from mixfunc_assets.defs import graph
from mixfunc_assets.defs.instance import open_instance
from mixfunc_assets.defs.resources import QUIET
from mixfunc_assets.fingerprints import DBT_PROJECT, PACKAGE
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.folder import Warehouse


def launch(settings, *names, month=None):
    """As the UI's button does. Returns the names of all assets that were built for it."""
    warehouse, began = Warehouse(settings.parent / "warehouse"), time.time()
    definitions = graph.build(load_city(settings), warehouse).definitions
    with open_instance(warehouse) as instance:
        definitions.resolve_implicit_global_asset_job_def().execute_in_process(
            QUIET, instance, month, asset_selection=list(map(dg.AssetKey, names))
        )
        events = instance.get_latest_materialization_events(instance.all_asset_keys())
    return {key.path[0] for key, event in events.items() if event and event.timestamp > began}


def test_any_launch_is_up_to_date_and_builds_no_more_than_it_needs(tmp_path):
    settings, root = small_city(tmp_path), tmp_path / "warehouse"
    database = Database.of(Warehouse(root))

    # One asset, on an empty warehouse.
    assert "zone_functions" not in launch(settings, "zone_hourly_flows")
    assert database.read("zone_hourly_flows")["departures"].sum() == 18_000

    # One month of one model, after another month's file was corrected. Then the two ends alone.
    drop_last_rows(tmp_path / "trips/2024-03.csv", 10)
    launch(settings, "int_monthly_flows", month="2024-05")
    assert database.read("int_monthly_flows").query("is_departure")["trip_ends"].sum() == 17_990
    drop_last_rows(tmp_path / "trips/2024-04.csv", 5)
    launch(settings, "trips_files", "published")
    assert query(root, "from zones")["departures"].sum() == 17_985
    assert query(root, "from zone_hourly_flows")["departures"].sum() == 17_985

    # The same rows under another name, and a name for a function: nothing is learned anew.
    (tmp_path / "trips/2024-05.csv").rename(tmp_path / "trips/may.csv")
    settings.write_text(settings.read_text() + 'naming = { names = { residential = "homes" } }')
    built = launch(settings, "published")
    assert "zone_functions" in built
    assert not {name for name in built if name.endswith(("s_embeddings", "y_embeddings"))}
    assert "homes" in set(query(root, "from zone_functions")["function"])
    assert "trips/may.csv" in set(query(root, "from ingest_counts")["file"])

    (root / "report.html").unlink()
    run(settings)
    assert (root / "report.html").exists()


VERSIONS = """
import sys
from mixfunc_assets.fingerprints import module_fingerprint
print(*(module_fingerprint(f"mixfunc_assets.defs.{name}") for name in sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("edited", "stale"),
    [
        ("report/templates/report.css", {"publishing"}),
        ("features/tcn.py", {"zone_clustering"}),
        ("features/text/words/en/adverts.txt", {"months"}),
    ],
)
def test_an_edit_changes_the_version_of_the_assets_that_use_it(tmp_path, edited, stale):
    groups = ["publishing", "zone_clustering", "months"]
    for folder in (PACKAGE, DBT_PROJECT):
        shutil.copytree(folder, tmp_path / folder.name)

    def versions():
        command = [sys.executable, "-c", VERSIONS, *groups]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    before = versions()
    with (tmp_path / PACKAGE.name / edited).open("a") as file:
        file.write("\n")
    changed = {g for g, old, new in zip(groups, before, versions(), strict=True) if old != new}
    assert stale <= changed
    assert ("zone_clustering" in changed) == (stale != {"publishing"})
