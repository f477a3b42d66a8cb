"""Running an image encoder over files."""

import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from mixfunc_assets.features import views
from mixfunc_assets.features.torch_device import one_thread_each

Encoded = list[np.ndarray | str]
# Batches side by side are slower on a GPU, and each needs most of a gigabyte of its memory.
_GPU = threading.Lock()


class Encoder(Protocol):
    batch: int
    device: torch.device

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        """From bytes as views × 224 × 224 × RGB to a vector for each."""


def encode_files(paths: list[Path], encoder: Encoder, threads: int) -> list[Encoded]:
    """For each file and each of its views, a vector or the reason why it has none."""
    batches = [paths[at : at + encoder.batch] for at in range(0, len(paths), encoder.batch)]
    # A batch per core: that is quicker than all cores on each, and rounds alike on any number.
    with (
        one_thread_each(),
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore"),
        ThreadPoolExecutor(threads) as pool,
    ):
        return list(chain.from_iterable(pool.map(partial(_encode_batch, encoder), batches)))


def _encode_batch(encoder: Encoder, paths: list[Path]) -> list[Encoded]:
    loaded = [views.load(path) for path in paths]
    usable = [view for own in loaded for view in own if not isinstance(view, str)]
    # Only whole batches, since a view's rounding would otherwise depend on its company.
    usable += usable[:1] * (-len(usable) % encoder.batch)
    with nullcontext() if encoder.device.type == "cpu" else _GPU:
        starts = range(0, len(usable), encoder.batch)
        found = [encoder(np.stack(usable[at : at + encoder.batch])) for at in starts]
    vectors = chain.from_iterable(found)
    return [[view if isinstance(view, str) else next(vectors) for view in own] for own in loaded]
