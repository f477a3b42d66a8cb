"""Which of the listed street images are worth encoding."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from mixfunc_assets.reading.geography import Geography


def judge(
    rows: pd.DataFrame,
    folder: Path,
    geography: Geography,
    cells: pd.DataFrame,
    points_per_cell: int,
) -> pd.DataFrame:
    """The rows with `point_id`, `cell_id`, `outcome`, and each `path` made absolute."""
    if rows.empty:
        return rows.assign(path=rows["file"], outcome=rows["file"])
    places = pa.Table.from_pandas(rows[["lon", "lat"]], preserve_index=False)
    rows = rows.join(geography.locate_points(places).drop_columns(["lon", "lat"]).to_pandas())
    rows["cell_id"] = rows["cell_number"].map(cells.set_index("cell_number")["cell_id"])
    by_place = rows["lon"].round(6).astype(str) + " " + rows["lat"].round(6).astype(str)
    # Two indexes may both number their points from 1.
    rows["point_id"] = (rows["file"] + " " + rows["point"].astype("str")).fillna(by_place)
    rows["path"] = absolute_paths(rows, folder)

    # A fixed random order, so that more images do not change which of the old ones are used.
    order = pd.Series(pd.util.hash_array(by_place.fillna("").to_numpy(object)) >> 12, rows.index)
    rank = (
        order.groupby(rows["point_id"])
        .transform("min")
        .groupby(rows["cell_id"])
        .rank(method="dense")
    )
    faults = {
        "no_place": rows["x_metres"].isna(),
        "outside_zones": rows["cell_id"].isna(),
        "duplicate": rows.duplicated(["path", "point_id"]),
        "over_budget": (rank > points_per_cell) & (points_per_cell > 0),
    }
    return rows.assign(outcome=np.select(list(faults.values()), list(faults), "kept"))


def absolute_paths(rows: pd.DataFrame, folder: Path) -> list[str]:
    """An image's path is relative to its index, and may have been written on Windows."""
    homes = {file: (folder / file).parent for file in rows["file"].unique()}
    paths = zip(rows["file"], rows["path"].str.replace("\\", "/"), strict=True)
    return [str(homes[file] / path) for file, path in paths]
