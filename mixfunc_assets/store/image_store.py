"""Vectors of images by their content, so that none is encoded twice and a killed run resumes."""

import shutil
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, Literal

import loky
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq

from mixfunc_assets import atomic
from mixfunc_assets.compute import run_all
from mixfunc_assets.features.weights import SIGLIP, find_weights
from mixfunc_assets.fingerprints import fingerprint, library_fingerprint
from mixfunc_assets.settings import Compute
from mixfunc_assets.settings.base import Device
from mixfunc_assets.settings.model import Imagery
from mixfunc_assets.store.contents import content_keys
from mixfunc_assets.store.folder import Warehouse

Name = Literal["resnet", "siglip"]

# Raise it when a change to decoding or encoding changes the vectors.
_RECIPE = 3
# A shard is some seconds of work for each core, since an interrupted run first finishes it.
_SHARD_IMAGES_PER_CORE = {"resnet": 128, "siglip": 32}
_SCHEMA = pa.schema(
    {
        "image_key": pa.string(),
        "view": pa.int8(),
        "outcome": pa.string(),
        "vector": pa.list_(pa.float16()),
    }
)


class ImageStore:
    def __init__(self, warehouse: Warehouse, settings: Imagery, compute: Compute) -> None:
        self._root, self._compute = warehouse.derived / "images", compute
        self.resnet = Vectors("resnet", settings.weights, self._root, compute)
        self.siglip = Vectors("siglip", settings.encoder, self._root, compute)

    def keys(self, paths: pd.Series) -> pd.Series:
        """A name for each image's content."""
        files = paths.unique()
        keys = content_keys(list(map(Path, files)), self._root / "contents.json", self._compute)
        return paths.map(dict(zip(files, keys, strict=True)))


class Vectors:
    """Those of one encoder. Its model is looked for only when it is first needed."""

    def __init__(self, name: Name, own: Path | None, root: Path, compute: Compute) -> None:
        self._name, self._own, self._root, self._compute = name, own, root, compute
        self.own_files = [own, *own.glob("*")] if own else []

    def encode(self, images: pd.DataFrame) -> pd.DataFrame:
        """One row per `image_key` and `view`, with its `outcome`. Only new images are opened."""
        new = images[~images["image_key"].isin(self._views()["image_key"])]
        paths = list(dict(zip(new["image_key"], map(Path, new["path"]), strict=True)).items())
        if paths:
            compute = self._compute
            model = self._shared_model() if compute.scheduler else self._model
            # A cluster's worker runs as many tasks at once as it has cores.
            threads = 1 if compute.scheduler else compute.workers or loky.cpu_count()
            encode = partial(_encode, self._name, model, compute.device, threads, self.folder)
            size = threads * _SHARD_IMAGES_PER_CORE[self._name]
            shards = [dict(paths[at : at + size]) for at in range(0, len(paths), size)]
            tasks = [partial(encode, shard) for shard in shards]
            run_all(tasks, compute, f"encoding images by {self._name}", "in_turn")
            _encoder.cache_clear()
        views = self._views()
        return views[views["image_key"].isin(images["image_key"])].reset_index(drop=True)

    def of(self, views: pd.DataFrame) -> np.ndarray:
        """The vector of each of these views, which must have been kept."""
        rows = views[["image_key", "view"]].merge(self._views().reset_index(), how="left")["index"]
        vectors = self._read("vector")["vector"].take(rows.to_numpy()).combine_chunks()
        return np.asarray(vectors.flatten().to_numpy().reshape(len(views), -1), np.float32)

    def of_prompts(self, groups: list[list[str]]) -> np.ndarray:
        path = self.folder.with_suffix(f".{fingerprint(groups)}.npy")
        if not path.exists():
            from mixfunc_assets.features.siglip import encode_prompts

            with atomic.replacing(path) as draft, draft.open("wb") as file:
                np.save(file, encode_prompts(groups, self._model))
        return np.asarray(np.load(path))

    @cached_property
    def folder(self) -> Path:
        """Named after all that the vectors depend on."""
        model = content_keys(self._model_files, self._root / f"{self._name}.json", self._compute)
        libraries = library_fingerprint("pillow", "py360convert")
        return self._root / fingerprint(model, _RECIPE, libraries)

    @cached_property
    def _model(self) -> Path:
        return find_weights(self._own) if self._name == "resnet" else SIGLIP.folder(self._own)

    @property
    def _model_files(self) -> list[Path]:
        return [self._model] if self._model.is_file() else [self._model / f for f in SIGLIP.files]

    def _shared_model(self) -> Path:
        """Workers see the warehouse, but not this user's cache."""
        shared = self.folder.with_suffix(".model")
        for file in self._model_files:
            if not (shared / file.name).exists():
                with atomic.replacing(shared / file.name) as draft:
                    shutil.copyfile(file, draft)
        return shared / self._model.name if self._model.is_file() else shared

    def _views(self) -> pd.DataFrame:
        """Indexed by their place among the stored rows."""
        views: pd.DataFrame = self._read("image_key", "view", "outcome").to_pandas()
        return views.drop_duplicates(["image_key", "view"])

    def _read(self, *columns: str) -> pa.Table:
        self.folder.mkdir(parents=True, exist_ok=True)
        return pyarrow.dataset.dataset(self.folder, _SCHEMA).to_table(list(columns))


@cache
def _encoder(name: Name, model: Path, device: Device) -> Any:
    from mixfunc_assets.features.torch_device import torch_device

    if name == "resnet":
        from mixfunc_assets.features import resnet

        return resnet.Encoder(model, torch_device(device))
    from mixfunc_assets.features import siglip

    return siglip.Encoder(model, torch_device(device))


def _encode(
    name: Name, model: Path, device: Device, threads: int, folder: Path, images: dict[str, Path]
) -> None:
    from mixfunc_assets.features.encoding import encode_files

    results = encode_files(list(images.values()), _encoder(name, model, device), threads)
    rows = [
        (key, view, *((found, None) if isinstance(found, str) else ("kept", found.astype("f2"))))
        for key, views in zip(images, results, strict=True)
        for view, found in enumerate(views)
    ]
    with atomic.replacing(folder / f"{fingerprint(list(images))}.parquet") as draft:
        pq.write_table(pa.table(list(map(list, zip(*rows, strict=True))), schema=_SCHEMA), draft)
