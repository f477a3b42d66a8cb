"""Filing the trips in GPS traces as if they had come in a file for each month."""

import pandas as pd
import pyarrow.parquet as pq

from mixfunc_assets import atomic, months
from mixfunc_assets.fingerprints import fingerprint
from mixfunc_assets.progress import track
from mixfunc_assets.sources.traces import trips_of_month
from mixfunc_assets.store.ledger import READ, Ledger

FILE = "(from GPS traces)"


def derive(traces: Ledger, trace_files: pd.DataFrame, trips: Ledger) -> pd.DataFrame:
    """Rows for the ledger of trips. A month is redone when it or a month beside it changes."""
    parts = trace_files[trace_files["outcome"] == READ]
    rows: list[tuple] = []
    for month in track(sorted(parts["month"].unique()), "finding trips"):
        near = parts[parts["month"].between(months.shift(month, -1), months.shift(month, 1))]
        files = sorted(traces.part(key, m) for key, m in near[["file_key", "month"]].to_numpy())
        key = fingerprint(month, [file.parts[-2:] for file in files])
        target = trips.part(key, month)
        if not target.exists():
            with atomic.replacing(target) as draft:
                pq.write_table(trips_of_month(files, month, target.parent / "spill"), draft)
        if count := pq.read_metadata(target).num_rows:
            rows.append((FILE, -1, key, month, READ, count, [], count))
    return trips.as_table(rows)
