"""Departures and arrivals at a place: hour by hour, or on typical days."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

import pydantic

from mixfunc_assets.guessing.verdict import Finding, Verdict
from mixfunc_assets.settings import roles as role
from mixfunc_assets.settings.city import Month
from mixfunc_assets.settings.sources import Fault
from mixfunc_assets.sources.kind import Monthly

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from mixfunc_assets.guessing.guesser import Guesser
    from mixfunc_assets.guessing.sampling import Sample
    from mixfunc_assets.reading.geography import Geography

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DIRECTIONS = ("departures", "arrivals")


def _known_day(name: str) -> str:
    for day in DAYS:
        if len(name) >= 3 and day.startswith(name.lower()):
            return day[:3]
    raise ValueError(f'"{name}" is no day. Use {", ".join(day[:3] for day in DAYS)}.')


class Counts(Monthly, frozen=True):
    kind = "counts"
    is_activity = True
    counts_trips = True
    roles = {
        "time": role.Time(),
        "month": role.Month(),
        "day_type": role.Code(),
        "hour": role.Hour(),
        "departures": role.Count(),
        "arrivals": role.Count(),
        "zone": role.Code(),
        "station": role.Code(),
    }
    time_role = "time"
    gives = ("all_zone_hours", "all_cell_hours")
    # A file may hold just the hour after midnight, so `review` judges all files together.
    needs_time_of_day = False

    # Of typical days: the month that they stand for, and the days of the week of each type.
    month: Month | None = None
    day_types: dict[str, list[Annotated[str, pydantic.AfterValidator(_known_day)]]] = {}

    @property
    def is_typical(self) -> bool:
        return "time" not in self.columns

    @pydantic.model_validator(mode="after")
    def _says_when_and_how_many(self) -> Self:
        given = set(self.columns)
        if not given & set(DIRECTIONS):
            raise ValueError('columns needs "departures", "arrivals" or both.')
        if not given & {"time", "hour"}:
            raise ValueError('columns needs "time", or "day_type" and "hour" for typical days.')
        if "hour" in given and self.timezone:
            raise ValueError("an hour is on the city's clock. Take out timezone.")
        if not self.is_typical:
            if self.month or self.day_types or given & {"month", "day_type"}:
                raise ValueError('give either "time", or the month and day types of typical days.')
        elif bool(self.month) == ("month" in given):
            raise ValueError(
                'typical days need either month = "2019-10" or a "month" in columns, and not both.'
            )
        elif bool(self.day_types) != ("day_type" in given):
            raise ValueError(
                '"day_type" in columns goes with day_types, such as '
                '{ weekday = ["mon", "tue", "wed", "thu", "fri"], weekend = ["sat", "sun"] }.'
            )
        return self

    @pydantic.model_validator(mode="after")
    def _each_day_has_one_type(self) -> Self:
        seen: dict[str, str] = {}
        for day_type, days in self.day_types.items():
            for day in days:
                if seen.setdefault(day, day_type) != day_type:
                    raise ValueError(
                        f'"{day}" is under {seen[day]} and {day_type}, so it would count twice. '
                        "Give [] to a day type that is to be left out."
                    )
        return self

    def complete(self, rows: "pa.Table") -> "pa.Table":
        from mixfunc_assets.sources import typical_days

        return typical_days.with_times(rows, self)

    def faults(self) -> list[Fault]:
        from pyarrow.compute import field

        from mixfunc_assets.reading import counting

        own = counting.faults([name for name in DIRECTIONS if name in self.columns])
        if "hour" not in self.columns:
            return own
        date = "date" if "time" in self.columns else "month"
        advice = f"have no {date}, or no hour such as 5 or 05:15. Check those columns"
        return [Fault("bad_time", field("time").is_null(), advice), *own]

    def millionths_of_trips(self, rows: "pa.Table") -> int:
        from mixfunc_assets.reading import counting

        # A day type that stands for no day is accounted for once.
        days = rows["days"].fill_null(1).to_numpy().clip(min=1)
        return sum(counting.millionths(rows[name], days) for name in DIRECTIONS)

    @staticmethod
    def locate(rows: "pa.Table", geography: "Geography") -> "pa.Table":
        import pyarrow as pa

        columns = {name: rows[name] for name in ("time", "weekdays", "days", *DIRECTIONS)}
        return pa.table(columns | geography.locate_place(rows, "").columns)

    @classmethod
    def hint(cls, file: "Guesser") -> None:
        from mixfunc_assets.sources import count_hints

        count_hints.hint(file)

    def diagnose(self, sample: "Sample") -> Iterator[Finding]:
        from mixfunc_assets.reading.rows import read_rows
        from mixfunc_assets.sources import count_hints

        first = next(read_rows(sample.file.path, self, self.timezone or "UTC"))
        return count_hints.doubts(first.table.to_pandas(), self)

    def review(
        self, rows: "pd.DataFrame", samples: "list[Sample]", folder: Path, verdict: Verdict
    ) -> None:
        if (rows["time"] == rows["time"].dt.normalize()).all():
            message = "its times have no time of day. Set time or hour under [counts.columns]."
            verdict.findings.append(Finding(f"{samples[0].file.name}: {message}", is_fatal=True))
        if self.is_typical:
            verdict.facts.append("typical days, each shown on the first of its month")
        del rows["weekdays"]
