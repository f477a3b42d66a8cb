"""What a week of trips says about a place, in a few numbers that a planner can read."""

import numpy as np

from mixfunc_assets.features.rhythm import HOURS

_DEPARTURES, _ARRIVALS = 0, 1
_WEEKDAYS, _WEEKEND, _NIGHTS_OUT, _EVERY_DAY = range(5), (5, 6), (4, 5), range(7)
_PRIOR_TRIPS = 30


def hourly_shares(counts: np.ndarray) -> np.ndarray:
    """Each hour's share of a zone's departures and arrivals, drawn toward the city's if thin."""
    city = counts.sum(axis=0) + 1e-3
    padded = counts + _PRIOR_TRIPS * city / city.sum(axis=1, keepdims=True)
    return np.asarray(padded / padded.sum(axis=2, keepdims=True))


def commute(shares: np.ndarray) -> np.ndarray:
    """Log odds of leaving in the morning and returning at night: above 0 where people live."""
    morning = _log(shares, _DEPARTURES, 6, 10, _WEEKDAYS) - _log(
        shares, _ARRIVALS, 6, 10, _WEEKDAYS
    )
    evening = _log(shares, _ARRIVALS, 17, 24, _WEEKDAYS) - _log(
        shares, _DEPARTURES, 17, 24, _WEEKDAYS
    )
    return np.asarray(morning + evening)


def rush_hour(shares: np.ndarray) -> np.ndarray:
    """Log of how much busier a weekday morning is than one at the weekend."""
    both = shares.mean(axis=-2, keepdims=True)
    return np.asarray(_log(both, 0, 6, 10, _WEEKDAYS) - _log(both, 0, 6, 10, _WEEKEND))


def late_departures(shares: np.ndarray) -> np.ndarray:
    nightly = _log(shares, _DEPARTURES, 22, 28, _EVERY_DAY)
    return np.asarray(nightly + _log(shares, _DEPARTURES, 23, 28, _NIGHTS_OUT)) / 2


def weekend_days(shares: np.ndarray) -> np.ndarray:
    return _log(shares.mean(axis=-2, keepdims=True), 0, 10, 18, _WEEKEND)


def dawn_arrivals(shares: np.ndarray, city: np.ndarray) -> np.ndarray:
    """Arrivals at dawn, beyond the tail of coming home late and the start of the working day."""

    def lift(start: int, end: int, days: range) -> np.ndarray:
        return np.asarray(
            _log(shares, _ARRIVALS, start, end, days) - _log(city, _ARRIVALS, start, end, days)
        )

    around = np.maximum(1.5 * lift(22, 28, _EVERY_DAY), lift(7, 10, _WEEKDAYS))
    return np.asarray(lift(4, 7, _EVERY_DAY) - around.clip(min=0))


def _log(
    shares: np.ndarray, direction: int, start: int, end: int, days: range | tuple[int, ...]
) -> np.ndarray:
    """Log of the mean hourly share from `start` to `end` o'clock, which may pass midnight."""
    hours = (24 * np.array(days)[:, None] + np.arange(start, end)).ravel() % HOURS
    return np.asarray(np.log(shares[..., direction, hours].mean(axis=-1)))
