"""What a week of trips says about a place, in terms that a planner can read."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from mixfunc_assets.features.rhythm import HOURS

_DEPARTURES, _ARRIVALS = 0, 1
# A zone's week is padded with so many of the city's trips.
_PRIOR_TRIPS = 30
# From and to which hour. The night belongs to the day on which it began.
_PARTS_OF_DAY = {
    "at dawn": (4, 6),
    "in the morning": (6, 10),
    "in the daytime": (10, 17),
    "in the evening": (17, 22),
    "late at night": (22, 28),
}
# A part of the week with less of the city's trips than this is closed, or was not recorded.
_SMALLEST_PART = 0.002
# A ratio to the city's rate that is worth a remark.
_NOTABLE = 1.2


def hourly_shares(counts: np.ndarray) -> np.ndarray:
    """Each hour's share of a zone's departures and arrivals, drawn toward the city's if thin."""
    city = counts.sum(axis=0) + 1e-3
    padded = counts + _PRIOR_TRIPS * city / city.sum(axis=1, keepdims=True)
    return np.asarray(padded / padded.sum(axis=2, keepdims=True))


def commute(shares: np.ndarray, days: np.ndarray) -> np.ndarray:
    """Log odds of leaving on working mornings and returning at night: high where people live.

    A direction that was not recorded adds the same to every zone.
    """
    outward = np.log(_during(shares, days, 6, 10) / _during(shares, days, 17, 24))
    return np.asarray(outward[..., _DEPARTURES] - outward[..., _ARRIVALS])


def remarks(
    week: np.ndarray, city: np.ndarray, kinds_of_day: Mapping[str, np.ndarray]
) -> list[str]:
    """When a week of `hourly_shares` is busier than the city's, the clearest first."""
    lifts = []
    for (kind, days), (part, hours) in product(kinds_of_day.items(), _PARTS_OF_DAY.items()):
        own, usual = _during(week, days, *hours), _during(city, days, *hours)
        for direction, ends in enumerate(("departures", "arrivals")):
            if usual[direction] >= _SMALLEST_PART:
                lifts.append((own[direction] / usual[direction], f"{ends} {part} on {kind}"))
    notable = sorted((pair for pair in lifts if pair[0] >= _NOTABLE), reverse=True)
    return [f"{lift:.1f} times the usual {what}" for lift, what in notable]


def _during(shares: np.ndarray, days: np.ndarray, start: int, end: int) -> np.ndarray:
    """The share from `start` to `end` o'clock, which may pass midnight, on the days marked."""
    hours = (24 * np.flatnonzero(days)[:, None] + np.arange(start, end)).ravel() % HOURS
    return np.asarray(shares[..., hours].sum(axis=-1))
