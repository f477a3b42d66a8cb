"""For `init` and `check`: the columns of a table of counts, and what may be wrong with it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import pandas as pd

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.guessing import cells, clocks, names
from mixfunc_assets.guessing.guesser import Guesser
from mixfunc_assets.guessing.time_roles import Times
from mixfunc_assets.guessing.verdict import Finding
from mixfunc_assets.reading import counting
from mixfunc_assets.settings.base import UNKNOWN
from mixfunc_assets.settings.city import DAYS

if TYPE_CHECKING:
    from mixfunc_assets.sources.counts import Counts

# The patterns are model-labelled. A bare "in" may be into the station or into the zone.
_DIRECTIONS = {
    "departures": (r"depart|entr(y|ies)|tapin|boarding|^ons$|pickups|进站|上车",),
    "arrivals": (r"arrival|exits?|tapout|alight|^offs$|dropoffs|出站|下车",),
}
_HOUR = (r"hour|^hr$|^hh$|小时|时段", r"time|period|slot|interval")
_DATE = (r"date|^day$|日期",)
_DAY_TYPE = (r"daytype|typeofday|dayofweek|^dow$|^(week)?days?$|星期",)
_MONTH = (r"month|月份",)
_DAY = r"(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|(?:s|nes|rs|ur)?days?)?"
_MOST_DAY_TYPES = 20


def hint(file: Guesser) -> None:
    guess = file.guess
    for role, patterns in _DIRECTIONS.items():
        guess.take(role, names.named(patterns, file.numeric(file.free())))
    if Times(file.table, None).columns:
        file.moment("time")
    else:
        _hint_day_and_hour(file)
    file.place(takes_ids=True)
    if not _DIRECTIONS.keys() & guess.columns.keys():
        why = "Departures are trips that begin at the place, such as a metro's entries."
        for role in _DIRECTIONS:
            guess.ask_column(role, file.numeric(file.free()), is_optional=True, why=why)


def _hint_day_and_hour(file: Guesser) -> None:
    def readable(column: object) -> bool:
        return bool(pd.Series(column).notna().mean() > cells.MOSTLY)

    def is_date(name: str) -> bool:
        with suppress(MixfuncError):
            return readable(clocks.read_times(file.table[name], "UTC"))
        # Whether the day or the month comes first is asked later.
        return True

    guess = file.guess
    hours = [name for name in file.free() if readable(counting.hours(file.table[name]))]
    file.require("hour", names.best_named(_HOUR, hours))
    if dates := [name for name in names.named(_DATE, file.free()) if is_date(name)]:
        file.require("time", dates)
        return
    months = names.named(_MONTH, file.free())
    guess.take("month", [name for name in months if readable(counting.months(file.table[name]))])
    if "month" not in guess.columns:
        guess.ask_key("month", 'Give the month that the typical days stand for, such as "2019-10".')
    few = [name for name in file.varied() if file.cells[name].nunique() <= _MOST_DAY_TYPES]
    with_days = [n for n in few if any(_days(value) != [UNKNOWN] for value in set(file.cells[n]))]
    guess.take("day_type", with_days or names.named(_DAY_TYPE, file.free()))
    if "day_type" not in guess.columns:
        guess.notes["hour"] = "Without a day_type, one typical day stands for the whole week."
        return
    column = guess.column("day_type")
    found = sorted(set(file.cells[column]))[:_MOST_DAY_TYPES] if column else []
    day_types = {value: _days(value) for value in found}
    guess.set_key("day_types", day_types or UNKNOWN, "The days that each type stands for.")
    if not found or [UNKNOWN] in day_types.values():
        guess.questions["day_types"] = 'Give each type its days, such as ["sat", "sun"], or [].'


def _days(day_type: str) -> list[str]:
    name = day_type.lower()
    if re.fullmatch(r"weekdays?|work(ing)?[ _]?days?|工作日", name):
        return list(DAYS[:5])
    if re.fullmatch(r"weekends?([ _/&]+holidays?)?|周末", name):
        return list(DAYS[5:])
    if span := re.fullmatch(rf"{_DAY}(?:(?:[ _]to[ _]|[-–_]){_DAY})?", name):
        first, last = DAYS.index(span[1]), DAYS.index(span[2] or span[1])
        return [DAYS[(first + n) % 7] for n in range((last - first) % 7 + 1)]
    return [UNKNOWN]


def doubts(rows: pd.DataFrame, source: "Counts") -> Iterator[Finding]:
    """`rows` are consecutive ones: a sample that skips some would seem to have longer steps."""
    if len(unknown := rows.loc[rows["days"].isna(), "day_type"].fillna("").unique()):
        listed = ", ".join(f'"{name}"' for name in unknown[:8])
        yield Finding(
            f"day_types lacks {listed}, whose rows are not used. Give each its days under "
            "[counts], or [] to leave it out.",
            is_fatal=bool(rows["days"].isna().all()),
        )
    if set(rows["hour"].dropna()) == set(range(1, 25)):
        yield Finding(
            "its hours run from 1 to 24, and are read as the starts of hours. If they are the "
            "ends, save them less one."
        )
    place = ["zone", "station", "lon", "lat", "day_type"]
    times = rows[[*place, "time"]].drop_duplicates().sort_values("time")
    steps = times.groupby(place, dropna=False)["time"].diff().dropna() / pd.Timedelta(hours=1)
    step = steps.median()
    covers_the_day = rows["time"].dt.hour.nunique() * step >= 16
    if 1 < step <= 24 and (steps == step).mean() > 0.75 and covers_the_day:
        yield Finding(
            f"its counts are {step:g} hours apart, and each would be taken for one hour's. Give "
            "counts by the hour or less.",
            is_fatal=True,
        )
