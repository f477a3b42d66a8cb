"""What the benchmarks share."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import duckdb
import pandas as pd
import psutil

from mixfunc_assets.runs import refresh
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.folder import Warehouse

pd.set_option("display.width", 200, "display.max_columns", 30, "display.max_rows", 200)


def scratch(name: str) -> Path:
    """A folder that outlasts the benchmark, so that a second run reuses what is unchanged."""
    root = Path(
        os.environ.get("MIXFUNC_BENCH_DIR") or Path(tempfile.gettempdir()) / "mixfunc-bench"
    )
    (root / name).mkdir(parents=True, exist_ok=True)
    return root / name


def sample_data() -> Path:
    if not (folder := os.environ.get("MIXFUNC_SAMPLE_DATA")):
        sys.exit("Set MIXFUNC_SAMPLE_DATA to the folder with the real cities.")
    return Path(folder).resolve()


def sample_settings(name: str, without: tuple[str, ...] = ()) -> str:
    """A real city's settings with absolute paths, less the sections named."""
    path = sample_data() / name
    text = path.read_text(encoding="utf-8").replace('files = "', f'files = "{path.parent}/')
    sections = re.split(r"(?m)^(?=\[)", text)
    return "".join(part for part in sections if not part.lstrip("[").startswith(without))


def run(folder: Path, settings: str | None = None, name: str = "city.toml") -> Path:
    """Run the product on `folder/name`, after writing `settings` there. Returns the results."""
    if settings:
        (folder / name).write_text(settings, encoding="utf-8")
    city = load_city(folder / name)
    warehouse = Warehouse.of(city)
    refresh(city, warehouse, on_step=lambda step: None)
    return warehouse.published


def timed_run(folder: Path, environment: Mapping[str, str] | None = None) -> dict[str, float]:
    return timed_python(["-m", "mixfunc_assets", "run", "city.toml"], folder, environment)


def timed_python(
    arguments: list[str], folder: Path, environment: Mapping[str, str] | None = None
) -> dict[str, float]:
    """Run a new Python. The peak is of all its processes' resident memory together."""
    began, peak, cpu = time.perf_counter(), 0, sum(os.times()[2:4])
    command = [sys.executable, *arguments]
    process = psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            # Until a child has started its own program, it shows its parent's memory as well.
            started = [p for p in process.children(True) if p.cmdline() != process.cmdline()]
            peak = max(peak, sum(p.memory_info().rss for p in (process, *started)))
        time.sleep(0.1)
    if process.returncode:
        sys.exit("The run failed.")
    return {
        "seconds": time.perf_counter() - began,
        "CPU seconds": sum(os.times()[2:4]) - cpu,
        "peak GB": peak / 1e9,
    }


def query(results: Path, sql: str) -> pd.DataFrame:
    with duckdb.connect(results, read_only=True) as connection:
        return connection.sql(sql).to_arrow_table().to_pandas()


def private_table(results: Path, name: str) -> pd.DataFrame | None:
    """One that is not published. None if it is empty."""
    [build] = results.parent.glob("derived/build/*/build.duckdb")
    return rows if len(rows := query(build, f"from {name}")) else None


def shares(results: Path, value: str = "share") -> pd.DataFrame:
    rows = query(results, "from zone_functions")
    return rows.pivot(index="zone_id", columns="function", values=value)
