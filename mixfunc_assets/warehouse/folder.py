"""Where everything lives in a warehouse, and who may write there."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock

from mixfunc_assets import atomic
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.settings import City

FORMAT_VERSION = 1
_FORMAT_FILE = "warehouse.json"
_ENTRIES = {
    _FORMAT_FILE,
    "mixfunc.duckdb",
    "report.html",
    "history",
    "dagster",
    "derived",
    "versions",
}


def is_written_by_mixfunc(path: Path) -> bool:
    """A pattern such as `**/*.parquet` reaches into a warehouse that lies among the sources."""
    return any(
        part.name in _ENTRIES and part.with_name(_FORMAT_FILE).exists()
        for part in (path, *path.parents)
    )


@dataclass(frozen=True)
class Warehouse:
    root: Path

    @classmethod
    def of(cls, city: City, root: Path | None = None) -> "Warehouse":
        """The warehouse in `root`, by default beside the settings. A newer format is refused."""
        beside = city.path.parent
        # The demo keeps its settings inside its warehouse.
        default = beside if cls(beside)._format_file.exists() else beside / "warehouse"
        warehouse = cls((root or default).resolve())
        warehouse._check_format()
        return warehouse

    @property
    def published(self) -> Path:
        return self.root / "mixfunc.duckdb"

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def outputs(self) -> tuple[Path, ...]:
        return self.published, self.report

    @property
    def history(self) -> Path:
        return self.root / "history"

    @property
    def dagster_home(self) -> Path:
        return self.root / "dagster"

    @property
    def derived(self) -> Path:
        """Everything that a run can make again from the sources."""
        return self.root / "derived"

    @property
    def _format_file(self) -> Path:
        return self.root / _FORMAT_FILE

    def create(self) -> None:
        self._check_format()
        if not self._format_file.exists():
            atomic.write_text(self._format_file, json.dumps({"format_version": FORMAT_VERSION}))

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Be the only writer. The system frees the lock of a process that dies."""
        self.create()
        lock = filelock.FileLock(self.root / ".lock", is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            print("Waiting for another run in this warehouse to finish.", file=sys.stderr)
            lock.acquire(poll_interval=0.5)
        try:
            self._check_format()
            yield
        finally:
            lock.release()

    def _check_format(self) -> None:
        if not self._format_file.exists():
            return
        try:
            version = int(json.loads(self._format_file.read_text())["format_version"])
        except (ValueError, KeyError, TypeError):
            raise MixfuncError(
                f"{self._format_file} is damaged. Restore it from a backup."
            ) from None
        if version > FORMAT_VERSION:
            raise MixfuncError(
                f"{self.root} has format version {version}, which is newer than the "
                f"{FORMAT_VERSION} that this mixfunc knows. Upgrade mixfunc."
            )
