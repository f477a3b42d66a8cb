"""False alarms: zones flagged as changed between two random halves of the same Manhattan trips."""

import numpy as np
import pandas as pd
from harness import query, run, sample_data, sample_settings, scratch

if __name__ == "__main__":
    folder = scratch("halves")
    trips = pd.read_parquet(sample_data() / "new_york/trips/points")
    # Each half is moved into three weeks of a month of its own, keeping its hours of the week.
    monday = np.where(
        np.random.default_rng(0).random(len(trips)) < 0.5,
        np.datetime64("2017-05-01"),
        np.datetime64("2017-06-05"),
    )
    start = trips["pickup_datetime"]
    shift = monday + (start - pd.Timestamp("2012-01-02")) % pd.Timedelta(weeks=3) - start
    trips.assign(
        pickup_datetime=start + shift, dropoff_datetime=trips["dropoff_datetime"] + shift
    ).to_parquet(folder / "trips.parquet")

    settings = sample_settings("new_york/manhattan.toml", without=("posts", "land_use", "checkins"))
    settings = settings.replace(str(sample_data() / "new_york/trips/points/*"), "trips")
    changes = query(
        run(folder, f"{settings}\n[model]\nwindow_months = 1"), "from zone_function_changes"
    )
    flagged = changes.groupby("zone_id")["is_significant"].any()
    print(f"{flagged.sum()} of {len(flagged)} zones flagged ({flagged.mean():.1%})")
