"""Each window's shares, a Parquet file each. The one thing that cannot always be made again."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from mixfunc_assets import atomic, months
from mixfunc_assets.errors import MixfuncError, NoResultError
from mixfunc_assets.fingerprints import fingerprint
from mixfunc_assets.models.activity.tally import Span
from mixfunc_assets.models.windows import Windows
from mixfunc_assets.settings import City
from mixfunc_assets.store import ground
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.ledger import READ
from mixfunc_assets.store.window import Pooling, monthly_amounts

# Raised when shares change their meaning. The first release stored no number.
_MODEL, _FIRST_MODEL = 2, 1
_OUTLINES = ["zone_id", "geometry"]


@dataclass(frozen=True)
class Basis:
    """What a window was computed from."""

    key: str
    # Rows by "source month", and the names of the files that they came from.
    rows: dict[str, int]
    files: list[str]

    def is_retired_in(self, now: "Basis", city_months: Collection[str]) -> bool:
        """Whether months or files have gone without replacement, so recomputing would lose data."""
        if any(part.split()[1] not in city_months for part in self.rows):
            return True
        if not set(self.files) - set(now.files):
            return False
        if not set(now.files) - set(self.files):
            return True
        left = Counter(now.rows)
        return any(left[month] < count / 2 for month, count in self.rows.items())


class History:
    """Beside each window's shares lie its zones: their outlines, and what was counted in them."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._folder = warehouse.history

    @property
    def paths(self) -> list[Path]:
        return sorted(self._folder.rglob("*.parquet"))

    def due(self, city: City, files: pd.DataFrame, now: str) -> Iterator[tuple[str, Basis]]:
        """The last month and the files of each window that can be made from today's files."""
        stored, pooling = self._bases(), Pooling.of(city)
        for month in sorted({now, *stored, *_wanted(city, files, now, stored)}):
            span = months.between(pooling.first_month(month), month)
            read = files[(files["outcome"] == READ) & files["month"].isin(span)]
            rows = read.groupby(read["source"] + " " + read["month"])["row_count"].sum()
            basis = Basis("", rows.to_dict(), sorted(set(read["source"] + " " + read["file"])))
            old = stored.get(month)
            if month == now or not (old and old.is_retired_in(basis, city.city.months)):
                yield month, basis

    def update(
        self,
        span: Span,
        basis: Basis,
        inputs: object,
        tally: Callable[[], pd.DataFrame],
        model: Windows,
    ) -> None:
        """Store a window, unless it is there. `tally` counts its zones, from its `inputs` alone."""
        first, month = span
        path = self._folder / f"{month}.parquet"
        basis = replace(basis, key=fingerprint(model.key, first, inputs))
        if path.exists() and _basis(path) == basis:
            return
        zones = tally()
        rows = model.shares(zones)
        # A run without a result must not cost the history a window that an earlier one had.
        if rows.empty and model.model is None:
            return
        rows = rows.assign(as_of_month=month, first_month=first, model=_MODEL, fit=model.key)
        table = pa.Table.from_pandas(rows, preserve_index=False)
        table = table.replace_schema_metadata({"mixfunc": json.dumps(asdict(basis))})
        current = self._zones_path(month, basis)
        with atomic.replacing(current, self._like(month)) as draft:
            zones.to_parquet(draft, index=False, compression="zstd")
        with atomic.replacing(path, self._like(month)) as draft:
            pq.write_table(table, draft)
        atomic.keep_only([current], among=current.parent.glob(f"{month}-*.parquet"))

    def rows(self) -> pd.DataFrame:
        """Every window's shares, as they were stored."""
        tables = [rows for path in self._files() if len(rows := pd.read_parquet(path))]
        if not tables:
            raise NoResultError("No window has zone functions.")
        rows = pd.concat(own.assign(model=own.get("model", _FIRST_MODEL)) for own in tables)
        return rows.drop(columns=["activity", "noise", "fit"], errors="ignore")

    def comparable(self, model: Windows) -> dict[str, pd.DataFrame]:
        """By month, the zones' shares and activity, all by this `model`.

        A retired window of an earlier fit is restated from its counts; one without counts has no
        rows. Two rows of a zone have the same `ground` only if it is the same.
        """
        zones = {month: self._zones(month, basis) for month, basis in self._bases().items()}
        drawn = ground.first_drawn({m: dict(own[_OUTLINES].to_numpy()) for m, own in zones.items()})
        windows = {}
        for month, own in zones.items():
            if (rows := pd.read_parquet(self._folder / f"{month}.parquet")).empty:
                continue
            if "counts" not in own:
                rows = pd.DataFrame()
            elif rows["fit"].iloc[0] != model.key:
                rows = model.shares(own)
            if len(rows):
                rows = rows.merge(model.activity(own))
                rows["ground"] = rows["zone_id"].map(drawn[month])
            windows[month] = rows
        return windows

    def _bases(self) -> dict[str, Basis]:
        return {path.stem: _basis(path) for path in self._files()}

    def _zones(self, month: str, basis: Basis) -> pd.DataFrame:
        path = self._zones_path(month, basis)
        return pd.read_parquet(path) if path.exists() else pd.DataFrame(columns=_OUTLINES)

    def _zones_path(self, month: str, basis: Basis) -> Path:
        # Named after the basis, so that a kill cannot leave a window with another's zones.
        return self._folder / "zones" / f"{month}-{basis.key}.parquet"

    def _like(self, month: str) -> Path | None:
        """A new window is as private as the latest."""
        return max(self._files(), key=lambda path: (path.stem == month, path), default=None)

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9][0-9][0-9][0-9]-[0-9][0-9].parquet"))


def _wanted(city: City, files: pd.DataFrame, now: str, stored: Collection[str]) -> set[str]:
    """The whole windows that refreshes have missed, and the one to compare the current one with."""
    if not (length := city.model.window_months) or (dated := monthly_amounts(files)).empty:
        return set()
    first = months.shift(dated["month"].min(), length - 1)
    latest = max((month for month in stored if month <= now), default=now)
    missed = months.between(first if city.model.fill_history else latest, now)
    return {month for month in (*missed, months.shift(now, -length)) if month >= first}


def _basis(path: Path) -> Basis:
    try:
        return Basis(**json.loads(pq.read_schema(path).metadata[b"mixfunc"]))
    except (pa.ArrowInvalid, KeyError, TypeError):
        raise MixfuncError(
            f"{path} is not a window that mixfunc stored, or is damaged.\n"
            "Move it away, or restore it from a backup."
        ) from None
