"""How far a zone's shares would move with another sample of the city and another training."""

import numpy as np
import pandas as pd
from scipy.stats import norm

from mixfunc_assets.models import clustering, features, prototypes
from mixfunc_assets.models.naming import without_number
from mixfunc_assets.models.prototypes import Clustered
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.progress import track
from mixfunc_assets.settings.model import ZoneModel

_Z_90 = norm.ppf(0.95)
_STARTS_PER_DRAW = 6
# With far more data the networks learn a somewhat different space, which no redraw can show.
# Its standard error, at a share of 0 and on top at 0.5, is measured by benchmarks/intervals.py.
_DRIFT_AT_ZERO, _DRIFT_AT_HALF = 0.008, 0.057
# It is larger where no land use holds the names in place, and more posts would shift them.
_DRIFT_OF_NAMES = 1.5


def shares_with_intervals(
    found: pd.DataFrame,
    clustered: Clustered,
    data: ZoneData,
    land_use: pd.DataFrame | None,
    model: ZoneModel,
) -> pd.DataFrame:
    """One row per zone and function. `found` is what `prototypes.find` made of `clustered`."""
    # Errors are known by found name. A user's name, or one of several unnamed, takes its part.
    rows = found.assign(found_as=found["found_as"].map(without_number), share=found["membership"])
    rows = rows.groupby(["zone_id", "function", "found_as"], as_index=False)["share"].sum()
    whole = rows.groupby(["zone_id", "found_as"])["share"].transform("sum")
    squared = _squared_errors(clustered, data, land_use, model).stack()
    keys = pd.MultiIndex.from_frame(rows[["zone_id", "found_as"]])
    rows["variance"] = squared.reindex(keys).to_numpy() * rows["share"] / whole

    rows = rows.groupby(["zone_id", "function"], as_index=False)[["share", "variance"]].sum()
    share = rows["share"].clip(0, 1)
    drift = _DRIFT_AT_ZERO**2 + _DRIFT_AT_HALF**2 * 4 * share * (1 - share)
    drift *= rows["zone_id"].map(_thinness(data)) ** 2
    if land_use is None and data.posts.any():
        drift *= _DRIFT_OF_NAMES**2
    margin = _Z_90 * np.sqrt(rows.pop("variance") + drift)
    return rows.assign(
        share=share, share_low=(share - margin).clip(0, 1), share_high=(share + margin).clip(0, 1)
    )


def _thinness(data: ZoneData) -> pd.Series:
    """1 for the median zone. More data would teach the model most about those with least."""
    amount = 1 + (data.counts.sum(axis=(1, 2)) if data.led_by_trips else data.posts)
    return pd.Series(np.cbrt(np.median(amount) / amount).clip(0.5, 2.5), data.zones)


def _squared_errors(
    clustered: Clustered, data: ZoneData, land_use: pd.DataFrame | None, model: ZoneModel
) -> pd.DataFrame:
    """Mean squared change of each share when the data is redrawn and the model fitted anew.

    Not the variance: noise also pulls every share toward the middle, and the change from adding
    noise once more shows how far.
    """
    rng = np.random.default_rng(model.seed)
    zones, k = clustered.data.zones, clustered.starts.shape[2]
    starts = min(_STARTS_PER_DRAW, model.clustering.starts)
    before = prototypes.named_shares(clustered, land_use, model.naming)
    changes = []
    for draw in track(range(1, model.intervals.draws + 1), "estimating intervals"):
        redrawn = data.redrawn(draw, model.seed)
        points = features.join(redrawn, model.features, rng).reindex(zones).fillna(0).to_numpy()
        refitted = clustering.cluster(points, k, model.clustering, starts, int(rng.integers(2**31)))
        after = prototypes.named_shares(
            Clustered(redrawn.only(zones), points, refitted), land_use, model.naming
        )
        changes.append(after.reindex(columns=before.columns, fill_value=0) - before)
    return pd.DataFrame(np.mean(np.square(changes), axis=0), zones, before.columns)
