"""CSV, TSV and their kin. A malformed row is reported by line and never takes others with it."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from mixfunc_assets import limits
from mixfunc_assets.reading.formats import spaces
from mixfunc_assets.reading.formats.columns import (
    Batch,
    ColumnError,
    Layout,
    Request,
    by_role,
    find_layout,
    has_columns,
    table_of,
)

# The comma comes last: texts, decimal commas and coordinate pairs put it into the other kinds.
_DELIMITERS = "\t;|,"
_UNSEEN = str.maketrans("", "", _DELIMITERS + '"')
# Quoted texts, and numbers with a decimal comma between spaces.
_NO_DELIMITERS = re.compile(r'"[^"]*"|(?<!\S)-?\d+,\d+(?!\S)')
_SAMPLE_LINES, _PLAIN_LINES = 300, 20
_LINES_IN_A_RECORD = 200

csv.field_size_limit(limits.LINE_CHARACTERS)


def read(blocks: Iterator[str], request: Request) -> Iterator[Batch]:
    first = next(blocks, "")
    if not (understood := _plainly(first, request)):
        sample = first.split("\n", _SAMPLE_LINES)[:-1]
        if not any(line.translate(_UNSEEN).strip() for line in sample):
            return
        if rewrite := _split_by_spaces(sample):
            first, blocks = rewrite(first), map(rewrite, blocks)
            sample = first.split("\n", _SAMPLE_LINES)[:-1]
        understood = _understand(sample, request)
    delimiter, layout = understood
    line_number = layout.first_data_row + 1
    body = itertools.chain([first.split("\n", layout.first_data_row)[-1]], blocks, [""])
    carried = ""
    for block, following in itertools.pairwise(body):
        block = carried + block
        batch = _read_clean(block, line_number, delimiter, layout)
        carried = ""
        if batch is None:
            batch, carried = _read_by_record(block, line_number, delimiter, layout, not following)
        line_number += block.count("\n") - carried.count("\n")
        yield batch


def _plainly(block: str, request: Request) -> tuple[str, Layout] | None:
    """The fast way, for a header of the wanted names over some rows that are as wide as it."""
    lines = block.split("\n", _PLAIN_LINES)[:-1]
    delimiters = [own for own in _DELIMITERS if lines and own in lines[0]]
    if len(delimiters) != 1 or not request.is_by_name:
        return None
    rows = [_cells(line, delimiters[0]) for line in lines]
    if len({len(row) for row in rows}) == 1 and has_columns(rows[0], request):
        return delimiters[0], find_layout(rows, request)
    return None


def _split_by_spaces(lines: list[str]) -> Callable[[str], str] | None:
    """Only where no delimiter is in most lines, but for commas that may all be decimal."""
    bare = [_NO_DELIMITERS.sub("", line) for line in lines if line.strip()]
    if any(2 * sum(delimiter in line for line in bare) > len(bare) for delimiter in _DELIMITERS):
        return None
    return spaces.rewriting(lines)


def _understand(lines: list[str], request: Request) -> tuple[str, Layout]:
    """The delimiter under which the wanted columns exist and the rows are equally wide."""
    readings = []
    errors = []
    for delimiter in _DELIMITERS:
        rows = [_cells(line, delimiter) for line in lines]
        try:
            layout = find_layout(rows, request)
        except ColumnError as error:
            errors.append((sum(len(row) > 1 for row in rows), error))
            continue
        fitting = sum(len(row) == layout.width > 1 for row in rows)
        readings.append((fitting, delimiter, layout))
    if not readings:
        raise max(errors, key=lambda item: item[0])[1]
    best = max(fitting for fitting, _, _ in readings)
    return next(reading[1:] for reading in readings if reading[0] >= 0.9 * best)


def _cells(line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        return line.split(delimiter)
    return next(_reader([line], delimiter, strict=False), [])


def _read_clean(block: str, first_line: int, delimiter: str, layout: Layout) -> Batch | None:
    """The fast way, for a block in which every line is one whole record."""
    last_line = block[block.rfind("\n", 0, -1) + 1 :]
    if last_line.count('"') % 2:
        return None
    names = [str(position) for position in range(layout.width)]
    wanted = sorted({names[position] for among in layout.positions.values() for position in among})
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(block.encode()),
            pyarrow.csv.ReadOptions(
                column_names=names, block_size=4 * len(block) + 1, use_threads=False
            ),
            pyarrow.csv.ParseOptions(delimiter=delimiter),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted
            ),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != block.count("\n") or ('"' in block and delimiter + ' "' in block):
        return None
    roles = pa.table(by_role(layout.positions, lambda position: table[str(position)]))
    return Batch(roles, first_line + np.arange(len(table)), [], None, delimiter == ";")


def _read_by_record(
    block: str, first_line: int, delimiter: str, layout: Layout, is_last: bool
) -> tuple[Batch, str]:
    """The batch, and the closing lines whose record may go on in the next block."""
    lines = block.split("\n")[:-1]
    stop = len(lines) if is_last else max(len(lines) - _LINES_IN_A_RECORD, 0)
    rows, numbers, malformed = [], [], []
    at = 0
    while at < stop:
        line, used = lines[at], 1
        if line.strip(delimiter + " "):
            row = line.split(delimiter)
            if '"' in line:
                row, used = _quoted_record(lines, at, delimiter, layout.width) or (row, 1)
            if _fits(row, layout.width):
                rows.append(row)
                numbers.append(first_line + at)
            else:
                malformed.append(first_line + at)
        at += used
    table = table_of(rows, layout)
    batch = Batch(table, np.array(numbers, int), malformed, None, delimiter == ";")
    return batch, "".join(line + "\n" for line in lines[at:])


def _quoted_record(
    lines: list[str], at: int, delimiter: str, width: int
) -> tuple[list[str], int] | None:
    """The record that starts at a line and the lines it takes, unless its quotes are just text."""
    end = min(at + _LINES_IN_A_RECORD, len(lines))
    reader = _reader((lines[index] + "\n" for index in range(at, end)), delimiter, strict=True)
    try:
        row = next(reader)
    except csv.Error:
        return None
    taken = lines[at : at + reader.line_num]
    # Two stray quotes pair up across rows that are each whole by themselves.
    numbered = (at for line in taken for at in _numbers_of_a_row(line.split(delimiter), width))
    if not _fits(row, width) or (len(taken) > 1 and max(Counter(numbered).values(), default=0) > 1):
        return None
    return row, len(taken)


def _numbers_of_a_row(cells: list[str], width: int) -> list[int]:
    """Where its numbers are, counted from both ends.

    Prose can hold as many commas as a row does, but rows have their numbers in the same cells.
    """
    found = [at for at, cell in enumerate(cells) if cell.strip(' "[(-')[:1].isdigit()]
    return [*found, *(at - len(cells) for at in found)] if len(cells) >= width else []


def _fits(row: list[str], width: int) -> bool:
    return len(row) == width or (len(row) > width and not "".join(row[width:]).strip())


def _reader(lines: Iterator[str] | list[str], delimiter: str, strict: bool) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
