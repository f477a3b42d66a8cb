"""3 × 3 convolutions with a fifth of the multiplications, by Winograd's method.

torch's own CPU kernels already multiply as fast as the processor can. Eight-bit arithmetic is no
quicker on some processors, and changes the features; this changes only their rounding.
"""

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view

# Every side in ResNet-18 at 224 pixels is a multiple of 7.
_TILE = 7
_SPAN = _TILE + 2
# Where the polynomials are evaluated, besides infinity. Small numbers keep the rounding small.
_POINTS = (0, 1, -1, 2, -2, 1 / 2, -1 / 2, -1 / 4)


def _evaluation(terms: int) -> np.ndarray:
    return np.vstack([np.vander(_POINTS, terms, increasing=True), np.eye(terms)[-1]])


_OF_KERNEL = _evaluation(3)
_OF_INPUT = np.ascontiguousarray(np.linalg.inv(_evaluation(_SPAN)).T, np.float32)
_TO_OUTPUT = np.ascontiguousarray(_evaluation(_TILE).T, np.float32)


class Convolution(torch.nn.Module):
    """Stands in for a padded 3 × 3 convolution with stride 1 and a bias, in inference."""

    def __init__(self, direct: torch.nn.Conv2d) -> None:
        super().__init__()
        assert direct.bias is not None
        weights = direct.weight.numpy(force=True).transpose(2, 3, 1, 0)
        both_ways = np.kron(_OF_KERNEL, _OF_KERNEL).astype(np.float32)
        self._kernels = np.tensordot(both_ways, weights.reshape(9, *weights.shape[2:]), 1)
        self._bias = direct.bias.numpy(force=True)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        count, _, side, _ = images.shape
        tiles = _spread(images.permute(0, 2, 3, 1).numpy())
        products = tiles.reshape(_SPAN**2, -1, tiles.shape[-1]) @ self._kernels
        # What is added where both points are 1 reaches every pixel of a tile.
        products[_SPAN + 1] += self._bias
        pixels = _gather(products.reshape(*tiles.shape[:-1], -1))
        return torch.from_numpy(pixels.reshape(count, side, side, -1)).permute(0, 3, 1, 2)


def _spread(pixels: np.ndarray) -> np.ndarray:
    """From images × rows × columns × channels to points × points × images × tiles² × channels."""
    count, side, _, channels = pixels.shape
    across = side // _TILE
    tiles = np.empty((_SPAN, _SPAN, count, across, across, channels), np.float32)
    padded = np.zeros((side + 2, side + 2, channels), np.float32)
    bands = sliding_window_view(padded.reshape(side + 2, -1), _SPAN, 0)[::_TILE].mT
    # An image at a time, to stay in the processor's cache.
    for number, image in enumerate(pixels):
        padded[1:-1, 1:-1] = image
        rows = (_OF_INPUT @ bands).reshape(across, _SPAN, side + 2, channels)
        windows = sliding_window_view(rows, _SPAN, 2)[:, :, ::_TILE].mT
        np.matmul(_OF_INPUT, windows, out=tiles[:, :, number].transpose(2, 0, 3, 1, 4))
    return tiles


def _gather(tiles: np.ndarray) -> np.ndarray:
    """The way back, to images × bands × rows in a band × the rest."""
    _, _, count, across, _, channels = tiles.shape
    pixels = np.empty((count, across, _TILE, across * _TILE * channels), np.float32)
    for number in range(count):
        rows = _TO_OUTPUT @ tiles[:, :, number].transpose(2, 0, 3, 1, 4)
        np.matmul(_TO_OUTPUT, rows.reshape(across, _SPAN, -1), out=pixels[number])
    return pixels
