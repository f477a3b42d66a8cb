"""CPU time and memory of `mixfunc run` on the same trips as one file and as a file for each day."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from harness import query, scratch, timed_python

from mixfunc_assets.demo.city import write_city
from mixfunc_assets.demo.plan import Plan
from mixfunc_assets.demo.trips import draw_trips

FORMS = ("one file", "daily files")
FIRST_YEAR, ZONES = 2012, 100
PLAIN = pyarrow.csv.WriteOptions(quoting_style="none")


def write(folder: Path, years: int, trips_per_day: int) -> None:
    plan, rng = Plan.draw(ZONES), np.random.default_rng(0)
    for form in FORMS:
        settings = write_city(folder / form, plan, sources=("trips",), months=())
        text = settings.read_text().replace('"2024-03"', f'"{FIRST_YEAR}-01"')
        settings.write_text(text.replace('"2025-02"', f'"{FIRST_YEAR + years - 1}-12"'))
        (folder / form / "trips").mkdir(exist_ok=True)
    with (folder / FORMS[0] / "trips/all.csv").open("wb") as whole:
        for month in pd.period_range(f"{FIRST_YEAR}-01", periods=12 * years, freq="M"):
            trips = draw_trips(plan, str(month), trips_per_day * month.days_in_month, rng)
            trips = trips.astype(dict.fromkeys(trips.columns[:2], "datetime64[s]"))
            for day, rows in trips.groupby(trips["pickup_time"].dt.day):
                path = folder / FORMS[1] / f"trips/{month}-{day:02}.csv"
                pyarrow.csv.write_csv(pa.table(rows.reset_index(drop=True)), path, PLAIN)
                header, _, lines = path.read_bytes().partition(b"\n")
                whole.write(lines if whole.tell() else header + b"\n" + lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=12)
    parser.add_argument("--trips-per-day", type=int, default=1000)
    options = parser.parse_args()

    folder = scratch(f"daily-{options.years}-{options.trips_per_day}")
    if not (folder / "written").exists():
        write(folder, options.years, options.trips_per_day)
        (folder / "written").touch()
    runs, shares = {}, []
    # Deleted only at the end: a disk may be slow to make files just after many were deleted.
    with tempfile.TemporaryDirectory(dir=folder) as warehouses:
        for form in FORMS:
            warehouse = Path(warehouses, form)
            command = ["-m", "mixfunc_assets", "run", "demo.toml", "--warehouse", str(warehouse)]
            runs[form] = timed_python(command, folder / form)
            every_share = "select share from zone_functions order by zone_id, function"
            shares.append(query(warehouse / "mixfunc.duckdb", every_share))
    table = pd.DataFrame(runs)
    print(table.assign(ratio=table[FORMS[1]] / table[FORMS[0]]).round(2).to_string())
    print("Largest difference between the shares:", (shares[0] - shares[1]).abs().max().item())


if __name__ == "__main__":
    main()
