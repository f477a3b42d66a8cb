"""Each window's shares, a Parquet file each. The one thing that cannot always be made again."""

import json
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from mixfunc_assets import atomic
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.store import ground
from mixfunc_assets.store.folder import Warehouse

# Raised when shares change their meaning. The first release stored no number.
_MODEL, _FIRST_MODEL = 2, 1
_OUTLINES = pa.schema({"zone_id": pa.string(), "geometry": pa.binary()})


@dataclass(frozen=True)
class Basis:
    """What a window was computed from."""

    key: str
    # Rows by "source month", and the names of the files that they came from.
    rows: dict[str, int]
    files: list[str]

    def is_retired_in(self, now: "Basis", months: Collection[str]) -> bool:
        """Whether months or files have gone without replacement, so recomputing would lose data."""
        if any(part.split()[1] not in months for part in self.rows):
            return True
        if not set(self.files) - set(now.files):
            return False
        if not set(now.files) - set(self.files):
            return True
        left = Counter(now.rows)
        return any(left[month] < count / 2 for month, count in self.rows.items())


class History:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._folder = warehouse.history

    @property
    def paths(self) -> list[Path]:
        return sorted(self._folder.rglob("*.parquet"))

    def bases(self) -> dict[str, Basis]:
        """By the last month of each stored window."""
        return {path.stem: _basis(path) for path in self._files()}

    def store(
        self, month: str, basis: Basis, rows: pd.DataFrame, outlines: Mapping[str, bytes]
    ) -> None:
        """`outlines` holds the WKB of each zone, by id."""
        table = pa.Table.from_pandas(rows.assign(model=_MODEL), preserve_index=False)
        table = table.replace_schema_metadata({"mixfunc": json.dumps(asdict(basis))})
        self._store_outlines(month, basis, outlines)
        with atomic.replacing(self._folder / f"{month}.parquet", self._like(month)) as draft:
            pq.write_table(table, draft)
        current = self._outlines_path(month, basis)
        atomic.keep_only([current], among=current.parent.glob(f"{month}-*.parquet"))

    def rows(self) -> list[pd.DataFrame]:
        """Each window's rows. Two rows of a zone have the same `ground` only if it is the same."""
        bases = self.bases()
        drawn = ground.first_drawn({month: self._outlines(month, bases[month]) for month in bases})
        tables = {path.stem: pq.read_table(path).to_pandas() for path in self._files()}
        return [
            table.assign(
                ground=[drawn[month].get(zone, month) for zone in table["zone_id"]],
                model=table.get("model", _FIRST_MODEL),
            )
            for month, table in tables.items()
            if len(table)
        ]

    def add_missing_outlines(self) -> None:
        """The first release kept none. Call this before its published file is replaced.

        That file's zones are the last that it knew. A window with other ids had other zones.
        """
        bases = self.bases()
        missing = [m for m, basis in bases.items() if not self._outlines_path(m, basis).exists()]
        published = ground.published_outlines(self._warehouse) if missing else {}
        for month in missing:
            ids = pq.read_table(self._folder / f"{month}.parquet").to_pydict().get("zone_id", ())
            known = published if set(ids) <= set(published) else {}
            self._store_outlines(month, bases[month], known)

    def _store_outlines(self, month: str, basis: Basis, outlines: Mapping[str, bytes]) -> None:
        table = pa.table([list(outlines), list(outlines.values())], schema=_OUTLINES)
        with atomic.replacing(self._outlines_path(month, basis), self._like(month)) as draft:
            pq.write_table(table, draft, compression="zstd")

    def _outlines(self, month: str, basis: Basis) -> dict[str, bytes]:
        if not (path := self._outlines_path(month, basis)).exists():
            return {}
        return dict(zip(*pq.read_table(path).to_pydict().values(), strict=True))

    def _outlines_path(self, month: str, basis: Basis) -> Path:
        # Named after the basis, so that a kill cannot leave a window with another's outlines.
        return self._folder / "zones" / f"{month}-{basis.key}.parquet"

    def _like(self, month: str) -> Path | None:
        """A new window is as private as the latest."""
        return max(self._files(), key=lambda path: (path.stem == month, path), default=None)

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9][0-9][0-9][0-9]-[0-9][0-9].parquet"))


def _basis(path: Path) -> Basis:
    try:
        return Basis(**json.loads(pq.read_schema(path).metadata[b"mixfunc"]))
    except (pa.ArrowInvalid, KeyError, TypeError):
        raise MixfuncError(
            f"{path} is not a window that mixfunc stored, or is damaged.\n"
            "Move it away, or restore it from a backup."
        ) from None
