"""The order of day, month and year, and properties of the reader of times."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd
import pyarrow as pa
import pytest
from helpers import read
from hypothesis import given, settings
from hypothesis import strategies as st

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.times import TimeReader
from mixfunc_assets.sources.posts import Posts

CITY = ZoneInfo("America/New_York")
quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def local(cells, batch=10_000, **options):
    batches = [pa.array(cells[at : at + batch], pa.string()) for at in range(0, len(cells), batch)]
    source = Posts(files="x", columns={"time": 1, "text": 2}, **options)
    reader = TimeReader(source, CITY.key, lambda: iter(batches))
    return [time for cells in batches for time in reader.read(cells).to_pylist()]


def days(first, count):
    return [datetime.fromisoformat(f"{first} 09:23") + timedelta(day) for day in range(count)]


def through_excel(times, form="%d/%m/%Y %H:%M"):
    return [t.replace(month=t.day, day=t.month) if t.day <= 12 else f"{t:{form}}" for t in times]


@pytest.mark.parametrize("mark", "/-.")
@pytest.mark.parametrize("order", ["ymd", "dmy", "mdy"])
def test_a_run_of_days_shows_where_a_two_digit_year_is(mark, order):
    times = days("2016-08-01", 14)
    form = mark.join(f"%{field}" for field in order) + " %H:%M"
    assert local([f"{time:{form}}" for time in times], batch=5) == times


@pytest.mark.parametrize("mark", "/-.")
def test_one_day_with_a_two_digit_year_asks_and_the_answer_cures_it(mark):
    cells = ["16/08/01 09:23".replace("/", mark)]
    with pytest.raises(MixfuncError, match=r"(?s)day from the year.*time_format"):
        local(cells)
    assert local(cells, time_format="%y/%m/%d %H:%M".replace("/", mark)) == days("2016-08-01", 1)


def test_an_order_that_changes_in_a_later_batch_stops_the_file():
    with pytest.raises(MixfuncError, match=r"(?s)not all in one order.*time_format"):
        local(["13/10/2016 09:23", "10/14/2016 09:23"], batch=1)
    with pytest.raises(MixfuncError, match="not all in one order"):
        local(["16/10/25 09:23", "25/10/2016 09:23"])


@pytest.mark.parametrize("options", [{}, {"time_format": "%d/%m/%Y %H:%M"}])
def test_days_that_excel_swapped_are_turned_back(tmp_path, options):
    times = days("2016-10-01", 31)
    rows = pd.DataFrame({"time": through_excel(times), "text": "hello", "lon": 1.5, "lat": 2.5})
    rows.to_excel(tmp_path / "posts.xlsx", index=False)
    source = Posts(files="x", columns={name: name for name in rows}, **options)
    assert read(tmp_path / "posts.xlsx", source)[0]["time"].tolist() == times


@pytest.mark.parametrize("form", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"])
def test_a_whole_year_that_excel_swapped_is_turned_back(form):
    times = days("2016-01-01", 366)
    assert local([str(cell) for cell in through_excel(times, form)]) == times


def test_swapped_days_found_too_late_ask_and_the_answer_cures_it():
    times = days("2016-10-01", 20)
    cells = [str(cell) for cell in through_excel(times)]
    with pytest.raises(MixfuncError, match=r"(?s)Excel.*time_format"):
        local(cells, batch=10)
    assert local(cells, batch=10, time_format="%d/%m/%Y %H:%M") == times


def test_a_spelling_that_changes_on_the_13th_swaps_nothing():
    times = days("2016-10-01", 31)
    assert local([str(t) if t.day <= 12 else f"{t:%d/%m/%Y %H:%M}" for t in times]) == times


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2016102521", datetime(2016, 10, 25, 21)),
        ("10/25/95 21:05", datetime(1995, 10, 25, 21, 5)),
        ("10.25.2016 21:05", datetime(2016, 10, 25, 21, 5)),
        ("1.47744E+09", None),
        ("2016-10-25 21:05:00 +8", None),
        ("2016-10-25 21:05:00 EST", None),
        ("00/00/0000 00:00", None),
    ],
)
def test_times_that_invite_a_misreading(cell, expected):
    assert local([cell]) == [expected]


def at(zone, form):
    return lambda time: f"{time.replace(tzinfo=CITY).astimezone(ZoneInfo(zone)):{form}}"


def naive(form):
    return lambda time: f"{time:{form}}"


CERTAIN = [
    *map(naive, ["%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y/%-m/%-d %-H:%M", "%Y.%m.%d %H:%M"]),
    *map(naive, ["%Y%m%d%H%M%S", "%Y年%m月%d日 %H时%M分", "%d %b %Y %H:%M", "%B %d, %Y %I:%M %p"]),
    naive("%Y-%m-%d %H:%M:%S,000"),
    at("UTC", "%Y-%m-%dT%H:%M:%S.000Z"),
    at("UTC", "%a, %d %b %Y %H:%M:%S GMT"),
    at("Asia/Kolkata", "%Y-%m-%d %H:%M%z"),
    at("Asia/Shanghai", "%a %b %d %H:%M:%S %z %Y"),
    lambda time: str(int(time.replace(tzinfo=CITY).timestamp())),
    lambda time: str(int(time.replace(tzinfo=CITY).timestamp() * 1000)),
    lambda time: str((time - datetime(1899, 12, 30)) / timedelta(1)),
]
SHORT = [
    naive(f"{date.replace('/', mark)} {clock}")
    for date in ("%d/%m/%Y", "%-m/%-d/%Y", "%d/%m/%y", "%m/%d/%y", "%y/%m/%d")
    for mark in "/-."
    for clock in ("%H:%M", "%I:%M:%S %p")
    # With dots, the day is taken to come first.
    if not (mark == "." and date.startswith(("%m", "%-m")))
]


@st.composite
def times_of_a_file(draw):
    first = datetime(1995, 1, 1) + timedelta(draw(st.integers(0, 13_000)))
    span = draw(st.sampled_from([1, 12, 31, 400])) * 24 * 60
    minutes = draw(st.lists(st.integers(0, span), min_size=1, max_size=20))
    # By way of UTC, so that none lies in the hour that the clocks skip.
    instants = (first.replace(tzinfo=UTC) + timedelta(minutes=minute) for minute in minutes)
    return [instant.astimezone(CITY).replace(tzinfo=None) for instant in instants]


@quick
@given(times_of_a_file(), st.randoms(), st.integers(7, 20))
def test_certain_spellings_mix_freely(times, random, batch):
    assert local([random.choice(CERTAIN)(time) for time in times], batch) == times


@quick
@given(times_of_a_file(), st.sampled_from(SHORT), st.randoms(), st.integers(7, 20))
def test_short_dates_among_others_are_read_right_or_ask(times, short, random, batch):
    cells = [random.choice([short, short, random.choice(CERTAIN)])(time) for time in times]
    try:
        assert local(cells, batch) == times
    except MixfuncError as error:
        assert "time_format" in str(error)


@quick
@given(
    st.lists(st.text(max_size=30) | st.text("0123456789/-.:, TZ+eE", max_size=25), max_size=30),
    st.sampled_from([None, "%Y-%m-%d %H:%M:%S", "%d/%m/%Y %H:%M"]),
    st.sampled_from([None, "UTC"]),
)
def test_any_text_is_a_time_or_rejected_and_spares_its_neighbours(junk, time_format, timezone):
    cells = ["2016-10-25 21:05:00", "infinity", "-infinity", "epoch", "99999-01-01 00:00:00", *junk]
    try:
        first, *others = local(cells, time_format=time_format, timezone=timezone)
    except MixfuncError as error:
        assert "time_format" in str(error)
        return
    assert first == datetime(2016, 10, 25, 17 if timezone else 21, 5)
    for cell, time in zip(cells[1:], others, strict=True):
        assert time is None or (1990 <= time.year < 2100 and re.search(r"\d", cell))
