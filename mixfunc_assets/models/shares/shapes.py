"""Each function's weekly shape: known in outline, and adapted to a city."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d

from mixfunc_assets.models.shares.week import CLOCK, Week

_DIRECTIONS = ("departures", "arrivals")
# A shape is learned from land use as if its known outline had been seen in so many zones.
_ZONES_OF_AN_OUTLINE = 2
_LEARNING_ROUNDS = 30


@cache
def _known() -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "shapes.toml").read_text("utf-8"))


def standard_functions() -> list[str]:
    return list(_known()["functions"])


def trips_per_space(functions: Sequence[str]) -> np.ndarray:
    return np.array([_known()["functions"].get(name, {"trips": 1})["trips"] for name in functions])


def outlines(functions: Sequence[str], week: Week) -> np.ndarray:
    """Functions × directions × pooled hours, as logs. A function of the user's own is flat."""
    logs = np.zeros((len(functions), 2, len(CLOCK)))
    for row, name in zip(logs, functions, strict=True):
        for days, weight in (("working", 1 - week.leisure), ("off", week.leisure)):
            if known := _known()["functions"].get(name):
                row += [
                    weight * np.interp(CLOCK, _known()["hours"], known[days][d])
                    for d in _DIRECTIONS
                ]
    return logs


def per_direction(counts: np.ndarray) -> np.ndarray:
    """Shares of … × directions × hours in which each direction that has trips weighs the same.

    Taxis cruise and bikes roll downhill, so a zone's balance of the two says nothing of its use.
    """
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)
    return np.asarray(shares / np.maximum(shares.sum(axis=(-2, -1), keepdims=True), 1e-300))


def spread(weeks: np.ndarray, trips: np.ndarray, weights: np.ndarray, week: Week) -> float:
    """How far the zones lie apart between homes and work, in units of those outlines' difference.

    Everybody takes a metro to work and few take a taxi, so this differs threefold between feeds.
    """
    homes, work = outlines(("residential", "commercial"), week)
    city = np.average(weeks, axis=0, weights=weights)
    axis = homes - work - (city * (homes - work)).sum()
    length = (city * axis**2).sum()
    position = (weeks * axis).sum(axis=(1, 2)) / length
    chance = 1 / (length * np.maximum(trips, 1))
    return float(np.sqrt(max(np.average(position**2 - chance, weights=weights**2), 0)))


def learned(
    templates: np.ndarray, weeks: np.ndarray, activity: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The templates that best explain zones whose `activity` by function is known, by EM."""
    known, observed = templates, weeks.reshape(len(weeks), -1)
    for _ in range(_LEARNING_ROUNDS):
        flat = templates.reshape(len(templates), -1)
        credited = flat * ((activity.T * weights) @ (observed / (activity @ flat + 1e-300)))
        padded = credited.reshape(known.shape) + _ZONES_OF_AN_OUTLINE * known
        templates = per_direction(known * (_smooth(padded) + 1e-12) / (_smooth(known) + 1e-12))
    return templates


def _smooth(hours: np.ndarray) -> np.ndarray:
    days = hours.reshape(*hours.shape[:-1], -1, 24)
    return np.asarray(gaussian_filter1d(days, 0.7).reshape(hours.shape))
