"""Whether the zone method's map is right."""

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.defs.head_start import asset_with_head_start
from mixfunc_assets.defs.left_out import validation
from mixfunc_assets.models import clustering as fuzzy
from mixfunc_assets.models import features as joining
from mixfunc_assets.models import memberships
from mixfunc_assets.models.shares.evidence import Evidence
from mixfunc_assets.models.tables import by_place, centres, long, wide
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.settings.model import Clustering, Features, ZoneModel
from mixfunc_assets.validation import autocorrelation, distance, planes, zone_scores
from mixfunc_assets.validation.correlation import correlate


@asset_with_head_start({"scikitlearn"}, validation)
def validation_k_curve(
    zone_profiles: pd.DataFrame,
    zone_vectors: pd.DataFrame,
    city_week: pd.DataFrame,
    features: Resource[Features],
    clustering: Resource[Clustering],
    seed: Resource[int],
) -> pd.DataFrame:
    points = joining.join(ZoneData.of(zone_profiles, zone_vectors, city_week), features).to_numpy()
    return fuzzy.curve(points, fuzzy.K_RANGE, clustering, clustering.repeats, seed)


@asset_with_head_start({"scikitlearn"}, validation)
def validation_embedding_planes(zone_embeddings: pd.DataFrame) -> pd.DataFrame:
    return planes.flattened(zone_embeddings[zone_embeddings["feature"].isin(joining.LEARNED)])


@asset_with_head_start({"python"}, validation)
def zone_held_out_shares(
    zone_observations: pd.DataFrame,
    city_week: pd.DataFrame,
    zone_map_space: pd.DataFrame | None,
    land_use_shares: pd.DataFrame,
    zone_memberships: pd.DataFrame | None,
    zone_model: Resource[ZoneModel],
) -> pd.DataFrame:
    """One row per zone and function, from a fit that saw no land use around that zone."""
    known = Evidence.of(
        zone_observations, city_week, zone_map_space, land_use_shares, zone_memberships
    )
    return long(zone_scores.held_out_shares(known, zone_model), "zone_id")


@dg.asset
@validation
def validation_land_use(
    zone_held_out_shares: pd.DataFrame,
    zone_functions: pd.DataFrame,
    land_use_shares: pd.DataFrame,
    zone_shapes: pd.DataFrame,
) -> pd.DataFrame:
    land_use, xy = by_place(land_use_shares, "zone"), centres(zone_shapes, "zone_id")
    published, held_out = wide(zone_functions, "zone_id"), wide(zone_held_out_shares, "zone_id")
    scores = correlate(held_out.reindex(columns=published.columns, fill_value=0.0), land_use, xy)
    in_sample = correlate(published, land_use, xy)[["left", "right", "r"]]
    scores = scores.merge(in_sample.rename(columns={"r": "pearson_r_in_sample"}))
    names = {"left": "function", "right": "land_use", "r": "pearson_r", "places": "zones"}
    return scores.rename(columns=names)


@dg.asset(kinds={"scikitlearn"})
@validation
def validation_baselines(
    zone_memberships: pd.DataFrame,
    zone_profiles: pd.DataFrame,
    land_use_shares: pd.DataFrame,
    zone_shapes: pd.DataFrame,
) -> pd.DataFrame:
    return zone_scores.baselines(
        memberships.wide(zone_memberships),
        ZoneData.of(zone_profiles),
        by_place(land_use_shares, "zone"),
        centres(zone_shapes, "zone_id"),
    )


@asset_with_head_start({"scikitlearn"}, validation)
def validation_ablation(
    zone_profiles: pd.DataFrame,
    zone_vectors: pd.DataFrame,
    zone_observations: pd.DataFrame,
    zone_memberships: pd.DataFrame,
    city_week: pd.DataFrame,
    zone_map_space: pd.DataFrame | None,
    land_use_shares: pd.DataFrame,
    zone_model: Resource[ZoneModel],
) -> pd.DataFrame:
    known = Evidence.of(
        zone_observations, city_week, zone_map_space, land_use_shares, zone_memberships
    )
    data = ZoneData.of(zone_profiles, zone_vectors, city_week)
    return zone_scores.ablation(data, known, zone_model)


@dg.asset(kinds={"pysal"})
@validation
def validation_moran(
    zone_functions: pd.DataFrame, zone_mixture: pd.DataFrame, zone_shapes: pd.DataFrame
) -> pd.DataFrame:
    return autocorrelation.morans_i(
        _maps(zone_functions, zone_mixture), centres(zone_shapes, "zone_id")
    )


@dg.asset(kinds={"pysal"})
@validation
def validation_hot_spots(
    zone_functions: pd.DataFrame, zone_mixture: pd.DataFrame, zone_shapes: pd.DataFrame
) -> pd.DataFrame:
    return autocorrelation.hot_spots(
        _maps(zone_functions, zone_mixture), centres(zone_shapes, "zone_id")
    )


@dg.asset
@validation
def validation_trip_distance(
    zone_mixture: pd.DataFrame, zone_trip_distances: pd.DataFrame, zone_shapes: pd.DataFrame
) -> pd.DataFrame:
    km = zone_trip_distances.pivot(index="zone_id", columns="direction", values="mean_distance_km")
    mixture = zone_mixture.set_index("zone_id")["entropy_bits"]
    return distance.regress(mixture, km, centres(zone_shapes, "zone_id"))


def _maps(zone_functions: pd.DataFrame, zone_mixture: pd.DataFrame) -> pd.DataFrame:
    return wide(zone_functions, "zone_id").join(zone_mixture.set_index("zone_id")["entropy_bits"])
