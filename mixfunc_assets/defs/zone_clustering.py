"""Which zones are alike (Hu et al.). torch and gensim are imported by the steps that need them."""

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.defs.head_start import asset_with_head_start
from mixfunc_assets.defs.left_out import or_left_out
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models import memberships
from mixfunc_assets.models.clustering import COLLAPSED
from mixfunc_assets.models.features import as_table, published_vectors
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.settings.base import Device
from mixfunc_assets.settings.model import (
    Clustering,
    Dynamics,
    Evidence,
    Features,
    Mobility,
    Naming,
    Semantics,
)
from mixfunc_assets.store.database import Database


@asset_with_head_start({"pytorch"})
def dynamics_embeddings(
    zone_profiles: pd.DataFrame,
    evidence: Resource[Evidence],
    dynamics: Resource[Dynamics],
    seed: Resource[int],
    device: Resource[Device],
) -> pd.DataFrame:
    """One row per zone: its weekly rhythm, as a TCN encodes it."""
    if (profiles := zone_profiles[zone_profiles["has_trips"]]).empty:
        raise NoResultError(f"Too few zones have {evidence.min_trip_ends:,} trip ends.")
    from mixfunc_assets.features.dynamics import embed

    data = ZoneData.of(profiles)
    return as_table("dynamics", embed(data.zones, data.counts, dynamics, seed, device))


# Late, while the second process is busy with the other two.
@dg.asset(kinds={"gensim"}, op_tags={"dagster/priority": "-1"})
@or_left_out
def mobility_embeddings(
    fitted_od_flows: pd.DataFrame, mobility: Resource[Mobility], seed: Resource[int]
) -> pd.DataFrame:
    """One row per zone: its place in the network of trips."""
    from mixfunc_assets.features.mobility import embed

    return as_table("mobility", embed(fitted_od_flows, mobility, seed))


@asset_with_head_start({"gensim"})
def semantics_embeddings(
    post_sample: pd.DataFrame, semantics: Resource[Semantics], seed: Resource[int]
) -> pd.DataFrame:
    """One row per zone: what its posts are about."""
    from mixfunc_assets.features.semantics import embed

    return as_table("semantics", embed(post_sample, semantics, seed))


@dg.asset
@or_left_out
def zone_vectors(
    zone_profiles: pd.DataFrame,
    dynamics_embeddings: pd.DataFrame | None,
    mobility_embeddings: pd.DataFrame | None,
    semantics_embeddings: pd.DataFrame | None,
) -> pd.DataFrame:
    """One row per zone with enough data, and embedding that the city's data allows."""
    tables = [dynamics_embeddings, mobility_embeddings, semantics_embeddings]
    if not (learned := [table for table in tables if table is not None]):
        raise NoResultError("There is too little data to learn any embedding of the zones.")
    vectors = pd.concat(learned)
    return vectors[vectors["zone_id"].isin(zone_profiles["zone_id"])]


@dg.asset
@or_left_out
def zone_embeddings(
    zone_profiles: pd.DataFrame, zone_vectors: pd.DataFrame, city_week: pd.DataFrame
) -> pd.DataFrame:
    return published_vectors(ZoneData.of(zone_profiles, zone_vectors, city_week))


@dg.asset(kinds={"scikitlearn"})
@or_left_out
def zone_memberships(
    zone_profiles: pd.DataFrame,
    zone_vectors: pd.DataFrame,
    zone_observations: pd.DataFrame,
    city_week: pd.DataFrame,
    features: Resource[Features],
    clustering: Resource[Clustering],
    naming: Resource[Naming],
    seed: Resource[int],
) -> pd.DataFrame:
    # Clustering finds groups in anything, so it takes only what the model has found reliable.
    if "unused" in zone_observations:
        raise NoResultError(zone_observations["unused"].iloc[0])
    data = ZoneData.of(zone_profiles, zone_vectors, city_week)
    found = memberships.find(data, features, clustering, naming.max_prototypes, seed)
    return found.stack().rename("membership").reset_index()


@dg.asset_check(asset=zone_memberships)
def clustering_has_not_collapsed(database: Resource[Database]) -> dg.AssetCheckResult:
    reason = database.reasons().get("zone_memberships")
    return dg.AssetCheckResult(passed=COLLAPSED not in (reason or ""), description=reason)
