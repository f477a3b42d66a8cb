"""After any history of deliveries, the aggregates are those of a run from scratch."""

import gzip
import random
import shutil
import time

import dagster as dg
import pandas as pd
import pytest
from helpers import drop_last_rows, query, run, small_city

from mixfunc_assets import months
from mixfunc_assets.defs import graph
from mixfunc_assets.defs.instance import open_instance
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.report.summary import summarise
from mixfunc_assets.runs import refresh
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.folder import Warehouse

MARTS = [
    "all_zone_hours",
    "all_cell_hours",
    "all_od_flows",
    "zone_od_flows",
    "zone_trip_distances",
    "all_cell_verbs",
    "cell_verb_frequencies",
    "zone_evidence",
    "fitted_evidence",
    "post_sample",
    "place_activities",
    "ingest_counts",
]


def aggregate(settings, root):
    """Materialise the marts alone. Returns them, and the metadata of each asset that ran."""
    warehouse = Warehouse(root)
    refresher = graph.build(load_city(settings), warehouse)
    with open_instance(warehouse) as instance:
        began = time.time()
        refresher.bring_up_to_date(instance, dg.AssetSelection.assets(*MARTS))
        events = instance.get_latest_materialization_events(instance.all_asset_keys())
    metadata = {
        key.path[0]: {k: v.value for k, v in event.asset_materialization.metadata.items()}
        for key, event in events.items()
        if event and event.timestamp > began
    }
    return {mart: Database.of(warehouse).read(mart) for mart in MARTS}, metadata


def correct(path, rng):
    rows = pd.read_csv(path)
    rows.sample(frac=0.7, random_state=rng.randrange(99)).to_csv(path, index=False)


def rename(path, rng):
    path.rename(path.with_name(f"renamed-{rng.randrange(10**6)}.csv"))


def deliver_again(path, rng):
    path.with_name(f"again-{rng.randrange(10**6)}.csv").write_bytes(path.read_bytes())


def remove(path, rng):
    if len(list(path.parent.iterdir())) > 1:
        path.unlink()


def deliver_late_rows_of_many_months(path, rng):
    rows = pd.read_csv(path).sample(50, random_state=rng.randrange(99))
    shift = pd.to_timedelta([rng.randrange(-70, 70) for _ in range(50)], "D")
    for column in rows.filter(like="time"):
        rows[column] = pd.to_datetime(rows[column]) + shift
    rows.to_csv(path.with_name(f"late-{rng.randrange(10**6)}.csv"), index=False)


@pytest.mark.parametrize("seed", [0])
def test_any_sequence_of_deliveries_gives_the_aggregates_of_a_run_from_scratch(tmp_path, seed):
    rng = random.Random(seed)
    settings = small_city(tmp_path, sources=("trips", "posts"), trips_per_month=1000)
    events = [correct, rename, deliver_again, remove, deliver_late_rows_of_many_months] * 3
    rng.shuffle(events)
    for start in range(0, len(events), 5):
        aggregate(settings, tmp_path / "kept")
        for event in events[start : start + 5]:
            event(rng.choice(sorted((tmp_path / rng.choice(["trips", "posts"])).iterdir())), rng)
    kept, fresh = (aggregate(settings, tmp_path / name)[0] for name in ("kept", "fresh"))
    for mart in MARTS:
        pd.testing.assert_frame_equal(kept[mart], fresh[mart], obj=mart, check_exact=True)


def test_a_new_month_is_applied_and_a_new_year_is_fitted(tmp_path):
    every = months.between("2023-01", "2024-12")
    options = {"sources": ("trips", "posts"), "trips_per_month": 1000, "posts_per_month": 300}
    settings = small_city(tmp_path, "window_months = 12", months=every, **options)
    text = settings.read_text().replace('"2024-03"', '"2023-01"', 1)
    settings.write_text(text.replace('"2025-02"', '"2024-12"', 1))
    city, held = load_city(settings), {}
    warehouse = Warehouse.of(city)
    for path in tmp_path.glob("*/2024-*.csv"):
        held[path] = path.rename(path.with_suffix(".part"))

    def deliver(*new):
        for path in (path for path in held if path.stem in new):
            held[path].rename(path)
        steps = []
        refresh(city, warehouse, steps.append)
        homes = "from zone_function_trips where month = '2023-05' order by all"
        return set(steps), query(warehouse.root, homes), dict(summarise(warehouse))["Fitted"]

    learning = {"dynamics_embeddings", "semantics_embeddings", "zone_memberships", "zone_fits"}
    learning |= {"matched_seeds", "all_verb_memberships"}
    steps, first, _ = deliver()
    assert learning <= steps
    steps, applied, said = deliver("2024-01")
    assert not learning & steps
    pd.testing.assert_frame_equal(applied, first, check_exact=True)
    assert "2023-01 to 2023-12" in said and "restated" not in said
    history = query(warehouse.root, "from zone_function_history where as_of_month = '2024-01'")
    now = query(warehouse.root, "from zone_functions")
    pd.testing.assert_frame_equal(history[now.columns].merge(now), now)
    # A month that was applied, and then corrected.
    ends = "select sum(trip_ends) from zone_function_trips where month = '2024-01'"
    before = query(warehouse.root, ends).iat[0, 0]
    drop_last_rows(tmp_path / "trips/2024-01.csv", 100)
    assert not learning & deliver()[0]
    assert query(warehouse.root, ends).iat[0, 0] == pytest.approx(before - 200)
    corrected = query(warehouse.root, "from zone_function_history where as_of_month = '2024-01'")
    assert not corrected.equals(history)
    steps, restated, said = deliver(*every[13:])
    assert learning <= steps and not restated.equals(first)
    assert "2024-01 to 2024-12" in said and "restated" in said


def test_only_what_changed_is_redone(tmp_path):
    settings = small_city(tmp_path, sources=("trips", "posts"), trips_per_month=1000)
    settings.write_text(settings.read_text().replace("trips/*.csv", "trips/*"))
    root = tmp_path / "warehouse"
    aggregate(settings, root)

    # A row twice is two trips. A file twice, however it is packed, is one file.
    april, may = tmp_path / "trips/2024-04.csv", tmp_path / "trips/2024-05.csv"
    april.write_text(april.read_text() + april.read_text().splitlines()[5] + "\n")
    (tmp_path / "trips/may.csv.gz").write_bytes(gzip.compress(may.read_bytes()))
    (tmp_path / "posts/2024-03.csv").rename(tmp_path / "posts/march.csv")
    marts, did = aggregate(settings, root)
    assert marts["zone_evidence"]["departures"].sum() == 3001
    assert (did["trips_files"]["files_read"], did["posts_files"]["files_read"]) == (2, 0)
    assert [
        did[name]["months_rebuilt"]
        for name in ("located_trips", "int_monthly_flows", "located_posts")
    ] == [1, 1, 0]
    assert "zone_shapes" not in did

    (tmp_path / "seeds.txt").write_text("moods: tired happy")
    settings.write_text(settings.read_text() + 'words = { seed_verbs = "seeds.txt" }')
    marts, did = aggregate(settings, root)
    assert "happy" in set(marts["all_cell_verbs"]["verb"])
    assert "posts_files" not in did
    assert did["int_monthly_flows"]["months_rebuilt"] == 0

    shutil.rmtree(tmp_path / "trips")
    with pytest.raises(MixfuncError, match="disk is mounted"):
        run(settings, root)
