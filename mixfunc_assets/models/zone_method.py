"""The zone method from embeddings on: join, cluster, name, and say how sure the shares are."""

import numpy as np
import pandas as pd
from scipy.stats import entropy

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models import clustering, features
from mixfunc_assets.models.prototypes import Clustered
from mixfunc_assets.models.tables import wide
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.settings.model import Clustering, Evidence, Features

MIN_ZONES = 4


def zones_to_model(evidence: pd.DataFrame, settings: Evidence) -> pd.DataFrame:
    """The rows of `zone_evidence` with enough data. A handful of zones with trips lead nothing."""
    zones = evidence[evidence["status"] == "modelled"]
    if zones["has_trips"].sum() < MIN_ZONES:
        zones = zones[zones["has_posts"]].assign(has_trips=False)
    if len(zones) < MIN_ZONES:
        raise NoResultError(too_few(settings))
    return zones


def too_few(settings: Evidence) -> str:
    joint = "and" if settings.require_both else "or"
    return (
        f"Fewer than {MIN_ZONES} zones have {settings.min_trip_ends:,} trip ends {joint} "
        f"{settings.min_posts:,} posts. Add data, or lower the limits under [model.evidence]."
    )


def final_status(evidence: pd.DataFrame, modelled: pd.DataFrame | None) -> pd.DataFrame:
    """`zone_evidence` with the reason for each zone that had some data and yet has no shares."""
    dropped = evidence["status"] == "modelled"
    reason: str | np.ndarray = "no_result"
    has_shares = evidence["zone_id"].isin([] if modelled is None else modelled["zone_id"])
    if modelled is not None:
        reason = np.where(evidence["has_trips"], "too_few_posts", "too_few_trips")
    return evidence.assign(
        status=evidence["status"].mask(dropped, reason).mask(has_shares, "modelled")
    )


def cluster_zones(data: ZoneData, weights: Features, settings: Clustering, seed: int) -> Clustered:
    features.refuse_noise(data)
    points = features.join(data, weights)
    if clustering.largest_k(points.to_numpy()) < 2:
        raise NoResultError(f"Only {len(points)} zones can be told apart; {MIN_ZONES} are needed.")
    k = clustering.choose_k(points.to_numpy(), settings, settings.repeats, seed)
    starts = clustering.cluster(points.to_numpy(), k, settings, settings.starts, seed)
    clustering.refuse_collapse(starts, "clustering")
    return Clustered(data.only(points.index), points.to_numpy(), starts)


def as_table(clustered: Clustered) -> pd.DataFrame:
    starts = clustered.starts
    return pd.DataFrame(
        {
            "zone_id": clustered.data.zones,
            "point": list(clustered.points),
            "clusters": starts.shape[2],
            "memberships": list(starts.swapaxes(0, 1).reshape(starts.shape[1], -1)),
        }
    )


def from_table(table: pd.DataFrame, data: ZoneData) -> Clustered:
    memberships = np.stack(table["memberships"].tolist())
    starts = memberships.reshape(len(table), -1, table["clusters"].iloc[0]).swapaxes(0, 1)
    return Clustered(
        data.only(pd.Index(table["zone_id"])), np.stack(table["point"].tolist()), starts
    )


def mixture(functions: pd.DataFrame) -> pd.DataFrame:
    """Equation 7, over functions: several prototypes of one function are no mixture."""
    shares = wide(functions, "zone_id")
    found = {
        "entropy_bits": entropy(shares, base=2, axis=1),
        "dominant_function": shares.idxmax(axis=1),
    }
    return pd.DataFrame(found).reset_index()


def trips_between(flows: pd.DataFrame, functions: pd.DataFrame) -> pd.DataFrame:
    """One row per pair of functions. Each trip is divided by the shares of its two zones."""
    shares = wide(functions, "zone_id")
    origin, destination = (
        shares.reindex(flows[f"{end}_zone_id"], fill_value=0.0).to_numpy()
        for end in ("origin", "destination")
    )
    # Whole trips: exact sums would be equations for the pairs of zones that are withheld.
    trips = ((origin.T * flows["trips"].to_numpy()) @ destination).round()
    pairs = pd.MultiIndex.from_product(
        [shares.columns] * 2, names=["origin_function", "destination_function"]
    )
    return pd.DataFrame({"trips": trips.ravel()}, pairs).reset_index()
