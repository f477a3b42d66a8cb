"""How far a zone's shares would move with another sample of the city and another training."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import norm

from mixfunc_assets.functions import clustering, features, prototypes
from mixfunc_assets.functions.naming import without_number
from mixfunc_assets.functions.prototypes import Clustered
from mixfunc_assets.functions.zone_data import ZoneData
from mixfunc_assets.progress import track
from mixfunc_assets.settings.model import ZoneModel

_Z_90 = norm.ppf(0.95)
_STARTS_PER_DRAW = 6


def shares_with_intervals(
    found: pd.DataFrame,
    clustered: Clustered,
    data: ZoneData,
    land_use: pd.DataFrame | None,
    model: ZoneModel,
) -> pd.DataFrame:
    """One row per zone and function. `found` is what `prototypes.find` made of `clustered`."""
    memberships = (
        found.groupby(["zone_id", "function", "found_as"])["membership"].sum().rename("share")
    )
    errors = _errors(clustered, data, land_use, model).stack()

    # Errors are known by found name. A user's name, or one of several unnamed, takes its part.
    rows = memberships.reset_index()
    rows["found_as"] = rows["found_as"].map(without_number)
    whole = rows.groupby(["zone_id", "found_as"])["share"].transform("sum")
    error = errors.reindex(pd.MultiIndex.from_frame(rows[["zone_id", "found_as"]])).to_numpy()
    rows["variance"] = error**2 * rows["share"] / whole
    rows = rows.groupby(["zone_id", "function"], as_index=False)[["share", "variance"]].sum()
    share, margin = rows["share"].clip(0, 1), _Z_90 * np.sqrt(rows.pop("variance"))
    return rows.assign(
        share=share, share_low=(share - margin).clip(0, 1), share_high=(share + margin).clip(0, 1)
    )


def _errors(
    clustered: Clustered, data: ZoneData, land_use: pd.DataFrame | None, model: ZoneModel
) -> pd.DataFrame:
    """Root mean square change of each share when the data is redrawn and the model refitted.

    Not the standard deviation: noise also pulls every share toward the middle, and the change
    from adding noise once more shows how far.
    """
    rng = np.random.default_rng(model.seed)
    zones, starts = clustered.data.zones, clustered.starts
    before = [
        prototypes.named_shares(replace(clustered, starts=start[None]), land_use, model.naming)
        for start in starts
    ]
    functions = sorted({function for shares in before for function in shares})

    def mean(tables: list[pd.DataFrame]) -> np.ndarray:
        return np.mean([t.reindex(columns=functions, fill_value=0) for t in tables], axis=0)

    changes = []
    for draw in track(range(1, model.intervals.draws + 1), "estimating intervals"):
        redrawn = data.redrawn(draw, model.seed)
        points = features.join(redrawn, model.features, rng).reindex(zones).fillna(0).to_numpy()
        chosen = rng.permutation(len(starts))[:_STARTS_PER_DRAW]
        refitted = np.stack(
            [clustering.refine(points, starts[i], model.clustering) for i in chosen]
        )
        after = prototypes.named_shares(
            Clustered(redrawn.only(zones), points, refitted), land_use, model.naming
        )
        changes.append(mean([after]) - mean([before[i] for i in chosen]))
    return pd.DataFrame(np.sqrt(np.mean(np.square(changes), axis=0)), zones, functions)
