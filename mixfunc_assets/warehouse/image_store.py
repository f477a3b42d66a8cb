"""Features of images by their content, so that none is encoded twice and a killed run resumes."""

import os
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.dataset
import pyarrow.parquet as pq

from mixfunc_assets import atomic, limits
from mixfunc_assets.compute import run_all
from mixfunc_assets.fingerprints import file_fingerprint, fingerprint, library_fingerprint
from mixfunc_assets.settings import Compute
from mixfunc_assets.warehouse.contents import content_keys
from mixfunc_assets.warehouse.folder import Warehouse

# Raise it when a change to decoding or encoding changes the features.
_RECIPE = 2
_SHARD_IMAGES = 256
_SCHEMA = pa.schema(
    {"image_key": pa.string(), "outcome": pa.string(), "vector": pa.list_(pa.float16())}
)


class ImageStore:
    def __init__(self, warehouse: Warehouse, weights: Path) -> None:
        self._weights = weights
        self._root = warehouse.derived / "images"
        self.name = fingerprint(file_fingerprint(weights), _RECIPE, library_fingerprint("pillow"))
        self._folder = self._root / self.name

    def update(self, paths: pd.Series, compute: Compute) -> pd.DataFrame:
        """Encode what is new. Returns `image_key` and `outcome` for each path."""
        files = {path: Path(path) for path in paths.unique()}
        faults = {name: fault for name, path in files.items() if (fault := _fault(path))}
        usable = [path for name, path in files.items() if name not in faults]
        keys = dict(
            zip(map(str, usable), content_keys(usable, self._root / "contents.json"), strict=True)
        )

        known = set(self._read("image_key")["image_key"].to_pylist())
        new = list({key: Path(path) for path, key in keys.items() if key not in known}.items())
        shards = [dict(new[at : at + _SHARD_IMAGES]) for at in range(0, len(new), _SHARD_IMAGES)]
        weights = self._shared_weights() if compute.scheduler else self._weights
        tasks = [partial(_encode, shard, weights, self._folder) for shard in shards]
        run_all(tasks, compute, "encoding images", "in_turn")

        outcomes = (
            self._read("image_key", "outcome").to_pandas().groupby("image_key")["outcome"].first()
        )
        image_keys = paths.map(keys).astype("str")
        outcome = image_keys.map(outcomes).astype("str").fillna(paths.map(faults).astype("str"))
        return pd.DataFrame({"image_key": image_keys, "outcome": outcome})

    def features(self, keys: pd.Series) -> np.ndarray:
        stored = self._read("image_key", "vector")
        rows = pyarrow.compute.index_in(
            pa.array(keys, pa.string()), stored["image_key"].combine_chunks()
        )
        vectors = stored["vector"].take(rows).combine_chunks().flatten().to_numpy()
        return np.asarray(vectors.reshape(len(keys), -1), np.float32)

    def _shared_weights(self) -> Path:
        """Workers see the warehouse, but not this user's cache."""
        copy = self._root / f"{self.name}{self._weights.suffix}"
        if not copy.exists():
            with atomic.replacing(copy) as draft:
                shutil.copyfile(self._weights, draft)
        return copy

    def _read(self, *columns: str) -> pa.Table:
        self._folder.mkdir(parents=True, exist_ok=True)
        return pyarrow.dataset.dataset(self._folder, _SCHEMA).to_table(list(columns))


def _fault(path: Path) -> str | None:
    try:
        if not path.is_file():
            return "missing_image"
        if not os.access(path, os.R_OK):
            return "unreadable_image"
        return "oversized_image" if path.stat().st_size > limits.IMAGE_BYTES else None
    except OSError:
        return "missing_image"


def _encode(images: dict[str, Path], weights: Path, folder: Path) -> None:
    from mixfunc_assets.embeddings.resnet import encode_files

    results = encode_files(list(images.values()), weights)
    outcomes = [result if isinstance(result, str) else "kept" for result in results]
    vectors = [None if isinstance(result, str) else result.astype(np.float16) for result in results]
    with atomic.replacing(folder / f"{fingerprint(list(images))}.parquet") as draft:
        pq.write_table(pa.table([list(images), outcomes, vectors], schema=_SCHEMA), draft)
