"""Which files have been read. A file is known by its content, so only changes cost time."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from mixfunc_assets import atomic
from mixfunc_assets.compute import run_all
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.fingerprints import PACKAGE, code_fingerprint, fingerprint
from mixfunc_assets.reading.copies import find_copies
from mixfunc_assets.reading.counting import MILLIONTHS
from mixfunc_assets.reading.files import SourceFile, city_files, parts_of
from mixfunc_assets.reading.landing import UNDATED, Landed, land
from mixfunc_assets.settings import City, Source
from mixfunc_assets.store.contents import content_keys
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.parts import Part

READ = "read"
_MANY_FILES, _SMALL_BYTES, _SMALL_FILES_A_TASK = 1000, 1_000_000, 50
_COLUMNS = {
    "file": "str",
    "source_number": "int32",
    "file_key": "str",
    "month": "str",
    "outcome": "str",
    "row_count": "int64",
    "lines": pd.ArrowDtype(pa.list_(pa.int64())),
    # What the rows stand for. Null for a kind that does not count trips.
    "trips": "float64",
}


class Ledger:
    def __init__(self, city: City, warehouse: Warehouse, kind: str) -> None:
        self._city = city
        self._kind = kind
        self.sources: list[Any] = [source for source in city.sources if source.kind == kind]
        self.home, self.derived, self.compute = city.path.parent, warehouse.derived, city.compute
        self._folder = warehouse.derived / "read" / kind
        self._known_content = warehouse.derived / "read" / f"{kind}.json"
        self._known_keys = self._known_content.with_suffix(".keys")

    def update(
        self, derived: pd.DataFrame | None = None, adapt: Callable[[Any], Source] | None = None
    ) -> tuple[pd.DataFrame, list[str]]:
        """Read what is new. Returns a row per file, month and outcome, and the new files.

        Rows whose outcome is `READ` go on to be judged; the others are rejected already.
        `derived` lists parts that were made from another kind of source. `adapt` changes the
        settings by which a source is read.
        """
        files = city_files(self._city, self._kind)
        if adapt:
            files = [replace(file, source=adapt(file.source)) for file in files]
        keys = self._keys(files)
        rows = pd.concat([self._read(files, keys), derived], ignore_index=True)
        if files or (derived is not None and self._kind in self._city.kinds):
            self._refuse_empty_source(rows)
        wanted = (self._folder / key for key in {*keys, *rows["file_key"]})
        atomic.keep_only(wanted, among=self._folder.glob("*"))
        known = set(self._known_keys.read_text().split()) if self._known_keys.exists() else set()
        atomic.write_text(self._known_keys, "\n".join(keys))
        new = {key: file.name for key, file in zip(keys, files, strict=True) if key not in known}
        return rows, list(new.values())

    def read_ahead(self, most_bytes: int) -> list[Part]:
        """The parts that `update` will find, or none if the new files are larger than this."""
        files = city_files(self._city, self._kind)
        keys = self._keys(files)
        if _bytes(self._unread(files, keys).values()) > most_bytes:
            return []
        return self.parts(self._read(files, keys))

    def part(self, file_key: str, month: str) -> Path:
        return self._folder / file_key / f"{month}.parquet"

    def parts(self, files: pd.DataFrame) -> list[Part]:
        read = files.loc[
            files["outcome"] == READ, ["file_key", "month", "row_count", "source_number"]
        ]
        return [
            Part(key, month, count, self.part(key, month), source_number=number)
            for key, month, count, number in read.to_numpy()
        ]

    def empty_part(self, rows: pa.Table) -> Part:
        key = fingerprint(rows.schema, code_fingerprint(PACKAGE / "sources"))
        with atomic.replacing(self.part(key, "none")) as draft:
            pq.write_table(rows, draft)
        return Part(key, "none", 0, self.part(key, "none"))

    def undated_rows(self, files: pd.DataFrame) -> pd.DataFrame:
        """All rows of a kind of source that has no times, with the file of each."""
        parts = files[files["outcome"] == READ].sort_values(["source_number", "file"])
        if parts.empty:
            return pd.DataFrame({"file": [], "id": [], "geometry": []}, dtype="str")
        rows = pd.concat(
            [
                pq.read_table(self.part(key, UNDATED))
                .to_pandas()
                .assign(file=file, source_number=number)
                for file, number, key in parts[["file", "source_number", "file_key"]].to_numpy()
            ],
            ignore_index=True,
        )
        return rows.reset_index(names="row_number")

    def _unread(self, files: list[SourceFile], keys: list[str]) -> dict[Path, SourceFile]:
        folders = {self._folder / key: file for key, file in zip(keys, files, strict=True)}
        return {folder: file for folder, file in folders.items() if not folder.exists()}

    def _read(self, files: list[SourceFile], keys: list[str]) -> pd.DataFrame:
        timezone, unread = self._city.city.timezone, self._unread(files, keys)
        # Small files are mostly Python's work, in which threads only wait for each other.
        are_small = (
            len(unread) > _MANY_FILES and _bytes(unread.values()) < len(unread) * _SMALL_BYTES
        )
        tasks = [partial(land, file, timezone, folder) for folder, file in unread.items()]
        if are_small:
            run_all(tasks, self.compute, f"reading {self._kind}", "processes", _SMALL_FILES_A_TASK)
        else:
            run_all(tasks, self.compute, f"reading {self._kind}", "threads")
        return self._account(files, keys)

    def _keys(self, files: list[SourceFile]) -> list[str]:
        contents = content_keys([file.path for file in files], self._known_content, self.compute)
        code = code_fingerprint(PACKAGE / "reading", PACKAGE / "sources")
        sources = {file.source_number: file.source for file in files}
        settings = {
            number: fingerprint(
                source.model_dump(exclude={"files", *source.keys_after_reading}),
                source.time_role and self._city.city.timezone,
                code,
            )
            for number, source in sources.items()
        }
        return [
            fingerprint(
                content,
                settings[file.source_number],
                file.source.role_of_file_name and file.path.name,
            )
            for file, content in zip(files, contents, strict=True)
        ]

    def _account(self, files: list[SourceFile], keys: list[str]) -> pd.DataFrame:
        months = {*self._city.city.months, UNDATED}
        read = [Landed.load(self._folder / key) for key in keys]
        copies = find_copies([landed.contents for landed in read])
        rows: list[tuple] = []
        for at, (file, key, landed) in enumerate(zip(files, keys, read, strict=True)):
            about = (file.name, file.source_number, key)
            unit = MILLIONTHS if file.source.counts_trips else math.nan
            for month, content in landed.contents.items():
                if (at, month) in copies:
                    outcome = "duplicate_file"
                else:
                    outcome = READ if month in months else "outside_months"
                rows.append((*about, month, outcome, content.rows, [], content.trips / unit))
            for reason, count in landed.rejected.items():
                lines, trips = landed.rejected_lines[reason], landed.rejected_trips.get(reason, 0)
                rows.append((*about, None, reason, count, lines, trips / unit))
        return self.as_table(rows)

    @staticmethod
    def as_table(rows: list[tuple]) -> pd.DataFrame:
        return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)

    def _refuse_empty_source(self, rows: pd.DataFrame) -> None:
        if (rows["outcome"] == READ).any():
            return
        if rows.empty:
            near = " near the zones" if self._kind == "map_features" else ""
            raise MixfuncError(f"The files hold no {self._kind.replace('_', ' ')}{near}.")
        found, wanted = rows["month"].dropna(), self._city.city.months
        if found.empty:
            raise MixfuncError(
                f"{rows['file'].iloc[0]}: no row of [[{self._kind}]] is usable "
                f"({', '.join(rows['outcome'].unique())}).\n"
                "Check that it covers the zones, and its columns and crs."
            )
        raise MixfuncError(
            f"The {self._kind} date from {found.min()} to {found.max()}, and none from "
            f"{wanted[0]} to {wanted[-1]}.\nSet first_month and last_month under [city]."
        )


Ledgers = dict[str, Ledger]


def _bytes(files: Iterable[SourceFile]) -> int:
    return sum(part.stat().st_size for file in files for part in parts_of(file.path))


def of_all_kinds(files: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(rows.astype(_COLUMNS).assign(source=kind) for kind, rows in files.items())


def outcomes(rows: dict[str, pd.DataFrame]) -> pd.DataFrame:
    stacked = pd.concat(own[["file", "outcome"]].assign(source=kind) for kind, own in rows.items())
    return stacked.astype("str").value_counts().reset_index(name="row_count")
