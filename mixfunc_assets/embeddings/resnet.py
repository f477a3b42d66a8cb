"""ResNet-18 with ImageNet weights as a feature extractor (He et al. 2016)."""

import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
import torchvision
from PIL import Image, ImageOps

from mixfunc_assets import limits
from mixfunc_assets.embeddings import quantise
from mixfunc_assets.embeddings.torch_device import best_device
from mixfunc_assets.errors import MixfuncError

FEATURES = 512
_SIDE = 224
_BATCH = 16
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def encode_files(paths: list[Path], weights: Path) -> list[np.ndarray | str]:
    """512 features for each image, or the reason why it has none."""
    with (
        ThreadPoolExecutor(torch.get_num_threads()) as pool,
        warnings.catch_warnings(action="ignore"),
    ):
        results = list(pool.map(_load, paths))
    usable = [index for index, result in enumerate(results) if not isinstance(result, str)]
    for start in range(0, len(usable), _BATCH):
        batch = usable[start : start + _BATCH]
        for index, features in zip(
            batch, encode(np.stack([results[i] for i in batch]), weights), strict=True
        ):
            results[index] = features
    return results


def encode(pixels: np.ndarray, weights: Path) -> np.ndarray:
    """From bytes as images × height × width × RGB."""
    with torch.inference_mode(), warnings.catch_warnings(action="ignore"):
        return np.asarray(_fast_network(weights)(_normalised(pixels)).cpu())


def _normalised(pixels: np.ndarray) -> torch.Tensor:
    device = best_device()
    mean, deviation = (torch.tensor(values, device=device) * 255 for values in (_MEAN, _DEVIATION))
    return ((torch.from_numpy(pixels).to(device) - mean) / deviation).permute(0, 3, 1, 2)


def network(weights: Path) -> torch.nn.Module:
    """The eager network without its classifier."""
    resnet = torchvision.models.resnet18()
    try:
        if weights.suffix == ".safetensors":
            resnet.load_state_dict(safetensors.torch.load_file(weights))
        else:
            resnet.load_state_dict(torch.load(weights, "cpu", weights_only=True))
    except (RuntimeError, pickle.UnpicklingError, safetensors.SafetensorError) as error:
        raise MixfuncError(
            f"{weights} does not hold ResNet-18 weights: {str(error)[:200]}"
        ) from None
    resnet.fc = torch.nn.Identity()
    return resnet.eval()


@cache
def _fast_network(weights: Path) -> torch.nn.Module:
    if best_device().type == "cpu" and quantise.is_supported():
        return quantise.quantised(network(weights), _normalised, _SIDE)
    return network(weights).to(best_device())


def _load(path: Path) -> np.ndarray | str:
    try:
        with Image.open(path) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                return "oversized_image"
            # A JPEG decodes several times faster at a fraction of its size.
            image.draft("RGB", (_SIDE, _SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGB")
            return np.asarray(ImageOps.fit(upright, (_SIDE, _SIDE), Image.Resampling.BILINEAR))
    except Image.DecompressionBombError:
        return "oversized_image"
    except (OSError, ValueError, SyntaxError):
        return "unreadable_image"
