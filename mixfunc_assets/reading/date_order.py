"""Which number of a date such as 03/04/16 is the day, the month and the year."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading import values

Date = tuple[int, int, int]

ISO_DATE = r"^(\d{4})-(\d\d)-(\d\d)"
_SHORT_DATE = r"^(\d{1,2})%s(\d{1,2})%s(\d{4}|\d{2})(?:T|,?\s+|$)"
_SLASHED, _DOTTED = (_SHORT_DATE % (mark, mark) for mark in ("[/-]", r"\."))
# The positions of the year, the month and the day.
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = (2, 1, 0), (2, 0, 1), (0, 1, 2)
_ORDERS = (_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST)
_NEARLY_ALL = 0.9
# Read the wrong way round, a run of days looks like the same day of year after year.
_MOST_YEARS_OF_ONE_DAY = 3
# More dates than two months have up to the 12th.
_MANY_DATES = 24


class DateOrder:
    """Learns the order from the dates of one file. `whole_file` yields its time columns again."""

    def __init__(self, whole_file: Callable[[], Iterator[pa.Array]], kind: str) -> None:
        self._whole_file = whole_file
        self._kind = kind
        self._seen: dict[str, set[Date]] = {_SLASHED: set(), _DOTTED: set()}
        self._chosen: dict[str, Date] = {}
        self._passed_iso_dates = False

    def note_iso_dates(self) -> bool:
        """Note a column of ISO dates alone. True if they may be read as they stand."""
        self._passed_iso_dates |= not self._chosen
        return not self._chosen

    def to_iso(self, text: pa.Array) -> pa.Array:
        """The text with every date in the order year, month, day."""
        found = {pattern: _dates(text, pattern) for pattern in self._seen}
        has_iso_dates = pc.any(pc.match_substring_regex(text, ISO_DATE)).as_py()
        if not self._chosen and not any(found.values()):
            self._passed_iso_dates |= bool(has_iso_dates)
            return text
        if has_iso_dates or self._passed_iso_dates:
            # Rows that are already read cannot be turned back.
            if self._iso_dates == "doubtful" or (
                self._iso_dates == "swapped" and self._passed_iso_dates
            ):
                raise MixfuncError(
                    "Excel seems to have swapped day and month in the dates up to the 12th.\n"
                    f"Set time_format under [{self._kind}] to the form of the other dates, such as "
                    '"%d/%m/%Y %H:%M", or export the file again without Excel.'
                )
            text = self.unswapped(text)
        for pattern, dates in found.items():
            if dates:
                year, month, day = (at + 1 for at in self._order(pattern, dates))
                text = pc.replace_substring_regex(text, pattern, rf"\{year}-\{month}-\{day} ")
                # The centuries of strptime.
                text = pc.replace_substring_regex(text, r"^((?:69|[7-9]\d)-\d+-\d+ )", r"19\1")
                text = pc.replace_substring_regex(text, r"^(\d\d-\d+-\d+ )", r"20\1")
        return text

    def unswapped(self, text: pa.Array) -> pa.Array:
        """The text with its ISO dates as they were before Excel; null where that is in doubt."""
        if self._iso_dates == "swapped":
            return pc.replace_substring_regex(text, ISO_DATE, r"\1-\3-\2")
        return pa.nulls(len(text), pa.string()) if self._iso_dates == "doubtful" else text

    def _order(self, pattern: str, dates: set[Date]) -> Date:
        seen = self._seen[pattern]
        seen |= dates
        if pattern not in self._chosen and len(_possible_orders(seen)) > 1:
            for column in self._whole_file():
                seen |= _dates(values.texts(column), pattern)
                if len(_possible_orders(seen)) <= 1:
                    break
        orders = _possible_orders(seen)
        # Whoever writes dots puts the day before the month, unless a date shows otherwise.
        if pattern == _DOTTED and _DAY_FIRST in orders:
            orders = [order for order in orders if order != _MONTH_FIRST]
        if len(orders) == 1:
            self._chosen.setdefault(pattern, orders[0])
        if pattern in self._chosen and self._chosen[pattern] in orders:
            return self._chosen[pattern]
        if not any(_fits(date, order) for date in seen for order in _ORDERS):
            return _DAY_FIRST
        raise self._question(min(dates), "." if pattern == _DOTTED else "/", orders)

    def _question(self, date: Date, mark: str, orders: list[Date]) -> MixfuncError:
        example = mark.join(f"{number:02}" for number in date)
        year = "%Y" if date[2] > 99 else "%y"
        forms = {_DAY_FIRST: ("%d", "%m", year), _MONTH_FIRST: ("%m", "%d", year)}
        choices = " or ".join(
            f'"{mark.join(forms.get(order, ("%y", "%m", "%d")))} %H:%M:%S"'
            for order in (orders if len(orders) > 1 else forms)
        )
        if len(orders) > 1:
            other = "year" if _YEAR_FIRST in orders else "month"
            cause = f'cannot tell the day from the {other} in dates like "{example}".\n'
        else:
            cause = (
                f'its dates like "{example}" are not all in one order.\n'
                "Save them in one order. If only a few are wrong, they can be rejected: "
            )
        return MixfuncError(f"{cause}Set time_format under [{self._kind}], such as {choices}.")

    @cached_property
    def _iso_dates(self) -> Literal["as_written", "swapped", "doubtful"]:
        """Excel in another locale reads 06/10 as 10 June, and leaves 13/10 as text."""
        iso: set[Date] = set()
        left_as_text: set[Date] = set()
        for column in self._whole_file():
            text = values.texts(column)
            iso |= _dates(text, ISO_DATE)
            left_as_text |= _dates(text, _SLASHED) | _dates(text, _DOTTED)
            if any(day > 12 for _, _, day in iso) or any(max(d[:2]) <= 12 for d in left_as_text):
                return "as_written"
        movable = [date for date in iso if date[1] != date[2]]
        if not movable or not left_as_text:
            return "as_written"
        months = {year % 100 * 12 + min(first, second) for first, second, year in left_as_text}
        # A file may end before the 13th of its last month.
        months |= {month + 1 for month in months}
        fit_as_written, fit_swapped = (
            sum(date[0] % 100 * 12 + date[at] in months for date in movable) / len(movable)
            for at in (1, 2)
        )
        # No change of spelling falls on the 13th of month after month.
        if fit_swapped >= _NEARLY_ALL and (
            fit_as_written < _NEARLY_ALL or len(movable) > _MANY_DATES
        ):
            return "swapped"
        return "as_written" if fit_as_written > fit_swapped or not fit_swapped else "doubtful"


def _dates(text: pa.Array, pattern: str) -> set[Date]:
    """The distinct dates, as their three numbers in the order of the text."""
    dated = text.filter(pc.match_substring_regex(text, pattern))
    starts = pc.unique(pc.utf8_slice_codeunits(dated, 0, 10)).to_pylist()
    numbers = (re.findall("[0-9]+", start) for start in starts)
    return {(int(first), int(second), int(third)) for first, second, third, *_ in numbers}


def _fits(date: Date, order: Date) -> bool:
    return 1 <= date[order[1]] <= 12 and 1 <= date[order[2]] <= 31


def _possible_orders(seen: set[Date]) -> list[Date]:
    dates = [date for date in seen if any(_fits(date, order) for order in _ORDERS)]
    orders = [order for order in _ORDERS if all(_fits(date, order) for date in dates)]
    short = [date for date in dates if date[2] < 100]
    # Beside 25/10/2016, the date 16/10/25 is in another order, not nine years later.
    full_years = {date[2] % 100 for date in dates if date[2] >= 100}
    if short and all(date[0] in full_years and date[2] not in full_years for date in short):
        return []

    def is_yearly(order: Date) -> bool:
        years, _, days = (len({date[at] for date in short}) for at in order)
        return years > max(days, _MOST_YEARS_OF_ONE_DAY)

    return [order for order in orders if not is_yearly(order)] or orders
