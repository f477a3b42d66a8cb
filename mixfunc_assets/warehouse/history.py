"""Each window's shares, a Parquet file each. The one thing that cannot always be made again."""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from mixfunc_assets import atomic
from mixfunc_assets.warehouse.folder import Warehouse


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
        self._folder = warehouse.history

    def bases(self) -> dict[str, Basis]:
        """By the last month of each stored window."""
        return {
            path.stem: Basis(**json.loads(pq.read_schema(path).metadata[b"mixfunc"]))
            for path in self._files()
        }

    def store(self, month: str, basis: Basis, rows: pd.DataFrame) -> None:
        table = pa.Table.from_pandas(rows, preserve_index=False)
        table = table.replace_schema_metadata({"mixfunc": json.dumps(asdict(basis))})
        with atomic.replacing(self._folder / f"{month}.parquet") as draft:
            pq.write_table(table, draft)

    def rows(self) -> list[pd.DataFrame]:
        tables = (pq.read_table(path).to_pandas() for path in self._files())
        return [table for table in tables if len(table)]

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]*.parquet"))
