"""Activity dynamics: a TCN trained with the triplet loss (Hu et al., section 3.1.1)."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import torch
from loky import cpu_count
from torch.nn.functional import logsigmoid
from torch.optim.adam import adam

from mixfunc_assets.features import rhythm
from mixfunc_assets.features.tcn import Encoder
from mixfunc_assets.features.torch_device import one_thread_each, seeded, torch_device
from mixfunc_assets.progress import track
from mixfunc_assets.settings.base import Device
from mixfunc_assets.settings.model import Dynamics

_SHORTEST_CROP = 24
_ENCODING_BATCH = 64


def embed(
    zones: pd.Index, counts: np.ndarray, settings: Dynamics, seed: int, device: Device = "auto"
) -> pd.DataFrame:
    """A row for each zone. `counts` are zones × (departures, arrivals) × hours of the week."""
    return pd.DataFrame(_together(_train(counts, settings, seed, device), counts), zones)


def _train(counts: np.ndarray, settings: Dynamics, seed: int, device: Device) -> list["Network"]:
    seeds = np.random.default_rng(seed).integers(2**31, size=settings.networks).tolist()
    # Built in turn, since torch's seed is global; trained side by side.
    networks = [Network(counts, settings, own, device) for own in seeds]
    with one_thread_each(), ThreadPoolExecutor(cpu_count()) as pool:
        list(track(pool.map(Network.train, networks), "training the TCN", len(networks)))
    return networks


def _together(networks: list["Network"], counts: np.ndarray) -> np.ndarray:
    """What several networks agree on. Each one alone bends the space in a way of its own."""
    with one_thread_each():
        encoded = [network.encode(counts) for network in networks]
    if len(networks) == 1:
        return encoded[0]
    centred = [vectors - vectors.mean(axis=0) for vectors in encoded]
    joined = np.hstack([part / max(part.std(), 1e-12) for part in centred]).astype(float)
    axes = np.linalg.eigh(joined.T @ joined)[1][:, ::-1][:, : centred[0].shape[1]]
    return np.asarray(joined @ axes / np.sqrt(joined.shape[1]))


class Network:
    """An encoder for `counts`: zones × (departures, arrivals) × hours of the week."""

    def __init__(
        self, counts: np.ndarray, settings: Dynamics, seed: int, device: Device = "auto"
    ) -> None:
        self._counts, self._settings, self._seed = counts, settings, seed
        profiles = rhythm.profiles(counts)
        self._city = profiles.mean(axis=0)
        self._spread = (profiles - self._city).std() or 1.0
        self._device = torch_device(device)
        with seeded(seed):
            self._encoder = Encoder(settings).to(self._device)

    def encode(self, counts: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            batches = self._series(counts).split(_ENCODING_BATCH)
            return torch.cat([self._encoder(batch) for batch in batches]).cpu().numpy()

    def train(self) -> None:
        counts, settings, rng = self._counts, self._settings, np.random.default_rng(self._seed)
        descend = _adam(list(self._encoder.parameters()))
        size = min(settings.batch_size, len(counts))
        views = self._halves if settings.clock else self._crops
        for step in range(settings.steps):
            batch = counts[rng.choice(len(counts), size, replace=False)]
            reference, positive = map(self._encoder, views(batch, rng))
            rate = settings.learning_rate * (1 + np.cos(np.pi * step / settings.steps)) / 2
            descend(triplet_loss(reference, positive, settings.negatives), float(rate))

    def _crops(self, counts: np.ndarray, rng: np.random.Generator) -> list[torch.Tensor]:
        """The paper's pair: a random stretch of each week, and a stretch inside that one."""
        views = [self._series(counts)]
        for _ in range(2):
            available = views[-1].shape[2]
            length = rng.integers(_SHORTEST_CROP, available + 1)
            starts = rng.integers(0, available - length + 1, len(counts))
            views.append(
                torch.stack(
                    [row[:, at : at + length] for row, at in zip(views[-1], starts, strict=True)]
                )
            )
        return views[1:]

    def _halves(self, counts: np.ndarray, rng: np.random.Generator) -> list[torch.Tensor]:
        """Two random halves of a zone's trips share its rhythm, but none of its noise."""
        half = rng.binomial(counts.astype(np.int64), 0.5)
        return [self._series(half), self._series(counts - half)]

    def _series(self, counts: np.ndarray) -> torch.Tensor:
        if self._settings.clock:
            series = (rhythm.profiles(counts) - self._city) / self._spread
        else:
            # Unsmoothed, the largest values of a thin zone are chance, and max pooling keeps them.
            smoothed = rhythm.smooth(counts)
            centred = smoothed - smoothed.mean(axis=2, keepdims=True)
            series = centred / np.maximum(centred.std(axis=2, keepdims=True), 1e-9)
        return torch.as_tensor(series, dtype=torch.float32, device=self._device)


def _adam(weights: list[torch.Tensor]) -> Callable[[torch.Tensor, float], None]:
    """A step on a loss at a rate. torch's class would first import its compiler, for a second."""
    means, squares = ([torch.zeros_like(weight) for weight in weights] for _ in range(2))
    steps = [torch.tensor(0.0) for _ in weights]
    step = partial(adam, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=0)

    def descend(loss: torch.Tensor, rate: float) -> None:
        slopes = list(torch.autograd.grad(loss, weights))
        with torch.no_grad():
            step(weights, slopes, means, squares, [], steps, lr=rate, amsgrad=False, maximize=False)

    return descend


def triplet_loss(reference: torch.Tensor, positive: torch.Tensor, negatives: int) -> torch.Tensor:
    """Equation 2. A batch holds distinct zones, so its other rows are random negatives."""
    loss = -logsigmoid((reference * positive).sum(dim=1))
    for shift in range(1, min(negatives, len(positive) - 1) + 1):
        loss = loss - logsigmoid(-(reference * positive.roll(shift, 0)).sum(dim=1))
    return loss.mean()
