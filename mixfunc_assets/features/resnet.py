"""ResNet-18 with ImageNet weights as a feature extractor (He et al. 2016)."""

import pickle
from collections import OrderedDict
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import nn

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.features import winograd
from mixfunc_assets.features.views import SIDE

_EARLY_BATCH = 4
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Encoder:
    """512 features for each view."""

    batch = 32

    def __init__(self, weights: Path, device: torch.device) -> None:
        self.device = device
        resnet: Any = network(weights)
        for (name, layer), (next_name, next_layer) in pairwise(list(resnet.named_modules())):
            if isinstance(layer, nn.Conv2d):
                fused: Any = nn.utils.fuse_conv_bn_eval(layer, next_layer)
                is_plain = layer.kernel_size == (3, 3) and layer.stride == (1, 1)
                if is_plain and device.type == "cpu":
                    fused = winograd.Convolution(fused)
                resnet.set_submodule(name, fused)
                resnet.set_submodule(next_name, nn.Identity())
        resnet.to(device, memory_format=torch.channels_last)
        # Pooling first gives the same maps, with a quarter as many values to rectify.
        stem = (resnet.conv1, resnet.maxpool, resnet.relu)
        self._early = nn.Sequential(*stem, resnet.layer1, resnet.layer2)
        self._late = nn.Sequential(resnet.layer3, resnet.layer4)

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        # The early layers' large maps fit the processor's cache only for a few images at a time.
        step = _EARLY_BATCH if self.device.type == "cpu" else len(pixels)
        with torch.inference_mode():
            few = torch.from_numpy(pixels).to(self.device).split(step)
            maps = torch.cat([self._early(_normalised(images)) for images in few])
            return np.asarray(self._late(maps).mean(dim=(2, 3)).cpu())


def _normalised(pixels: torch.Tensor) -> torch.Tensor:
    # Whole rows of them, since broadcasting over three channels is slow.
    mean, deviation = (
        255 * torch.tensor(values, device=pixels.device).repeat(SIDE, 1)
        for values in (_MEAN, _DEVIATION)
    )
    return pixels.float().sub_(mean).div_(deviation).permute(0, 3, 1, 2)


def network(weights: Path) -> nn.Sequential:
    """The plain network, whose layers have the names that they have in torchvision's files."""
    layers: dict[str, nn.Module] = {
        "conv1": nn.Conv2d(3, 64, 7, 2, 3, bias=False),
        "bn1": nn.BatchNorm2d(64),
        "relu": nn.ReLU(inplace=True),
        "maxpool": nn.MaxPool2d(3, 2, 1),
        **{
            f"layer{number}": nn.Sequential(_Block(before, after), _Block(after, after))
            for number, (before, after) in enumerate(pairwise((64, 64, 128, 256, 512)), 1)
        },
        "avgpool": nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten()),
        "fc": nn.Linear(512, 1000),
    }
    resnet = nn.Sequential(OrderedDict(layers))
    try:
        if weights.suffix == ".safetensors":
            resnet.load_state_dict(safetensors.torch.load_file(weights))
        else:
            resnet.load_state_dict(torch.load(weights, "cpu", weights_only=True))
    except (RuntimeError, pickle.UnpicklingError, safetensors.SafetensorError) as error:
        raise MixfuncError(
            f"{weights} does not hold ResNet-18 weights: {str(error)[:200]}"
        ) from None
    return resnet.eval()


class _Block(nn.Module):
    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(before, after, 3, after // before, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(after)
        self.conv2 = nn.Conv2d(after, after, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(after)
        self.downsample = nn.Sequential()
        if after != before:
            self.downsample += nn.Sequential(
                nn.Conv2d(before, after, 1, 2, bias=False), nn.BatchNorm2d(after)
            )

    def forward(self, maps: torch.Tensor) -> torch.Tensor:
        changed: torch.Tensor = self.bn2(self.conv2(self.bn1(self.conv1(maps)).relu_()))
        return changed.add_(self.downsample(maps)).relu_()
