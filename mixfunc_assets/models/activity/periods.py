"""The zones' activity in the user's periods, and what changed from the first to each later one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models.activity.feed import SURELY_SOME, Amount, Feed
from mixfunc_assets.models.activity.usual import Usual
from mixfunc_assets.models.shares.results import intervals
from mixfunc_assets.models.tables import long
from mixfunc_assets.settings.city import Period

_FALSE_DISCOVERIES = 0.05
_SMALLEST_CHANGE = 0.02
# Standard errors to each end of a 90% interval.
_REACH = stats.norm.ppf(0.95)


@dataclass(frozen=True)
class _Measured:
    # By zone and function.
    rows: pd.DataFrame
    directions: tuple[bool, ...]

    @property
    def city(self) -> pd.Series:
        return self.rows.groupby("function")["trip_ends_per_day"].sum()


def functions(usual: Usual, feed: Feed, periods: Sequence[Period], min_count: int) -> pd.DataFrame:
    tables = []
    for name, measured in _measure_all(usual, feed, periods).items():
        rows = measured.rows[measured.rows["ends"] >= min_count]
        found = intervals(rows["share"], rows["variance"] + 1e-12)
        tables.append(found.assign(period=name, trip_ends_per_day=rows["trip_ends_per_day"]))
    return pd.concat(tables).reset_index()


def changes(usual: Usual, feed: Feed, periods: Sequence[Period], min_count: int) -> pd.DataFrame:
    (base, before), *later = _measure_all(usual, feed, periods).items()
    if base != periods[0].name or not later:
        raise NoResultError("A change needs trips in the first of the [[periods]], and in another.")
    return pd.concat(
        _compare(before, after, min_count).assign(period=name, base_period=base)
        for name, after in later
    )


def _measure_all(usual: Usual, feed: Feed, periods: Sequence[Period]) -> dict[str, _Measured]:
    if not periods:
        raise NoResultError("The settings have no [[periods]].")
    found = {}
    for period in periods:
        span = period.first_month, period.last_month
        if (days := feed.weekdays(*span)).any():
            found[period.name] = _measure(usual, feed.trips(*span), days, feed.amount(*span))
    if not found:
        raise NoResultError("None of the [[periods]] has trips.")
    return found


def _measure(usual: Usual, trips: np.ndarray, days: np.ndarray, amount: Amount) -> _Measured:
    split = usual.split(trips, days)
    rows = long(split.shares, "zone_id").assign(variance=split.variance.to_numpy().ravel())
    by_zone = pd.DataFrame(vars(amount) | {"ends": trips.sum(axis=(1, 2))}, usual.zones)
    rows = rows.join(by_zone, "zone_id").set_index(["zone_id", "function"])
    rows["trip_ends_per_day"] = rows["share"] * rows["per_day"]
    return _Measured(rows, tuple(np.ravel(trips.any(axis=(0, 2)))))


def _compare(before: _Measured, after: _Measured, min_count: int) -> pd.DataFrame:
    old, new = before.rows, after.rows
    status = _status(before, after, min_count)
    change, error = new["share"] - old["share"], np.sqrt(old["variance"] + new["variance"])
    ratio = new["trip_ends_per_day"] / old["trip_ends_per_day"]
    log_variance = sum(r["log_variance"] + r["variance"] / r["share"] ** 2 for r in (old, new))
    factor = np.exp(_REACH * np.sqrt(log_variance).clip(upper=10))
    city_change = after.city / after.city.sum() - before.city / before.city.sum()
    figures = pd.DataFrame(
        {
            "share_change": change,
            "share_change_low": change - _REACH * error,
            "share_change_high": change + _REACH * error,
            "share_change_against_city": change.sub(city_change, level="function"),
            "activity_ratio": ratio,
            "activity_ratio_low": ratio / factor,
            "activity_ratio_high": ratio * factor,
            "activity_ratio_against_city": ratio.div(after.city / before.city, level="function"),
            "zone_activity_ratio": new["per_day"] / old["per_day"],
        }
    ).where(status.isin(["compared", "has_gap"]), axis=0)

    is_tested = (status == "compared") & (error > 0)
    p_values = 2 * stats.norm.sf(abs(change / error)[is_tested])
    is_sure = pd.Series(False, change.index)
    is_sure[is_tested] = stats.false_discovery_control(p_values) < _FALSE_DISCOVERIES
    is_significant = is_sure & (abs(change) >= _SMALLEST_CHANGE)
    return figures.assign(status=status, is_significant=is_significant).reset_index()


def _status(before: _Measured, after: _Measured, min_count: int) -> pd.Series:
    old, new = before.rows, after.rows
    growth = new["ends"].sum() / old["ends"].sum()
    cases = {
        "opened": (old["per_day"] == 0) & (new["ends"] / growth >= SURELY_SOME),
        "closed": (new["per_day"] == 0) & (old["ends"] * growth >= SURELY_SOME),
        "too_few_trips": (np.minimum(old["ends"], new["ends"]) < min_count)
        | (old["per_day"] * new["per_day"] == 0),
        "has_gap": old["has_gap"] | new["has_gap"] | (before.directions != after.directions),
    }
    return pd.Series(np.select(list(cases.values()), list(cases), "compared"), old.index)
