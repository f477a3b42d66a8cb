"""Times in any common spelling to the city's wall clock."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.ingest import values
from mixfunc_assets.settings import Source

_WALL_CLOCK = pa.timestamp("us")
_DAY_AND_MONTH = r"^(?P<first>\d{1,2})[/-](?P<second>\d{1,2})[/-](?P<year>\d{4}|\d{2})\b"
_OFFSET = r"((?::\d\d|\d{6})(?:\.\d+)?(?: ?[AaPp][Mm])? ?(?:UTC|GMT)?)[+-]\d\d(?::?\d\d)?"
_NAIVE_FORMATS = [
    f"{date} {clock}"
    for date in ("%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")
    for clock in ("%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M")
]
_ZONED_FORMATS = ["%a %b %d %H:%M:%S %z %Y", "%a, %d %b %Y %H:%M:%S %z"]

# Each rewrites one habit toward ISO 8601.
_RESPELLINGS = [
    (r"^(\d{4})\s*[年/.]\s*(\d{1,2})\s*[月/.]\s*(\d{1,2})(日\s*|,?\s+)", r"\1-\2-\3 "),
    (r"^(\d{1,2})\.(\d{1,2})\.(\d{4}|\d{2}),?\s+", r"\3-\2-\1 "),
    (r"^(\d{2}-\d{1,2}-\d{1,2} )", r"20\1"),
    (r"^((?:19|20)\d\d)(\d\d)(\d\d)[T ]?(\d\d)(\d\d)(\d\d)(Z?)$", r"\1-\2-\3 \4:\5:\6\7"),
    (r"^((?:19|20)\d\d)(\d\d)(\d\d)[T ]?(\d\d)(\d\d)$", r"\1-\2-\3 \4:\5"),
    (r"(\d)[时点：](\d+)分?$", r"\1:\2"),
    (r"(\d)[时点：](\d+)[分：](\d+)秒?$", r"\1:\2:\3"),
    (r"上午 ?(.*)$", r"\1 AM"),
    (r"下午 ?(.*)$", r"\1 PM"),
    (r"(\d)[\x{a0}\x{202f}]?([AaPp][Mm])$", r"\1 \2"),
    (r"^(\d.*:\d\d(?:\.\d+)?) ?(?:UTC|GMT)?([+-]\d\d(?::?\d\d)?)$", r"\1\2"),
    (r"^(\d.*) (UTC|GMT)$", r"\1Z"),
    (r" (UTC|GMT)$", " +0000"),
    (r"^(\d.*[T ]\d+:\d\d)([Z+-])", r"\1:00\2"),
]

_PARSE = r"""
with tidied as (
    select value as text, try_cast(replace(value, ',', '.') as double) as number from input
)
select
    case
        when number between 1e8 and 1e10 then to_timestamp(number)
        when number between 6e11 and 1e13 then to_timestamp(number / 1e3)
        when number between 6e14 and 1e16 then to_timestamp(number / 1e6)
        when number between 6e17 and 1e19 then to_timestamp(number / 1e9)
        when regexp_matches(text, '^[A-Z][a-z]{2},? .*[+-]\d{4}')
            then try_strptime(text, $zoned_formats)
        when regexp_matches(text, ':\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)$')
            then try_cast(text as timestamptz)
    end as zoned,
    case
        when zoned is not null then null
        -- Excel counts days from the end of 1899.
        when number between 3e4 and 8e4
            then timestamp '1899-12-30' + to_seconds(round(number * 86400))
        when regexp_matches(text, '[A-SU-Za-z]') then try_strptime(text, $naive_formats)
        else try_cast(text as timestamp)
    end as naive
from tidied
"""


class TimeReader:
    """Reads the time columns of one file. `whole_file` goes through them once more, if needed."""

    def __init__(
        self, source: Source, city_timezone: str, whole_file: Callable[[], Iterator[pa.Array]]
    ) -> None:
        self._source = source
        self._city_timezone = city_timezone
        self._whole_file = whole_file

    def read(self, column: pa.ChunkedArray) -> pa.Array:
        """Local times; null where a value is no time or lies outside 1990 to 2099."""
        column = values.untyped(column)
        if pa.types.is_timestamp(column.type) and column.type.tz:
            local = self._from_labelled(column)
        elif pa.types.is_timestamp(column.type):
            local = self._from_source_clock(column.cast(_WALL_CLOCK, safe=False))
        else:
            local = self._parse(values.texts(column))
        year = pc.year(local)
        return pc.if_else(pc.and_(pc.greater_equal(year, 1990), pc.less(year, 2100)), local, None)

    def runs_backwards(self, start: pa.Array, end: pa.Array) -> pa.Array:
        """Whether each end is before its start, other than by the clocks going back."""
        earlier = pc.less(end, start).fill_null(False)
        zone = self._city_timezone
        began = pc.assume_timezone(
            start.filter(earlier), zone, ambiguous="earliest", nonexistent="earliest"
        )
        ended = pc.assume_timezone(
            end.filter(earlier), zone, ambiguous="latest", nonexistent="latest"
        )
        return pc.replace_with_mask(earlier, earlier, pc.less(ended, began))

    def _parse(self, text: pa.Array) -> pa.Array:
        if self._source.time_format:
            return self._parse_as_told(text, self._source.time_format)
        with suppress(pa.ArrowInvalid):
            return self._from_source_clock(text.cast(_WALL_CLOCK))
        if pc.any(pc.match_substring_regex(text, _DAY_AND_MONTH)).as_py():
            order = r"\3-\2-\1 " if self._day_comes_first else r"\3-\1-\2 "
            text = pc.replace_substring_regex(text, _DAY_AND_MONTH + r",?\s*", order)
        for pattern, replacement in _RESPELLINGS:
            text = pc.replace_substring_regex(text, pattern, replacement)
        parsed = self._query(
            _PARSE,
            self._without_false_offsets(text),
            zoned_formats=_ZONED_FORMATS,
            naive_formats=_NAIVE_FORMATS,
        )
        naive = self._from_source_clock(parsed["naive"].combine_chunks())
        return pc.coalesce(self._from_labelled(parsed["zoned"].combine_chunks()), naive)

    def _parse_as_told(self, text: pa.Array, pattern: str) -> pa.Array:
        if "%z" in pattern:
            text = self._without_false_offsets(text)
        try:
            table = self._query("select try_strptime(value, $form) from input", text, form=pattern)
        except duckdb.Error as error:
            raise MixfuncError(f'time_format "{pattern}" is not usable: {error}') from None
        parsed = table.column(0).combine_chunks()
        return self._from_labelled(parsed) if parsed.type.tz else self._from_source_clock(parsed)

    @staticmethod
    def _query(sql: str, text: pa.Array, **parameters: object) -> pa.Table:
        with duckdb.connect() as connection:
            connection.execute("set timezone = 'UTC'")
            connection.register("input", pa.table({"value": text}))
            return connection.sql(sql, params=parameters).to_arrow_table()

    def _without_false_offsets(self, text: pa.Array) -> pa.Array:
        if self._source.clock != "local":
            return text
        return pc.replace_substring_regex(text, _OFFSET, r"\1+0000")

    def _from_labelled(self, zoned: pa.Array) -> pa.Array:
        if self._source.clock != "local":
            return self._to_city(zoned)
        return self._from_source_clock(pc.local_timestamp(zoned).cast(_WALL_CLOCK, safe=False))

    def _from_source_clock(self, naive: pa.Array) -> pa.Array:
        if self._source.timezone in (None, self._city_timezone):
            return naive
        zoned = pc.assume_timezone(
            naive, self._source.timezone, ambiguous="earliest", nonexistent="latest"
        )
        return self._to_city(zoned)

    def _to_city(self, zoned: pa.Array) -> pa.Array:
        return pc.local_timestamp(zoned.cast(pa.timestamp("us", self._city_timezone), safe=False))

    @cached_property
    def _day_comes_first(self) -> bool:
        return day_comes_first(self._whole_file(), self._source.kind)


def day_comes_first(columns: Iterable[pa.Array], kind: str) -> bool:
    """Whether dates like 03/04/2016 start with the day. Only a number over 12 can tell."""
    example = ""
    for column in columns:
        text = values.texts(column)
        text = text.filter(pc.match_substring_regex(text, _DAY_AND_MONTH))
        if not len(text):
            continue
        example = text[0].as_py()
        parts = pc.extract_regex(text, _DAY_AND_MONTH)
        first, second = (values.numbers(parts.field(name)) for name in ("first", "second"))
        day_first = ((first > 12) & (first <= 31) & (second <= 12)).any()
        month_first = ((second > 12) & (second <= 31) & (first <= 12)).any()
        if day_first != month_first:
            return bool(day_first)
        if day_first:
            break
    raise MixfuncError(
        f'cannot tell the day from the month in times like "{example}".\n'
        f'Set time_format under [{kind}], such as "%d/%m/%Y %H:%M" or "%m/%d/%Y %I:%M:%S %p".'
    )
