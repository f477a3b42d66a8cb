"""The image encoders beside plain loops, and the TCN."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import get_args

import loky
import numpy as np
import pandas as pd
import torch
import transformers
from PIL import Image, ImageOps

from mixfunc_assets.features import dynamics, resnet, siglip
from mixfunc_assets.features.encoding import encode_files
from mixfunc_assets.features.torch_device import torch_device
from mixfunc_assets.features.weights import SIGLIP, find_weights
from mixfunc_assets.settings.base import Device
from mixfunc_assets.settings.model import Dynamics


def plainly(paths: list[Path], network, mean, deviation) -> np.ndarray:
    """The loop of a tutorial, on the CPU."""
    vectors = []
    for at in range(0, len(paths), 32):
        images = [
            ImageOps.fit(Image.open(p).convert("RGB"), (224, 224)) for p in paths[at : at + 32]
        ]
        pixels = (torch.tensor(np.stack(images)) / 255 - torch.tensor(mean)) / torch.tensor(
            deviation
        )
        with torch.inference_mode():
            vectors.append(network(pixels.permute(0, 3, 1, 2).contiguous()))
    return np.vstack(vectors)


def compare(name: str, paths: list[Path], encoder, *plain) -> None:
    def by_mixfunc(some: list[Path]) -> np.ndarray:
        found = encode_files(some, encoder, loky.cpu_count())
        return np.stack([views[0] for views in found])

    vectors = []
    for way, encode in {"plain": lambda some: plainly(some, *plain), "mixfunc": by_mixfunc}.items():
        encode(paths[:2])
        began = np.array([time.perf_counter(), time.process_time()])
        vectors.append(torch.tensor(encode(paths)))
        wall, cpu = 1000 * ([time.perf_counter(), time.process_time()] - began) / len(paths)
        print(f"{name}, {way}: {wall:.1f} ms per image ({cpu:.1f} ms of CPU time)")
    print(f"{name}, least cosine between them: {torch.cosine_similarity(*vectors).min():.4f}")


def compare_both(paths: list[Path], device: torch.device) -> None:
    weights, folder = find_weights(None), SIGLIP.folder(None)
    features = torch.nn.Sequential(*resnet.network(weights)[:-1])
    imagenet = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
    compare("ResNet-18", paths, resnet.Encoder(weights, device), features, *imagenet)
    encoder = siglip.Encoder(folder, device)
    plain = transformers.SiglipVisionModel.from_pretrained(folder, use_kernels=False)
    compare("SigLIP", paths, encoder, lambda pixels: plain(pixels).pooler_output, 0.5, 0.5)


def time_tcn(zones: int, device: Device) -> None:
    ids, counts = pd.RangeIndex(zones), np.random.default_rng(0).poisson(20.0, (zones, 2, 168))
    first = dynamics.embed(ids, counts, Dynamics(), 0, device)
    began = time.perf_counter()
    again = dynamics.embed(ids, counts, Dynamics(), 0, device)
    print(
        f"TCN for {zones:,} zones on {torch_device(device)}: "
        f"{time.perf_counter() - began:.1f} s; repeatable: {first.equals(again)}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "photos", type=Path, nargs="?", help="a folder of JPEGs; default: synthetic"
    )
    parser.add_argument("--count", type=int, default=256)
    parser.add_argument("--device", choices=get_args(Device), default="auto")
    parser.add_argument("--tcn-zones", type=int)
    options = parser.parse_args()
    if options.tcn_zones:
        time_tcn(options.tcn_zones, options.device)
        raise SystemExit
    with tempfile.TemporaryDirectory() as folder:
        if not options.photos:
            rng = np.random.default_rng(0)
            for number in range(options.count):
                Image.fromarray(rng.integers(256, size=(14, 14, 3), dtype=np.uint8)).resize(
                    (224, 224)
                ).save(f"{folder}/{number}.jpg")
        photos = sorted(Path(options.photos or folder).glob("*.jpg"))
        compare_both(photos[: options.count], torch_device(options.device))
