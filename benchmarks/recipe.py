"""The usual notebook recipe, as the baseline. Linear stages are timed on a sample and scaled."""

import sys
import time
import types
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import geopandas as gpd
import jieba
import jieba.posseg
import loky
import numpy as np
import pandas as pd
from gensim.models import Word2Vec
from gensim.models.doc2vec import Doc2Vec, TaggedDocument

TAGGED_POSTS, TRAINED_POSTS, TIMED_EPOCHS = 5_000, 40_000, 2


@contextmanager
def timed(seconds: dict[str, float], stage: str, factor: float = 1) -> Iterator[None]:
    began = time.perf_counter()
    yield
    seconds[stage + " (scaled)" * (factor != 1)] = (time.perf_counter() - began) * factor


def join(rows: pd.DataFrame, lon: str, lat: str, zones: gpd.GeoDataFrame) -> pd.Series:
    points = gpd.GeoDataFrame(geometry=gpd.points_from_xy(rows[lon], rows[lat]), crs=4326)
    return gpd.sjoin(points, zones, how="left")["index_right"]


def import_pecanpy() -> Any:
    # pecanpy needs nptyping only for annotations, and nptyping fails on NumPy 2.
    class Annotation:
        def __class_getitem__(cls, _: object) -> type:
            return cls

    stand_in = types.ModuleType("nptyping")
    names = ("Bool", "Float32", "NDArray", "Shape", "UInt32", "UInt64")
    vars(stand_in).update(dict.fromkeys(names, Annotation))
    sys.modules.setdefault("nptyping", stand_in)
    from pecanpy.pecanpy import SparseOTF

    return SparseOTF


def run(folder: Path) -> tuple[dict[str, float], pd.DataFrame]:
    """Seconds by stage, and the zones of the first month's trips. The TCN and FCM are left out."""
    seconds: dict[str, float] = {}
    zones, cores = gpd.read_file(folder / "zones.geojson"), loky.cpu_count()
    trip_files, post_files = (
        sorted(folder.glob(f"{kind}/2016-*.csv")) for kind in ("trips", "posts")
    )

    with timed(seconds, "read and locate trips", len(trip_files)):
        trips = pd.read_csv(trip_files[0], parse_dates=["pickup_time", "dropoff_time"])
        ends = [join(trips, f"{end}_lon", f"{end}_lat", zones) for end in ("pickup", "dropoff")]
    located = pd.concat(
        [end.groupby(level=0).min() for end in ends], axis=1, keys=["origin", "destination"]
    )

    flows = pd.crosstab(located["origin"], located["destination"])
    flows = flows.reindex(index=zones.index, columns=zones.index, fill_value=0).to_numpy(float)
    with timed(seconds, "node2vec"):
        for q in (0.5, 2):
            graph = import_pecanpy().from_mat(flows, list(zones["id"]), p=1, q=q, workers=cores)
            graph.embed(dim=16, num_walks=80, walk_length=80, window_size=5, epochs=1)

    with timed(seconds, "read and locate posts", len(post_files)):
        posts = pd.read_csv(post_files[0], parse_dates=["time"])
        places = join(posts, "lon", "lat", zones).groupby(level=0).min().fillna(0)
    total = len(posts) * len(post_files)
    texts = posts["text"].str.replace(r"http\S+", "", regex=True)[:TRAINED_POSTS]
    jieba.initialize()
    with timed(seconds, "tag posts", total / len(texts[:TAGGED_POSTS])):
        for text in texts[:TAGGED_POSTS]:
            jieba.posseg.lcut(text)
    words = [jieba.lcut(text) for text in texts]
    documents = [
        TaggedDocument(own, [int(place)]) for own, place in zip(words, places, strict=False)
    ]
    models = {
        "doc2vec": (
            Doc2Vec(dm=1, vector_size=32, window=5, negative=5, workers=cores),
            documents,
            40,
        ),
        "word2vec": (Word2Vec(workers=cores), words, 5),
    }
    for stage, (model, corpus, epochs) in models.items():
        model.build_vocab(corpus)
        with timed(seconds, stage, total / len(corpus) * epochs / TIMED_EPOCHS):
            model.train(corpus, total_examples=len(corpus), epochs=TIMED_EPOCHS)
    return seconds, located.replace({np.nan: -1}).astype(int)
