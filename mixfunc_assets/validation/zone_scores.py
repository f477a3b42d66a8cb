"""The zone method against land use that it has not seen, beside baselines and without its parts."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.features import rhythm
from mixfunc_assets.models import features, naming, prototypes, zone_method
from mixfunc_assets.models.blocks import spatial_blocks
from mixfunc_assets.models.prototypes import Clustered
from mixfunc_assets.models.tables import wide
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.settings.model import Naming, ZoneModel
from mixfunc_assets.validation.correlation import pearson_r_by_column
from mixfunc_assets.validation.degenerate import positions, varies, varying

BLOCKS = 8
_MIN_ZONES = 2 * BLOCKS
_STARTS = 6


def held_out_shares(
    clustered: Clustered, land_use: pd.DataFrame, centres: pd.DataFrame, settings: Naming
) -> pd.DataFrame:
    """Each block's shares, with the clusters named from the land use of the other blocks alone."""
    zones = clustered.data.zones
    blocks = spatial_blocks(positions(centres, zones), BLOCKS)
    clustered = replace(clustered, starts=clustered.starts[:_STARTS])
    folds = []
    for block in np.unique(blocks):
        seen = land_use.drop(zones[blocks == block], errors="ignore")
        folds.append(prototypes.named_shares(clustered, seen, settings)[blocks == block])
    return pd.concat(folds).fillna(0.0).sort_index()


def as_published(shares: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """Shares by found name, under the names and divisions of the prototypes in `found`."""
    parts = found.assign(found_as=found["found_as"].map(naming.without_number))
    part = parts["membership"] / parts.groupby(["zone_id", "found_as"])["membership"].transform(
        "sum"
    )
    whole = shares.stack().reindex(
        pd.MultiIndex.from_frame(parts[["zone_id", "found_as"]]), fill_value=0.0
    )
    return (part * whole.to_numpy()).groupby([parts["zone_id"], parts["function"]]).sum().unstack()


def blocked_scores(
    inputs: pd.DataFrame, land_use: pd.DataFrame, centres: pd.DataFrame
) -> pd.DataFrame:
    """One row per land use: how well a ridge regression on `inputs` predicts it out of block."""
    zones = inputs.index.intersection(land_use.index)
    if len(zones) < _MIN_ZONES:
        raise NoResultError(
            f"Only {len(zones)} modelled zones have land use; {_MIN_ZONES} are needed."
        )
    truth = varying(land_use.loc[zones])
    if truth.empty:
        raise NoResultError("Land use is the same in every zone.")
    x = inputs.loc[zones] - inputs.loc[zones].mean()
    # Scaling would blow rounding errors up into a predictor.
    x = x * [varies(column) for _, column in x.items()]
    x = x.to_numpy() / (np.sqrt(x.var().sum()) or 1.0)
    folds = PredefinedSplit(spatial_blocks(positions(centres, zones), BLOCKS))
    ridge = RidgeCV(np.logspace(-1, 3, 9), alpha_per_target=True)
    predicted = cross_val_predict(ridge, x, truth, cv=folds).reshape(truth.shape).clip(0, 1)
    predicted = pd.DataFrame(predicted, zones, truth.columns)
    scores = {
        "blocked_r": pearson_r_by_column(predicted, truth),
        "mean_absolute_error": (predicted - truth).abs().mean(),
    }
    return pd.DataFrame(scores).rename_axis("land_use").reset_index().assign(zones=len(zones))


def baselines(
    clustered: Clustered, land_use: pd.DataFrame, centres: pd.DataFrame, settings: Naming
) -> pd.DataFrame:
    data = clustered.data
    inputs = {
        "memberships": _without_land_use(clustered, settings)[0],
        "location": centres.loc[data.zones],
        "city_mean": pd.DataFrame({"constant": 0.0}, data.zones),
    }
    if data.led_by_trips:
        profiles = rhythm.profiles(data.counts).reshape(len(data.zones), -1)
        components = PCA(min(8, len(profiles)), svd_solver="full").fit_transform(profiles)
        inputs["hourly_profile"] = pd.DataFrame(components, data.zones)
    return pd.concat(
        blocked_scores(x, land_use, centres).assign(predictor=name) for name, x in inputs.items()
    )


def ablation(
    data: ZoneData, land_use: pd.DataFrame, centres: pd.DataFrame, model: ZoneModel
) -> pd.DataFrame:
    """The method with all features, without each, and with each alone (Hu et al., figure 8)."""
    used = [name for name in features.available(data) if getattr(model.features, name)]
    dropped: dict[str, list[str]] = {"all": []}
    dropped |= {f"without_{name}": [name] for name in used}
    dropped |= {f"only_{name}": [other for other in used if other != name] for name in used}
    settings = model.clustering.model_copy(update={"starts": min(model.clustering.starts, _STARTS)})
    tables = []
    for variant, names in dropped.items():
        weights = model.features.model_copy(update=dict.fromkeys(names, 0.0))
        try:
            clustered = zone_method.cluster_zones(data, weights, settings, model.seed)
            memberships, shares = _without_land_use(clustered, model.naming)
            scores = blocked_scores(memberships, land_use, centres)
        except NoResultError as error:
            if variant == "all":
                raise
            tables.append(pd.DataFrame({"features": [variant], "note": str(error)}))
        else:
            named_r = scores["land_use"].map(pearson_r_by_column(shares, land_use))
            tables.append(scores.assign(features=variant, named_r=named_r, note=None))
    return pd.concat(tables)


def _without_land_use(clustered: Clustered, settings: Naming) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Memberships and shares that land use had no hand in."""
    found = prototypes.find(clustered, None, settings)
    shares = found.groupby(["zone_id", "function"], as_index=False)["membership"].sum()
    memberships = found.pivot(index="zone_id", columns="prototype", values="membership")
    return memberships, wide(shares, "zone_id", "membership")
