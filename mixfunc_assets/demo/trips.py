"""Synthetic trips that follow each function's weekly rhythm."""

import numpy as np
import pandas as pd

from mixfunc_assets.demo.plan import FUNCTIONS, Plan

# Peaks as (hour, width in hours, height on weekdays, height at weekends): departures, arrivals.
_PEAKS: dict[str, tuple[list[tuple[float, float, float, float]], ...]] = {
    "residential": (
        [(8, 1.2, 1.0, 0.1), (11, 2.5, 0.15, 0.45), (19, 1.5, 0.2, 0.3)],
        [(19, 1.8, 0.7, 0.35), (23, 1.8, 0.4, 0.5)],
    ),
    "commercial": (
        [(12.5, 1.5, 0.35, 0.08), (18.3, 1.5, 1.0, 0.08)],
        [(8.7, 1.1, 1.2, 0.05), (13.5, 1.8, 0.35, 0.1)],
    ),
    "recreational": (
        [(24, 1.8, 0.55, 1.3), (15, 3, 0.05, 0.1)],
        [(20.8, 1.8, 0.55, 1.3), (13, 3, 0.05, 0.1)],
    ),
    "transport": (
        [(7, 2, 0.35, 0.35), (14, 4, 0.4, 0.4), (21.5, 2, 0.45, 0.45)],
        [(5.5, 1.3, 0.7, 0.7), (11, 3, 0.35, 0.35), (16.5, 2.5, 0.45, 0.45)],
    ),
    "outdoor": ([(16, 2, 0.4, 1.5)], [(11, 2, 0.4, 1.5)]),
}
_REACH_METRES = 4000
_METRES_PER_SECOND = 7


def rhythms() -> np.ndarray:
    """Functions × (departures, arrivals) × hours of the week; each series sums to 1."""
    hours = np.arange(168) + 0.5
    series = np.full((len(FUNCTIONS), 2, 168), 0.02)
    for number, function in enumerate(FUNCTIONS):
        # Nights out are on Friday and Saturday.
        weekend = (4, 5) if function == "recreational" else (5, 6)
        for direction, peaks in enumerate(_PEAKS[function]):
            for day in range(7):
                for hour, width, on_weekdays, at_weekends in peaks:
                    apart = (hours - day * 24 - hour + 84) % 168 - 84
                    height = at_weekends if day in weekend else on_weekdays
                    series[number, direction] += height * np.exp(-0.5 * (apart / width) ** 2)
    return np.asarray(series / series.sum(axis=2, keepdims=True))


def draw_trips(plan: Plan, month: str, count: int, rng: np.random.Generator) -> pd.DataFrame:
    rates = np.einsum("z,zf,fdh->dhz", plan.busyness, plan.shares, rhythms())
    hours = pd.date_range(month, pd.Period(month).end_time, freq="h")
    hour_of_week = hours.day_of_week.to_numpy() * 24 + hours.hour.to_numpy()
    demand = rates.mean(axis=0).sum(axis=1)[hour_of_week]
    hour = np.sort(rng.choice(len(hours), count, p=demand / demand.sum()))

    origin, destination = np.empty((2, count), int)
    for week_hour, rows in pd.RangeIndex(count).groupby(hour_of_week[hour]).items():
        origin[rows], destination[rows] = _draw_pairs(plan, rates[:, week_hour], len(rows), rng)

    start = hours[hour] + pd.to_timedelta(rng.integers(0, 3600, count), "s")
    seconds = (120 + _apart(plan, origin, destination) / _METRES_PER_SECOND).round()
    places = (*plan.scatter(origin, rng), *plan.scatter(destination, rng))
    names = ("pickup_lon", "pickup_lat", "dropoff_lon", "dropoff_lat")
    times = {"pickup_time": start, "dropoff_time": start + pd.to_timedelta(seconds, "s")}
    return pd.DataFrame(times | dict(zip(names, places, strict=True)))


def _draw_pairs(plan: Plan, rates: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Origins and destinations by their rates, and the more likely the nearer they are."""
    pairs = np.empty((2, 0), int)
    while pairs.shape[1] < count:
        drawn = np.stack([rng.choice(len(own), 2 * count, p=own / own.sum()) for own in rates])
        is_taken = rng.random(2 * count) < np.exp(-_apart(plan, *drawn) / _REACH_METRES)
        pairs = np.hstack([pairs, drawn[:, is_taken]])
    return pairs[:, :count]


def _apart(plan: Plan, origin: np.ndarray, destination: np.ndarray) -> np.ndarray:
    return np.asarray(np.hypot(*(plan.centres[origin] - plan.centres[destination]).T))
