"""Where everything lives in a warehouse, and what in a folder is mixfunc's own."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

from mixfunc_assets import atomic
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.fingerprints import DBT_PROJECT, PACKAGE, code_fingerprint
from mixfunc_assets.settings import City
from mixfunc_assets.warehouse_marks import ENTRIES, FORMAT_FILE, FORMAT_VERSION, SIGNATURE, facts_of

# All that a run makes in derived/. Each comes before those that it is made from.
_DERIVED = ("last_run.json", "build", "dbt", "located", "tokenised", "images", "read")
# These folders may be links to another disk. One that is in use has one of these in it.
_SIGNS_OF_USE = {
    "derived": ("build/*/build.duckdb", "dbt/current-*", "dbt/.draft-*"),
    "dagster": ("history/runs.db",),
    "history": ("????-??.parquet",),
    "versions": ("*/mixfunc.duckdb",),
}


@dataclass(frozen=True)
class Warehouse:
    root: Path

    @classmethod
    def of(cls, city: City, root: Path | None = None) -> "Warehouse":
        """The warehouse in `root`, by default beside the settings. A newer format is refused."""
        beside = city.path.parent
        # The demo keeps its settings inside its warehouse.
        default = beside if cls(beside).exists() else beside / "warehouse"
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
    def build_folder(self) -> Path:
        """Changed models or columns start an empty one, which is dbt's full refresh."""
        code = code_fingerprint(DBT_PROJECT, PACKAGE / "reading", PACKAGE / "sources")
        return self.derived / "build" / code

    @property
    def entries(self) -> list[Path]:
        """Every name that mixfunc uses in the folder. All else there is left alone."""
        return [self.root / name for name in ENTRIES]

    @property
    def _format_file(self) -> Path:
        return self.root / FORMAT_FILE

    def exists(self) -> bool:
        return bool(self.facts())

    def facts(self) -> dict[str, Any]:
        return facts_of(self.root)

    def note(self, **facts: object) -> None:
        known = SIGNATURE | self.facts() | facts | {"format_version": FORMAT_VERSION}
        atomic.write_text(self._format_file, json.dumps(known, ensure_ascii=False, indent=1))

    def create(self) -> None:
        """Make the folder a warehouse, unless that would harm what is in it."""
        self._check_format()
        # Listed first: a rival that is creating it writes warehouse.json before anything else.
        found = [entry for entry in self.entries if os.path.lexists(entry)]
        if self.exists():
            self.refuse_foreign(filter(self._is_foreign_link, found))
        else:
            self.refuse_foreign(found)
            self.note()
        self.derived.mkdir(mode=0o700, exist_ok=True)
        for private in (self.derived, self.dagster_home):
            if private.exists() and private.stat().st_mode & 0o077:
                # Some disks have no permissions.
                with suppress(PermissionError):
                    private.chmod(private.stat().st_mode & 0o7700)

    def refuse_foreign(self, entries: Iterable[Path]) -> None:
        if names := ", ".join(entry.name for entry in entries):
            raise MixfuncError(
                f"{self.root} holds {names}, which mixfunc did not make and would replace.\n"
                "Choose another folder with --warehouse, or move that away."
            )

    def discard_derived(self) -> None:
        for name in _DERIVED:
            atomic.keep_only([], among=self.derived.glob(name))

    def remove_drafts(self) -> None:
        """What killed runs left. Only for the holder of the lock."""
        # An export, or the UI's first start, may be writing here without the lock.
        ours = (self.published.name, self.report.name)
        for draft in atomic.drafts(self.root):
            is_file_of_ours = draft.suffix in (".duckdb", ".wal", ".html")
            if is_file_of_ours or any((draft / name).exists() for name in ours):
                atomic.remove(draft)
        for draft in (*atomic.drafts(self.derived), *atomic.drafts(self.build_folder)):
            atomic.remove(draft)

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

    def _is_foreign_link(self, entry: Path) -> bool:
        if not entry.is_symlink():
            return False
        if entry == self.published:
            return not entry.resolve().is_relative_to((self.root / "versions").resolve())
        if entry.name not in _SIGNS_OF_USE or not entry.is_dir():
            return True
        is_in_use = any(any(entry.glob(sign)) for sign in _SIGNS_OF_USE[entry.name])
        return any(entry.iterdir()) and not is_in_use

    def _check_format(self) -> None:
        if not self._format_file.exists():
            return
        if not (facts := self.facts()):
            raise MixfuncError(
                f"{self._format_file} is another program's, or damaged.\n"
                "Choose another folder with --warehouse, or restore the file from a backup."
            )
        if (version := facts["format_version"]) > FORMAT_VERSION:
            raise MixfuncError(
                f"{self.root} has format version {version}, which is newer than the "
                f"{FORMAT_VERSION} that this mixfunc knows. Upgrade mixfunc."
            )
