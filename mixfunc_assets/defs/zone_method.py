"""The zone method (Hu et al.). torch and gensim are imported by the steps that need them."""

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.defs.left_out import has_result, or_left_out
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.features import draws
from mixfunc_assets.features.text.word_lists import WordLists
from mixfunc_assets.models import features as joining
from mixfunc_assets.models import prototypes as consensus
from mixfunc_assets.models import zone_method
from mixfunc_assets.models.tables import by_place
from mixfunc_assets.models.zone_data import ZoneData, profile_zones
from mixfunc_assets.settings.model import (
    Clustering,
    Dynamics,
    Evidence,
    Features,
    Intervals,
    Mobility,
    Naming,
    Semantics,
)


@dg.asset
@or_left_out
def zone_profiles(
    zone_evidence: pd.DataFrame,
    all_zone_hours: pd.DataFrame | None,
    all_zone_verbs: pd.DataFrame | None,
    word_lists: Resource[WordLists],
    evidence: Resource[Evidence],
) -> pd.DataFrame:
    """One row per zone with enough data: its week of trips and its telling verbs."""
    zones = zone_method.zones_to_model(zone_evidence, evidence)
    return profile_zones(zones, all_zone_hours, all_zone_verbs, word_lists.seed_verbs)


@dg.asset(kinds={"pytorch"})
@or_left_out
def dynamics_embeddings(
    all_zone_hours: pd.DataFrame,
    zone_evidence: pd.DataFrame,
    evidence: Resource[Evidence],
    dynamics: Resource[Dynamics],
    intervals: Resource[Intervals],
    seed: Resource[int],
) -> pd.DataFrame:
    """One row per zone and draw: its weekly rhythm, as a TCN encodes it."""
    from mixfunc_assets.features.dynamics import embed_draws

    flows = all_zone_hours[all_zone_hours["zone_id"].isin(_with_trips(zone_evidence, evidence))]
    return draws.as_table("dynamics", embed_draws(flows, dynamics, intervals, seed))


@dg.asset(kinds={"gensim"})
@or_left_out
def mobility_embeddings(
    all_od_flows: pd.DataFrame,
    mobility: Resource[Mobility],
    intervals: Resource[Intervals],
    seed: Resource[int],
) -> pd.DataFrame:
    """One row per zone and draw: its place in the network of trips."""
    from mixfunc_assets.features.mobility import embed_draws

    return draws.as_table("mobility", embed_draws(all_od_flows, mobility, intervals, seed))


@dg.asset(kinds={"gensim"})
@or_left_out
def semantics_embeddings(
    post_sample: pd.DataFrame,
    semantics: Resource[Semantics],
    intervals: Resource[Intervals],
    seed: Resource[int],
) -> pd.DataFrame:
    """One row per zone and draw: what its posts are about."""
    from mixfunc_assets.features.semantics import embed_draws

    return draws.as_table("semantics", embed_draws(post_sample, semantics, intervals, seed))


@dg.asset
@or_left_out
def zone_vectors(
    zone_profiles: pd.DataFrame,
    dynamics_embeddings: pd.DataFrame | None,
    mobility_embeddings: pd.DataFrame | None,
    semantics_embeddings: pd.DataFrame | None,
) -> pd.DataFrame:
    """One row per zone to model, draw, and embedding that the city's data allows."""
    tables = [dynamics_embeddings, mobility_embeddings, semantics_embeddings]
    if not (learned := [table for table in tables if table is not None]):
        raise NoResultError("There is too little data to learn any embedding of the zones.")
    vectors = pd.concat(learned)
    return vectors[vectors["zone_id"].isin(zone_profiles["zone_id"])]


@dg.asset
@or_left_out
def zone_embeddings(zone_profiles: pd.DataFrame, zone_vectors: pd.DataFrame) -> pd.DataFrame:
    return joining.published_vectors(ZoneData.of(zone_profiles, zone_vectors))


@dg.asset(kinds={"scikitlearn"})
@or_left_out
def zone_clusters(
    zone_profiles: pd.DataFrame,
    zone_vectors: pd.DataFrame,
    features: Resource[Features],
    clustering: Resource[Clustering],
    seed: Resource[int],
) -> pd.DataFrame:
    """One row per zone: its joined features, and its memberships from each start of c-means."""
    data = ZoneData.of(zone_profiles, zone_vectors)
    return zone_method.as_table(zone_method.cluster_zones(data, features, clustering, seed))


@dg.asset
@or_left_out
def zone_memberships(
    zone_clusters: pd.DataFrame,
    zone_profiles: pd.DataFrame,
    land_use_shares: pd.DataFrame | None,
    naming: Resource[Naming],
) -> pd.DataFrame:
    clustered = zone_method.from_table(zone_clusters, ZoneData.of(zone_profiles))
    return consensus.find(clustered, _land_use(land_use_shares), naming)


@dg.asset
@or_left_out
def prototypes(zone_memberships: pd.DataFrame) -> pd.DataFrame:
    keys = ["prototype", "function", "named_by", "evidence"]
    return zone_memberships.groupby(keys, as_index=False).agg(
        mean_membership=("membership", "mean")
    )


clustering_has_not_collapsed = has_result(zone_clusters, "clustering_has_not_collapsed")


def _land_use(land_use_shares: pd.DataFrame | None) -> pd.DataFrame | None:
    return None if land_use_shares is None else by_place(land_use_shares, "zone")


def _with_trips(zone_evidence: pd.DataFrame, settings: Evidence) -> pd.Series:
    zones = zone_method.zones_to_model(zone_evidence, settings)
    if not zones["has_trips"].any():
        raise NoResultError(f"Too few zones have {settings.min_trip_ends:,} trip ends.")
    return zones.loc[zones["has_trips"], "zone_id"]
