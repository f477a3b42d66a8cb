"""Which of a file's times is meant."""

import pandas as pd
import pyarrow as pa

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.guessing import cells, clocks, names
from mixfunc_assets.guessing.guess import Guess
from mixfunc_assets.settings import Source

_SAME_MOMENT = pd.Timedelta(seconds=2)
_USUAL_RIDE = (pd.Timedelta(minutes=1), pd.Timedelta(hours=3))


def ask_format(guess: Guess, error: MixfuncError) -> None:
    # The reader's message names the section of a source that only stands in here.
    question = str(error).replace(f" under [{Source.kind}]", "").replace("\n", " ")
    guess.ask_key("time_format", question[0].upper() + question[1:])


class Times:
    """The columns of a sample that hold times of day. Without a time zone, they are read as UTC."""

    def __init__(self, table: pa.Table, timezone: str | None) -> None:
        self._table, self._timezone = table, timezone
        self._read: dict[str, pd.Series] = {}
        # Why a column cannot be read without a `time_format`.
        self._ambiguous: dict[str, MixfuncError] = {}
        for name in table.column_names:
            self._consider(name)

    @property
    def columns(self) -> list[str]:
        return list(self._read)

    def choose_moment(self, guess: Guess, role: str) -> None:
        """The time of a post or a fix."""
        own = [name for name in self._events() if not names.means("not_the_post", name)]
        own = [name for name in own if self._read[name].nunique() > 1] or own
        if own or not self._read:
            guess.take(role, self._distinct(own), self._table.column_names)
        else:
            why = "Its times seem to be those of an account or an upload."
            guess.ask_column(role, self._table.column_names, False, why)
        self._settle(guess, role)

    def choose_start_and_end(self, guess: Guess, start_role: str, end_role: str) -> None:
        own = self._distinct(self._events())
        starts, ends = names.named("origin", own), names.named("destination", own)
        starts, ends = [n for n in starts if n not in ends], [n for n in ends if n not in starts]
        others = [name for name in own if name not in starts + ends]
        rides = [
            (start, end)
            for start in starts or others
            for end in ends or others
            if self._is_ride(start, end)
        ]
        if len(rides) == 1 and len(starts) < 2 and len(ends) < 2:
            starts, ends = ([name] for name in rides[0])
        starts = starts or others
        guess.take(start_role, starts, self._table.column_names)
        if ends:
            guess.take(end_role, ends)
        elif rest := [name for name in others if [name] != starts]:
            guess.ask_column(end_role, rest, is_optional=True)
        self._settle(guess, start_role, end_role)

    def _consider(self, name: str) -> None:
        text = cells.text(self._table[name])
        if not cells.match(text, r"\d"):
            return
        try:
            times = clocks.read_times(self._table[name], self._timezone or "UTC")
        except MixfuncError as error:
            self._ambiguous[name] = error
            times = pd.to_datetime(text, format="mixed", errors="coerce", utc=True)
            times = times.dt.tz_localize(None).reindex(range(len(self._table)))
        has_clock = (times.dropna() != times.dropna().dt.normalize()).any()
        if times.notna().mean() <= cells.MOSTLY or not has_clock:
            return
        # Ids pass for Unix times, but spread over decades.
        is_id = (
            cells.are_numbers(text)
            and not names.means("time", name)
            and (
                not name.isdigit()
                or times.quantile(0.9) - times.quantile(0.1) > pd.Timedelta(days=1500)
            )
        )
        if not is_id:
            self._read[name] = times

    def _events(self) -> list[str]:
        return [name for name in self._read if not names.means("bookkeeping", name)]

    def _distinct(self, columns: list[str]) -> list[str]:
        """One of each set of columns that spell the same times."""
        kept: list[str] = []
        for name in sorted(columns, key=lambda name: -self._read[name].count()):
            gaps = ((self._read[name] - self._read[other]).abs().dropna() for other in kept)
            if not any((gap <= _SAME_MOMENT).mean() > 0.99 for gap in gaps):
                kept.append(name)
        return kept

    def _is_ride(self, start: str, end: str) -> bool:
        lasts = (self._read[end] - self._read[start]).dropna()
        # A constant gap is the same moment on two clocks.
        return bool(
            (lasts >= pd.Timedelta(0)).mean() > 0.9
            and _USUAL_RIDE[0] <= lasts.median() <= _USUAL_RIDE[1]
            and not (lasts.dt.total_seconds() % 3600 == 0).all()
        )

    def _settle(self, guess: Guess, *roles: str) -> None:
        chosen = [name for role in roles if (name := guess.column(role))]
        unclear = [name for name in chosen or self._read if name in self._ambiguous]
        if unclear:
            ask_format(guess, self._ambiguous[unclear[0]])
        elif (name := guess.column(roles[0])) and self._timezone:
            clocks.settle(guess, self._table, name, self._timezone)
