"""Landing, tokenising and image encoding on a real Dask scheduler with two workers."""

import subprocess
import sys
import threading
import time
from operator import methodcaller

import numpy as np
import osmium
import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_task_stream
from helpers import small_city

from mixfunc_assets.demo.images import draw_view
from mixfunc_assets.features.text.word_lists import WordLists
from mixfunc_assets.settings import Compute
from mixfunc_assets.sources import load_city, locating
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.image_store import ImageStore
from mixfunc_assets.store.ledger import Ledger

METRO = """
[city]
name = "Synthetic"
timezone = "UTC"
first_month = "2024-03"

[zones]
grid = "stations"

[stations]
files = "stations.csv"
columns = { id = "id", lon = "lon", lat = "lat" }

[[counts]]
files = "counts.csv"
columns = { time = "time", station = "id", departures = "in" }

[[map_features]]
files = "map.osm.pbf"
"""


@pytest.fixture(scope="module")
def cluster():
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as scheduler,
        Client(scheduler) as client,
    ):
        options = ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
        command = [sys.executable, "-m", "dask", "worker", scheduler.scheduler_address, *options]
        workers = {name: subprocess.Popen([*command, f"--name={name}"]) for name in "ab"}
        try:
            client.wait_for_workers(2, timeout=120)
            yield client, workers
        finally:
            for worker in workers.values():
                worker.kill()


def work(city, root, images, before_images=lambda: None):
    ledger = Ledger(city, Warehouse(root), "posts")
    landed = ledger.parts(ledger.update()[0])
    tokenised = locating.tokenise(landed, WordLists.load("en"), root, city.compute)
    before_images()
    store = ImageStore(Warehouse(root), city.model.imagery, city.compute)
    listed = pd.DataFrame({"path": images, "image_key": store.keys(images)})
    features = store.resnet.of(store.resnet.encode(listed))
    return pd.concat(pd.read_parquet(part.path) for part in tokenised), features


def test_workers_read_counts_stations_and_the_clipped_map_as_one_machine_does(tmp_path, cluster):
    client, _ = cluster
    (tmp_path / "city.toml").write_text(METRO)
    (tmp_path / "stations.csv").write_text("id,lon,lat\na,10.0,50.0\nb,10.01,50.0\n")
    (tmp_path / "counts.csv").write_text("time,id,in\n2024-03-04 08:00,a,7\n2024-04-01 09:00,b,2\n")
    with osmium.SimpleWriter(tmp_path / "map.osm.pbf") as writer:
        for node, lon in ((1, 10.0), (2, 12.0)):
            shop = osmium.osm.mutable.Node(id=node, location=(lon, 50.0), tags={"shop": "books"})
            writer.add_node(shop)

    def landed(city, root):
        for kind in ("stations", "counts", "map_features"):
            ledger = Ledger(city, Warehouse(root), kind)
            clip = methodcaller("clipped_to", (9.9, 49.9, 10.1, 50.1))
            files, _ = ledger.update(adapt=clip if kind == "map_features" else None)
            yield pd.concat(pd.read_parquet(part.path) for part in ledger.parts(files))

    city = load_city(tmp_path / "city.toml")
    remote = city.model_copy(update={"compute": Compute(scheduler=client.scheduler.address)})
    with get_task_stream(client) as tasks:
        found = list(landed(remote, tmp_path / "remote"))
    assert len(tasks.data) == 3
    assert list(map(len, found)) == [2, 2, 1]
    for theirs, ours in zip(found, landed(city, tmp_path / "local"), strict=True):
        pd.testing.assert_frame_equal(theirs, ours)


def test_a_cluster_gives_the_same_results_although_a_worker_is_killed(tmp_path, cluster):
    client, workers = cluster
    city = load_city(small_city(tmp_path, sources=("posts",)))
    images = pd.Series([str(tmp_path / f"{number}.jpg") for number in range(6)])
    for seed, path in enumerate(images):
        draw_view(np.full(5, 0.2), np.random.default_rng(seed)).save(path)
    killed = []

    def kill_the_worker_that_encodes():
        for _ in range(3000):
            if busy := [address for address, tasks in client.processing().items() if tasks]:
                killed.append(client.scheduler_info()["workers"][busy[0]]["name"])
                return workers[killed[0]].kill()
            time.sleep(0.02)
        return None

    remote = city.model_copy(update={"compute": Compute(scheduler=client.scheduler.address)})
    killer = threading.Thread(target=kill_the_worker_that_encodes)
    posts, features = work(remote, tmp_path / "remote", images, killer.start)
    killer.join()
    local_posts, local_features = work(city, tmp_path / "local", images)
    assert killed
    pd.testing.assert_frame_equal(posts, local_posts)
    assert np.array_equal(features, local_features)
