"""Whatever the bytes, a row is read right or counted as rejected, or there is one message."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.formats import Request, read_batches
from mixfunc_assets.sources.posts import Posts

ROLES = ["user", "time", "lon", "lat", "text"]
NAMED = Posts(files="x", columns={role: role for role in ROLES})
BY_POSITION = Posts(files="x", columns={role: at + 1 for at, role in enumerate(ROLES)})
SEEDED = settings(max_examples=100, derandomize=True, deadline=None, database=None)
PIECES = [
    *(bytes([byte]) for byte in b'",;\t|\\{}[]: \0\x1a\x0b\x85\xff\xe4a1'),
    b'""',
    b"\xef\xbb\xbf",
]
NOISE = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map(b"".join)
ROWS = 12
DAMAGE = st.dictionaries(
    st.integers(0, ROWS - 1), st.tuples(st.integers(0, 100), st.integers(0, 100), NOISE), max_size=3
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("bytes") / "posts"


def cells(number):
    return [str(number), f"2019-03-05 20:{number:02}", "10.5", "50.5", f"post {number}"]


def delimited(delimiter, quote=""):
    return lambda row: delimiter.join(quote + cell + quote for cell in row).encode()


FORMS = {
    "commas": delimited(","),
    "tabs": delimited("\t"),
    "quoted": delimited(";", '"'),
    "json": lambda row: json.dumps(dict(zip(ROLES, row, strict=True))).encode(),
}


def read_lines(path, content, source=NAMED, batch_rows=1000):
    path.write_bytes(content)
    rows, malformed = {}, []
    for batch in read_batches(path, Request(source, batch_rows=batch_rows)):
        found = [[row[role] for role in ROLES] for row in batch.table.to_pylist()]
        rows |= dict(zip(batch.lines.tolist(), found, strict=True))
        malformed += batch.malformed_lines
    return rows, malformed


@pytest.mark.parametrize("form", FORMS)
@SEEDED
@given(damage=DAMAGE, batch_rows=st.sampled_from([8, 1000]), end=st.sampled_from([b"\n", b"\r\n"]))
def test_a_damaged_line_harms_no_other_and_is_counted(path, form, damage, batch_rows, end):
    lines = [FORMS[form](cells(number)) for number in range(ROWS)]
    for number, (at, length, noise) in damage.items():
        at = 1 + at % len(lines[number])
        lines[number] = lines[number][:at] + noise + lines[number][at + length :]
    header = [] if form == "json" else [FORMS[form](ROLES)]
    source = NAMED.model_copy(update={"encoding": "utf-8"})
    rows, malformed = read_lines(path, end.join(header + lines), source, batch_rows)
    for number, line in enumerate(range(len(header) + 1, len(header) + ROWS + 1)):
        if number not in damage:
            assert rows[line] == cells(number)
        elif lines[number].strip(b'",;\t '):
            assert (line in rows) != (line in malformed)


@pytest.mark.parametrize("source", [NAMED, BY_POSITION])
@SEEDED
@given(
    start=st.sampled_from([b"", b"\xff\xfe", b"user,time,lon,lat,text\n", b'{"text":']),
    rest=st.lists(NOISE | st.binary(max_size=8) | st.sampled_from([b"\n", b"\r"]), max_size=20),
)
def test_any_bytes_give_rows_or_one_message(path, source, start, rest):
    with suppress(MixfuncError):
        rows, malformed = read_lines(path, start + b"".join(rest), source)
        assert not rows.keys() & set(malformed)


@SEEDED
@given(
    st.lists(st.text(st.characters(codec="utf-8"), max_size=12), min_size=1, max_size=5),
    st.booleans(),
)
def test_what_a_json_writer_wrote_is_read_back(path, texts, escaped):
    records = [dict(zip(ROLES, [*cells(1)[:4], text], strict=True)) for text in texts]
    content = "\n".join(json.dumps(record, ensure_ascii=escaped) for record in records).encode()
    assert [row[-1] for row in read_lines(path, content)[0].values()] == texts


@pytest.mark.parametrize(
    "odd",
    [
        '"\\ud83d": 1',
        '"geometry": {"type": "Point", "coordinates": "\\ud83d"}',
        '"features": ["a"]',
        '"a": "\t"',
    ],
)
def test_an_odd_key_costs_a_record_nothing(path, odd):
    line = FORMS["json"](cells(1))[:-1] + f", {odd}}}\n".encode()
    assert read_lines(path, line * 2)[0] == {1: cells(1), 2: cells(1)}
