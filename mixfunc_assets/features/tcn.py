"""A temporal convolutional network (Bai et al. 2018), as in Hu et al., equation 1."""

import torch
from torch import nn
from torch.nn.utils.parametrizations import weight_norm

from mixfunc_assets.settings.model import Dynamics

_DEPARTURES_AND_ARRIVALS = 2


class CausalBlock(nn.Module):
    """Two dilated convolutions that see only the past, and a residual connection."""

    def __init__(self, inputs: int, outputs: int, kernel_size: int, dilation: int) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for width in (inputs, outputs):
            layers += [
                nn.ConstantPad1d(((kernel_size - 1) * dilation, 0), 0.0),
                weight_norm(nn.Conv1d(width, outputs, kernel_size, dilation=dilation)),
                nn.LeakyReLU(),
            ]
        self.convolutions = nn.Sequential(*layers)
        self.shortcut = nn.Conv1d(inputs, outputs, 1) if inputs != outputs else nn.Identity()

    def forward(self, series: torch.Tensor) -> torch.Tensor:
        return torch.add(self.convolutions(series), self.shortcut(series))


class Encoder(nn.Module):
    """Series of departures and arrivals, of any length, to a vector each."""

    def __init__(self, settings: Dynamics) -> None:
        super().__init__()
        width = settings.channels
        self.blocks = nn.Sequential(
            *(
                CausalBlock(
                    width if depth else _DEPARTURES_AND_ARRIVALS,
                    width,
                    settings.kernel_size,
                    2**depth,
                )
                for depth in range(settings.blocks)
            )
        )
        # A weight for each channel and hour of the week, which starts out as waves of a day.
        self.clock = nn.Parameter(_waves(width)) if settings.clock else None
        self.output = nn.Linear(width, settings.dimensions)

    def forward(self, series: torch.Tensor) -> torch.Tensor:
        features = self.blocks(series)
        if self.clock is None:
            return torch.as_tensor(self.output(features.amax(dim=2)))
        return torch.as_tensor(self.output((features * self.clock).mean(dim=2)))


def _waves(channels: int) -> torch.Tensor:
    """Pairs of a sine and a cosine, mostly of one or two cycles a day."""
    channel = torch.arange(channels)[:, None]
    per_week = torch.tensor([7, 14, 1, 21, 6, 8, 7, 14])[channel // 2 % 8]
    phase = channel % 2 / 4 + channel // 8 / 8
    return 4 * torch.sin(2 * torch.pi * (per_week * torch.arange(168) / 168 + phase))
