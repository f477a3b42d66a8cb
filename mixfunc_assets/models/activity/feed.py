"""The zones' trips over all months, and the days on which the city and each zone were observed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import ndimage

from mixfunc_assets.features.rhythm import HOURS

# With less than this of a usual day of its month, or of a usual month, the feed has only strays.
# New York's taxis kept 3% of their trips in April 2020.
_STRAY_DAY, _STRAY_MONTH = 0.03, 0.001
# A zone is shut if it is silent for longer than a long weekend, while so many trips were expected.
_SHUT_DAYS, SURELY_SOME = 4, 30


@dataclass(frozen=True)
class Amount:
    """By zone, over some months."""

    per_day: np.ndarray
    # The variance of the log of `per_day`.
    log_variance: np.ndarray
    has_gap: np.ndarray


@dataclass(frozen=True)
class Feed:
    zones: pd.Index
    # The rows of `all_zone_months`, by month.
    months: dict[str, pd.DataFrame]
    # Zones × the dates that were observed.
    days: pd.DataFrame

    @classmethod
    def of(cls, zones: pd.Index, by_month: pd.DataFrame, by_day: pd.DataFrame) -> "Feed":
        by_day = by_day.assign(date=pd.to_datetime(by_day["date"]))
        days = by_day.pivot(index="zone_id", columns="date", values="trip_ends").fillna(0.0)
        city = days.sum()
        in_month = city.groupby(city.index.to_period("M"))
        is_observed = (city > _STRAY_DAY * in_month.transform(_usual)) & (
            in_month.transform("sum") > _STRAY_MONTH * _usual(in_month.sum())
        )
        rows = by_month[by_month["zone_id"].isin(zones)].groupby("month")
        return cls(zones, dict(iter(rows)), days.loc[:, is_observed].reindex(zones, fill_value=0.0))

    def trips(self, first: str, last: str) -> np.ndarray:
        """Zones × (departures, arrivals) × hours of the week."""
        trips = np.zeros((len(self.zones), 2 * HOURS))
        for month, rows in self.months.items():
            if first <= month <= last:
                zone = np.repeat(self.zones.get_indexer(rows["zone_id"]), rows["slots"].map(len))
                slot = np.concatenate(rows["slots"].tolist())
                trips[zone, slot] += np.concatenate(rows["trip_ends"].tolist())
        return trips.reshape(-1, 2, HOURS)

    def weekdays(self, first: str, last: str) -> np.ndarray:
        """How many Mondays, Tuesdays and so on were observed."""
        return np.bincount(self._between(first, last).columns.day_of_week, minlength=7)

    def amount(self, first: str, last: str) -> Amount:
        """Per day on which the city was observed and the zone was not shut."""
        days = self._between(first, last).to_numpy()
        total = days.sum(axis=1)
        runs, _ = ndimage.label(days == 0, [[0, 0, 0], [1, 1, 1], [0, 0, 0]])
        expected = np.outer(total, days.sum(axis=0)) / max(total.sum(), 1e-9)
        is_long = np.bincount(runs.ravel()) >= _SHUT_DAYS
        is_sure = np.bincount(runs.ravel(), expected.ravel()) >= SURELY_SOME
        is_shut = (runs > 0) & (is_long & is_sure)[runs]
        open_days = np.ma.masked_array(days, is_shut)
        mean, count = open_days.mean(axis=1).filled(0), open_days.count(axis=1)
        variance = np.maximum(open_days.var(axis=1).filled(0), mean) / count
        return Amount(mean, variance / (mean**2 + 1e-300), is_shut.any(axis=1))

    def _between(self, first: str, last: str) -> pd.DataFrame:
        month = self.days.columns.strftime("%Y-%m")
        return self.days.loc[:, (month >= first) & (month <= last)]


def _usual(amounts: pd.Series) -> float:
    """The size of the day or month of the average trip, which many near-empty ones do not lower."""
    return float((amounts**2).sum() / max(amounts.sum(), 1e-9))
