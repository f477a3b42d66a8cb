"""The zones' activity by month and by part of the week."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mixfunc_assets.models.activity.feed import Feed
from mixfunc_assets.models.activity.usual import Usual
from mixfunc_assets.models.privacy import TRIP_ENDS_PER_COUNT, withheld_parts
from mixfunc_assets.models.shares.week import DAY, DAY_STARTS, HOUR_OF_DAY
from mixfunc_assets.models.tables import long

# Whether the day is off, and from and to which hour. A night is off if the day after it is.
DAYPARTS = {
    "weekday_morning": (False, 4, 10),
    "weekday_day": (False, 10, 17),
    "weekday_evening": (False, 17, 22),
    "weekday_night": (False, 22, 28),
    "weekend_day": (True, 4, 22),
    "weekend_night": (True, 22, 28),
}
_NIGHT_STARTS = 22


def by_month(usual: Usual, feed: Feed, min_count: int, months: Iterable[str]) -> pd.DataFrame:
    """Each month's total is published, so one that lacks a single zone lacks another too."""
    tables = []
    for month in months:
        trips, days = feed.trips(month, month), feed.weekdays(month, month)
        if not (ends := trips.sum(axis=(1, 2))).any():
            continue
        # A month of strays has no observed days, and takes the usual shares.
        shares = usual.split(trips, days).shares if days.any() else _usual(usual)
        rows = long(
            shares.mul(ends, axis=0)[~withheld_parts(ends, min_count)], "zone_id", "trip_ends"
        )
        tables.append(rows.assign(month=month))
    return pd.concat(tables) if tables else pd.DataFrame()


def _usual(usual: Usual) -> pd.DataFrame:
    weeks = usual.rates[..., usual.week.pooled_hour].sum(axis=(2, 3))
    return pd.DataFrame(weeks / weeks.sum(axis=1, keepdims=True), usual.zones, usual.functions)


def by_daypart(usual: Usual, trips: np.ndarray, min_count: int) -> pd.DataFrame:
    """Only for the zones whose hours may be published."""
    hour = HOUR_OF_DAY + DAY_STARTS
    is_off = np.array(usual.week.is_off)[(DAY + (hour >= _NIGHT_STARTS)) % 7]
    is_busy = trips.sum(axis=(1, 2)) >= TRIP_ENDS_PER_COUNT * min_count
    tables = []
    for daypart, (off, start, end) in DAYPARTS.items():
        credited = usual.credit(trips * ((is_off == off) & (hour >= start) & (hour < end)))
        ends = pd.DataFrame(credited, usual.zones, usual.functions)
        ends = ends[is_busy & (ends.sum(axis=1) >= min_count)]
        rows = long(ends.div(ends.sum(axis=1), axis=0), "zone_id")
        tables.append(rows.assign(daypart=daypart, trip_ends=ends.to_numpy().ravel()))
    return pd.concat(tables)
