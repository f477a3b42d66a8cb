"""dbt in this process. A subprocess starts slowly, and outlives a killed run with the lock."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mixfunc_assets import atomic
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.fingerprints import DBT_PROJECT, code_fingerprint, fingerprint
from mixfunc_assets.orchestration.site import Site


@contextmanager
def _own_environment(database: Path) -> Iterator[None]:
    """dbt takes each of its options from a variable too, which users set for their own projects."""
    before = dict(os.environ)
    try:
        for name in before:
            if name.startswith("DBT_"):
                del os.environ[name]
        os.environ["MIXFUNC_BUILD_DATABASE"] = str(database)
        yield
    finally:
        for name in os.environ.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)


class Dbt:
    """The project for one city. The `past` target pools an earlier window."""

    def __init__(self, site: Site, target: str = "current") -> None:
        self._site = site
        self._target = target
        self._variables = json.dumps({"kinds": site.city.kinds})
        name = fingerprint(
            self._variables,
            code_fingerprint(DBT_PROJECT),
            str(DBT_PROJECT),
            str(site.database.path),
        )
        self._parsed = site.warehouse.derived / "dbt" / f"{target}-{name}"
        self._manifest: Any = None

    def manifest_path(self) -> Path:
        if not self._parsed.exists():
            with atomic.replacing(self._parsed) as draft:
                self._invoke(["parse"], draft)
        return self._parsed / "manifest.json"

    def run(self, command: str, selection: list[str]) -> list[Any]:
        """Run exactly the selected nodes. Returns their results; only a test may have failed."""
        work = self._parsed.parent / "work"
        if self._manifest is None:
            saved = self.manifest_path().with_name("partial_parse.msgpack")
            arguments = ["parse", "--no-write-json", "--partial-parse-file-path", str(saved)]
            self._manifest = self._invoke(arguments, work)
        arguments = [
            command,
            "--no-write-json",
            "--indirect-selection=empty",
            "--select",
            *selection,
        ]
        # dbt's connections then share its limits, and need not open the file for each model.
        with self._site.database.connect():
            return list(self._invoke(arguments, work).results)

    def _invoke(self, arguments: list[str], folder: Path) -> Any:
        options = {
            "project-dir": DBT_PROJECT,
            "profiles-dir": DBT_PROJECT,
            "target": self._target,
            "target-path": folder,
            "log-path": folder,
            "log-level": "none",
            "log-level-file": "none",
            "vars": self._variables,
        }
        flags = [f"--{name}={value}" for name, value in options.items()]
        with _own_environment(self._site.database.path):
            from dbt.cli.main import dbtRunner

            outcome = dbtRunner(self._manifest).invoke(
                [*arguments, *flags, "--no-send-anonymous-usage-stats"]
            )
        if outcome.exception:
            raise outcome.exception
        for result in getattr(outcome.result, "results", ()):
            if result.status == "error":
                raise MixfuncError(f"dbt could not build {result.node.name}: {result.message}")
        return outcome.result
