"""Progress of long stages, with the time left."""

import sys
import threading
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


class _Bar(tqdm):
    """tqdm's own lock is the system's, and outlasts a worker that is ended."""


_Bar.set_lock(threading.RLock())


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, and show a bar once they have taken a few seconds."""
    yield from _Bar(
        items,
        desc=f"    {label}",
        total=total,
        delay=3,
        leave=False,
        # A log file keeps every redraw.
        mininterval=0.5 if sys.stderr.isatty() else 20,
        maxinterval=60,
        bar_format="{desc} {percentage:3.0f}% |{bar:24}| {remaining} left",
    )
