"""Eight-bit inference, which more than doubles a CPU's speed on ResNet-18."""

import platform
import warnings
from collections.abc import Callable

import numpy as np
import torch
from torch.ao import quantization
from torch.ao.quantization.quantize_fx import convert_fx, prepare_fx

from mixfunc_assets.embeddings.torch_device import one_thread_each

_CALIBRATION_IMAGES = 8
_RECTANGLES = 400


def is_supported() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def quantised(
    network: torch.nn.Module, prepare: Callable[[np.ndarray], torch.Tensor], side: int
) -> torch.nn.Module:
    """`prepare` turns bytes as images × height × width × RGB into the network's input."""
    # Seven-bit weights cannot overflow on processors without VNNI instructions.
    weights = quantization.default_per_channel_weight_observer.with_args(
        quant_min=-64, quant_max=63
    )
    config = quantization.QConfig(activation=quantization.MinMaxObserver, weight=weights)
    mapping = quantization.QConfigMapping().set_global(config)
    # The first layer stays exact: its rounding spoils the features of flat, dim images.
    for name in ("conv1", "bn1", "relu"):
        mapping.set_module_name(name, None)
    images = prepare(_dead_leaves(side))
    with warnings.catch_warnings(action="ignore"), one_thread_each(), torch.no_grad():
        observed = prepare_fx(network, mapping, (images,))
        observed(images)
        return convert_fx(observed)


def _dead_leaves(side: int) -> np.ndarray:
    """Synthetic images with the statistics of photographs: overlapping shapes of all sizes.

    Calibrating on these keeps an image's features independent of which other images a city has.
    """
    rng = np.random.default_rng(0)
    images = np.zeros((_CALIBRATION_IMAGES, side, side, 3))
    for image in images:
        image[:] = rng.uniform(0, 255, 3)
        for size in np.sort(rng.uniform(0.07, 1, _RECTANGLES) ** -2)[::-1]:
            corner = rng.integers(-20, side, 2)
            (top, left), (bottom, right) = np.maximum(
                [corner, corner + (size * rng.uniform(0.5, 2, 2) + 1).astype(int)], 0
            )
            image[top:bottom, left:right] = rng.uniform(0, 255) + rng.normal(0, 40, 3)
    return images.clip(0, 255).astype(np.uint8)
