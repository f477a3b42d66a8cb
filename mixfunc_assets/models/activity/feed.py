"""The zones' trips and posts over all months, and the dates on which the city was observed."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixfunc_assets.features.rhythm import HOURS
from mixfunc_assets.models.zone_data import ACTIVITIES

# With less than this of a usual day of its month, or of a usual month, the feed has only strays.
# New York's taxis kept 3% of their trips in April 2020.
_STRAY_DAY, _STRAY_MONTH = 0.03, 0.001
_OF_POSTS = ["posts", *ACTIVITIES]


@dataclass(frozen=True)
class Feed:
    zones: pd.Index
    # The rows of `zone_months`, by month.
    months: dict[str, pd.DataFrame]
    dates: pd.DatetimeIndex
    # Reads a month's rows of `all_zone_months`. All of a large city's would not fit in memory.
    weeks: Callable[[str], pd.DataFrame]

    @classmethod
    def of(
        cls,
        zones: pd.DataFrame,
        by_month: pd.DataFrame,
        dates: pd.DataFrame,
        weeks: Callable[[str], pd.DataFrame],
    ) -> "Feed":
        """From the tables `zone_months` and `observed_dates`, for the zones that a table names."""
        ids = pd.Index(zones["zone_id"]).unique().sort_values()
        rows = by_month[by_month["zone_id"].isin(ids)].groupby("month")
        return cls(ids, dict(iter(rows)), pd.DatetimeIndex(dates["date"]), weeks)

    def trips(self, first: str, last: str) -> np.ndarray:
        """Zones × (departures, arrivals) × hours of the week."""
        trips = np.zeros(len(self.zones) * 2 * HOURS)
        for month in self._between(first, last):
            rows = self.weeks(month)
            if len(rows := rows[self.zones.get_indexer(rows["zone_id"]) >= 0]):
                starts = self.zones.get_indexer(rows["zone_id"]) * 2 * HOURS
                at = starts.repeat(rows["slots"].map(len)) + np.concatenate(rows["slots"].tolist())
                np.add.at(trips, at, np.concatenate(rows["trip_ends"].tolist()))
        return trips.reshape(-1, 2, HOURS)

    def posts(self, first: str, last: str) -> pd.DataFrame:
        """By zone: its `posts`, and how often the verbs occur that speak for each function."""
        sums = np.zeros((len(self.zones), len(_OF_POSTS)))
        for month in self._between(first, last):
            rows = self.months[month]
            sums[self.zones.get_indexer(rows["zone_id"])] += rows[_OF_POSTS].to_numpy()
        return pd.DataFrame(sums, self.zones, _OF_POSTS)

    def observed(self, first: str, last: str) -> pd.DatetimeIndex:
        month = self.dates.to_numpy().astype("datetime64[M]")
        return self.dates[(month >= np.datetime64(first)) & (month <= np.datetime64(last))]

    def weekdays(self, first: str, last: str) -> np.ndarray:
        """How many Mondays, Tuesdays and so on were observed."""
        return np.bincount(self.observed(first, last).day_of_week, minlength=7)

    def _between(self, first: str, last: str) -> list[str]:
        return [month for month in self.months if first <= month <= last]


def by_month(
    trips: pd.DataFrame,
    verbs: pd.DataFrame,
    shapes: pd.DataFrame,
    seed_verbs: Mapping[str, Collection[str]],
) -> pd.DataFrame:
    """The zones and months with `trips`, with the posts and the seed verbs of each function."""
    counts = {"posts": verbs["verb"].isna()}
    for function, activities in ACTIVITIES.items():
        seeds = {verb for activity in activities for verb in seed_verbs.get(activity, ())}
        counts[function] = verbs["verb"].isin(seeds)
    weighed = pd.DataFrame(counts).mul(verbs["frequency"], axis=0).astype(float)
    posts = weighed.groupby([verbs["zone_number"], verbs["month"]]).sum().reset_index()
    posts = posts.merge(shapes[["zone_number", "zone_id"]]).drop(columns="zone_number")
    return trips.merge(posts, "outer").fillna(dict.fromkeys(_OF_POSTS, 0.0))


def observed_dates(by_day: pd.DataFrame, amount: str = "trip_ends") -> pd.DataFrame:
    city = by_day.groupby("date")[amount].sum().round(3)
    in_month = city.groupby(pd.DatetimeIndex(city.index).to_period("M"))
    is_observed = (city > _STRAY_DAY * in_month.transform(_usual).to_numpy()) & (
        in_month.transform("sum") > _STRAY_MONTH * _usual(in_month.sum())
    )
    return pd.DataFrame({"date": pd.DatetimeIndex(city.index[is_observed])})


def _usual(amounts: pd.Series) -> float:
    """The size of the day or month of the average trip, which many near-empty ones do not lower."""
    return float((amounts**2).sum() / max(amounts.sum(), 1e-9))
