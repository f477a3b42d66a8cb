"""Which column identifies the zones, and whether a column of trips means the same ids."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from mixfunc_assets.guessing import cells, names
from mixfunc_assets.guessing.guess import Guess
from mixfunc_assets.reading import values
from mixfunc_assets.reading.files import find_files
from mixfunc_assets.reading.formats import Request, read_batches
from mixfunc_assets.settings import Source

# A zone in several pieces repeats its id: New York's 263 taxi zones have 260.
_MIN_DISTINCT = 0.9
# Trips also end outside the zones.
_MIN_FOUND = 0.7
_MAX_CHANCE = 1e-4


def read_attributes(settings: Source, folder: Path) -> pd.DataFrame:
    """Every column of the zones' files as text, without blank rows."""
    request = Request(settings, every_column=True)
    paths = find_files(settings, folder).values()
    tables = [batch.table for path in paths for batch in read_batches(path, request)]
    frames = [
        pd.DataFrame({n: cells.text(t[n]) for n in t.column_names}, range(len(t)), dtype="str")
        for t in tables
    ]
    rows = pd.concat(frames).dropna(how="all", ignore_index=True)
    return rows.drop(columns="geometry", errors="ignore")


class ZoneIds:
    """The columns of the zones that could be their ids."""

    def __init__(self, attributes: pd.DataFrame) -> None:
        self._attributes = attributes
        self.candidates = {
            name: _comparable(column)
            for name, column in attributes.items()
            if column.nunique() >= _MIN_DISTINCT * len(column)
            and not column.str.contains(r"^-?\d*[.,]\d+(?:[eE][+-]?\d+)?$|\(\s*-?\d+\.\d").any()
        }
        # The column that trips are joined to, and those that unproven ids of trips are found in.
        self._joined: str | None = None
        self._doubtful: list[str] = []

    def join(self, guess: Guess, role: str, columns: dict[str, pd.Series]) -> bool:
        """Give `role` the column that holds the zones' ids, or ask. False if none might."""
        proven = self.proven(columns)
        if proven and not self._has_rival(*proven[0], proven):
            name, self._joined = proven[0]
            guess.columns[role] = [name]
            return True
        keys = list(dict.fromkeys(key for ids in columns.values() for key in self.holding(ids)))
        self._doubtful += keys
        if columns:
            why = (
                f"Its ids overlap the zones' {' and '.join(keys)}, but may number something else, "
                "such as stations. Go on only if they mean the id under [zones]."
                if keys
                else "It has no coordinates, and most of its ids are in no column of the zones. "
                "Go on only if [zones] has an id that means the same: row numbers are none."
            )
            guess.ask_column(role, list(columns), is_optional=False, why=why)
        return bool(columns)

    def proven(self, columns: dict[str, pd.Series]) -> list[tuple[str, str]]:
        """Each column of trips with a candidate that means the same ids, the best match first."""
        pairs = [
            (name, key)
            for name, ids in columns.items()
            for key in self.holding(ids)
            if self._joined in (None, key)
            and (self.is_named_alike(name, key) or _is_no_coincidence(ids, self.candidates[key]))
        ]
        return sorted(pairs, key=lambda p: -_share_found(columns[p[0]], self.candidates[p[1]]))

    def choose(self, guess: Guess) -> None:
        """Give the zones their id, once the trips have been seen."""
        unique = [name for name in self.candidates if self._attributes[name].is_unique]
        unique = [name for name in unique if self._attributes[name].notna().all()]
        own = [name for name in self.candidates if not names.means("row_number", name)]
        called_ids = names.named("zone_id", self._attributes.columns)
        codes = [
            name
            for name in own
            if name in unique
            and not names.means("measure", name)
            and (names.means("code", name) or cells.match(self.candidates[name], r"^\S*\d\S*$"))
        ]
        if self._joined:
            guess.columns["id"] = [self._joined]
        elif self._doubtful:
            why = "Which column holds the ids that the trips use?"
            guess.ask_column("id", list(dict.fromkeys(self._doubtful)), False, why)
        elif sound := [name for name in called_ids if name in unique or self._is_in_pieces(name)]:
            guess.columns["id"] = sound[:1]
        elif repeated := [name for name in called_ids if self._attributes[name].nunique() > 1]:
            column = self._attributes[repeated[0]]
            why = (
                f"{len(column):,} polygons have {column.nunique():,} values of "
                f"{repeated[0]}. Polygons that share an id become one zone."
            )
            guess.ask_column("id", [*repeated, *codes], True, why)
        elif codes:
            guess.columns["id"] = (names.named("code", codes) or codes)[:1]

    def holding(self, ids: pd.Series) -> list[str]:
        """The candidates in which most of these ids are found."""
        return [key for key, own in self.candidates.items() if _share_found(ids, own) >= _MIN_FOUND]

    def in_another_order(self, ids: pd.Series) -> list[str]:
        """The candidates that hold these ids, but not in the order of the rows."""
        rows = np.arange(len(self._attributes)) + 1
        return [
            key
            for key in self.holding(ids)
            if np.mean(cells.numbers(self.candidates[key]) != rows) > 1 - _MIN_DISTINCT
        ]

    def row_numbers_are_ids(self, ids: pd.Series) -> bool:
        return any(not names.means("row_number", key) for key in self.holding(ids))

    def counts_rows(self, key: str) -> bool:
        own = cells.numbers(self.candidates[key]) if key in self.candidates else np.array([np.nan])
        return any(np.array_equal(own, np.arange(len(own)) + first) for first in (0, 1))

    def is_named_alike(self, name: str, key: str) -> bool:
        """Whether the names of a column of trips and one of the zones say that they go together."""
        # A bare "id" is the id of a zone, unless it only counts the rows.
        is_bare = key.lower() in ("id", "code") and not self.counts_rows(key)
        return not names.means("row_number", key) and names.name_the_same_thing(
            name, "zone" if is_bare else key
        )

    def _is_in_pieces(self, key: str) -> bool:
        """Whether the few rows that share an id also share their name, if they have one."""
        labels = names.best_named("name", self._attributes.columns)[:1]
        return (
            key in self.candidates
            and self._attributes[key].notna().all()
            and len(self._attributes[[key, *labels]].drop_duplicates())
            == self._attributes[key].nunique()
        )

    def _has_rival(self, name: str, key: str, proven: list[tuple[str, str]]) -> bool:
        """Whether the same column could as well be joined to other zones."""
        return any(
            other == name and not self.candidates[rival].equals(self.candidates[key])
            for other, rival in proven
        )


def _comparable(ids: Iterable[str]) -> pd.Series:
    return pd.Series(values.comparable(pa.array(ids, pa.string())).to_pandas(), dtype="str")


def _share_found(ids: pd.Series, among: pd.Series) -> float:
    return float(_comparable(ids.dropna()).isin(among).mean())


def _is_no_coincidence(ids: pd.Series, among: pd.Series) -> bool:
    """Whether the ids are found far more often than the numbers next to them would be."""
    distinct = _comparable(ids.dropna()).drop_duplicates()
    found = distinct.isin(among)
    is_number = distinct.str.fullmatch(r"\d{1,15}")
    if (found & ~is_number).sum() > found.sum() / 2:
        return bool(found.sum() > 1)
    if found.mean() < _MIN_FOUND or not is_number.any():
        return False
    neighbours = distinct[is_number].astype(int).to_numpy()[:, None] + [-2, -1, 1, 2]
    hits = np.isin(neighbours, cells.numbers(among))
    chance, share = (hits.sum() + 1) / (hits.size + 2), found.mean()
    # Hoeffding's bound, on a share that is so far above chance.
    return bool(share > chance and np.exp(-2 * len(found) * (share - chance) ** 2) < _MAX_CHANCE)
