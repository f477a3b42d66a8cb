"""Rows that were delivered twice: a file again, a month again, or a month whole and in parts."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

# So many equal rows in two files are a second delivery; a few can be chance.
_ROWS_BEYOND_CHANCE = 100
_SAMPLE_ROWS = 4096
# Where nine rows in ten are unlike any other, 20 of a sample do not all match by chance.
_DISTINCT_SHARE, _SAMPLED_BEYOND_CHANCE = 0.9, 20
# A whole is larger than its parts, so thousands of files need not be compared in pairs.
_WHOLES_TRIED = 8
_WRAP = 2**64


@dataclass(frozen=True, eq=False)
class Content:
    """Some rows, whatever their order and the format that they came in."""

    rows: int = 0
    # The sum of the rows' hashes, so the digests of parts add up to that of their whole.
    digest: int = 0
    # The smallest hashes, in order: every file samples the same rows.
    sample: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    # In millionths, the trips that they stand for.
    trips: int = 0

    @classmethod
    def of(cls, hashes: np.ndarray, trips: int = 0) -> "Content":
        smallest = np.partition(hashes, min(_SAMPLE_ROWS, len(hashes)) - 1)[:_SAMPLE_ROWS]
        return cls(len(hashes), int(hashes.sum()), np.sort(smallest), trips)

    def __add__(self, other: "Content") -> "Content":
        sample = np.sort(np.concatenate([self.sample, other.sample]))[:_SAMPLE_ROWS].copy()
        digest = (self.digest + other.digest) % _WRAP
        return Content(self.rows + other.rows, digest, sample, self.trips + other.trips)

    def rows_seen_in(self, whole: "Content") -> int | None:
        """How many sampled rows are in the whole too. None if one is known to be missing."""
        sample = self.sample
        # Most files differ in the first hash already.
        at = whole.sample.searchsorted(sample[0])
        if at < len(whole.sample) and whole.sample[at] != sample[0]:
            return None
        if whole.rows > len(whole.sample):
            sample = sample[sample < whole.sample[-1]]
        hashes, counts = np.unique(sample, return_counts=True)
        held = whole.sample.searchsorted(hashes, "right") - whole.sample.searchsorted(hashes)
        return len(hashes) if (counts <= held).all() else None


def hashes_of(rows: pa.Table) -> np.ndarray:
    """One for each row, from its cells and the names of their columns."""
    total = np.zeros(len(rows), np.uint64)
    for name, column in zip(rows.column_names, rows.columns, strict=True):
        if column.null_count < len(column):
            own = _mixed(_cell_hashes(column.combine_chunks()) + zlib.crc32(name.encode()))
            total += own * column.is_valid().to_numpy() if column.null_count else own
    return total


def _cell_hashes(column: pa.Array) -> np.ndarray:
    if pa.types.is_primitive(column.type):
        cells = column.to_numpy(zero_copy_only=False)
        # As floats, since integers become those beside a null. Adding 0 drops the sign of zero.
        cells = cells if cells.dtype.kind == "M" else cells.astype(float) + 0.0
        return _mixed(np.where(np.isnan(cells), 1, cells.view(np.int64)))
    distinct = column.dictionary_encode(null_encoding="encode")
    hashes = pd.util.hash_array(distinct.dictionary.to_numpy(False), categorize=False)
    return np.asarray(hashes[distinct.indices.to_numpy()])


def _mixed(numbers: np.ndarray) -> np.ndarray:
    return np.asarray(pd.util.hash_array(numbers))


# A file, or a member of an archive, by month.
Delivery = dict[str, Content]


def find_copies(deliveries: Sequence[Delivery]) -> set[tuple[int, str]]:
    """The position and month of each delivery's rows that another one holds too."""
    # Each copy, and the position of its original.
    copies = dict(_repeats(deliveries))
    by_month: dict[str, dict[int, Content]] = defaultdict(dict)
    sizes = [sum(content.rows for content in delivery.values()) for delivery in deliveries]
    for at in sorted(range(len(deliveries)), key=lambda at: -sizes[at]):
        for month, content in deliveries[at].items():
            if (at, month) not in copies:
                by_month[month][at] = content

    strays: dict[tuple[int, str], int] = {}
    for month, contents in by_month.items():
        for _ in range(_WHOLES_TRIED):
            if len(contents) < 2:
                break
            original = max(contents, key=lambda at: contents[at].rows)
            whole = contents.pop(original)
            for at in _parts(whole, contents):
                copies[at, month] = original
                del contents[at]
            strays |= {(at, month): original for at in contents if _is_within(contents[at], whole)}
    # A few equal rows prove nothing, unless their file is known to be a copy or to have one.
    copied = {at for at, _ in copies}
    paired = copied | set(copies.values())
    return set(copies) | {
        (at, month)
        for (at, month), original in strays.items()
        if at in copied or (original in paired and sizes[at] < _ROWS_BEYOND_CHANCE)
    }


def _repeats(deliveries: Sequence[Delivery]) -> Iterator[tuple[tuple[int, str], int]]:
    first_with: dict[object, int] = {}
    for at, delivery in enumerate(deliveries):
        months = frozenset((month, content.digest) for month, content in delivery.items())
        for month, content in delivery.items():
            is_telling = content.rows >= _ROWS_BEYOND_CHANCE
            original = first_with.setdefault((month, content.digest) if is_telling else months, at)
            if original != at:
                yield (at, month), original


def _parts(whole: Content, others: dict[int, Content]) -> list[int]:
    seen = {at: n for at, other in others.items() if (n := other.rows_seen_in(whole)) is not None}
    if len(seen) > 1 and sum(others[at].digest for at in seen) % _WRAP == whole.digest:
        return list(seen)
    # Rows rounded to the hour and the zone are alike without being copies.
    if len(np.unique(whole.sample)) < _DISTINCT_SHARE * len(whole.sample):
        return []
    parts = [at for at, count in seen.items() if count >= _SAMPLED_BEYOND_CHANCE]
    # The last part may be too short to be in the sample.
    rest = (whole.digest - sum(others[at].digest for at in parts)) % _WRAP
    last = [at for at in seen if parts and at not in parts and others[at].digest == rest]
    return parts + last


def _is_within(few: Content, whole: Content) -> bool:
    return few.rows < _ROWS_BEYOND_CHANCE and few.rows_seen_in(whole) == few.rows
