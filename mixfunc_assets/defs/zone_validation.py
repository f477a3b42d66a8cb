"""Whether the zone method's map is right."""

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.defs.left_out import validation
from mixfunc_assets.models import clustering as fuzzy
from mixfunc_assets.models import features as joining
from mixfunc_assets.models import zone_method
from mixfunc_assets.models.tables import by_place, centres, wide
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.settings.model import Clustering, Features, Naming, ZoneModel
from mixfunc_assets.validation import autocorrelation, distance, zone_scores
from mixfunc_assets.validation.correlation import correlate


@dg.asset(kinds={"scikitlearn"})
@validation
def validation_k_curve(
    zone_profiles: pd.DataFrame,
    zone_vectors: pd.DataFrame,
    features: Resource[Features],
    clustering: Resource[Clustering],
    seed: Resource[int],
) -> pd.DataFrame:
    points = joining.join(ZoneData.of(zone_profiles, zone_vectors), features).to_numpy()
    return fuzzy.curve(points, fuzzy.K_RANGE, clustering, clustering.repeats, seed)


@dg.asset
@validation
def validation_land_use(
    zone_functions: pd.DataFrame,
    zone_memberships: pd.DataFrame,
    zone_clusters: pd.DataFrame,
    zone_profiles: pd.DataFrame,
    land_use_shares: pd.DataFrame,
    zone_shapes: pd.DataFrame,
    naming: Resource[Naming],
) -> pd.DataFrame:
    land_use, xy = by_place(land_use_shares, "zone"), centres(zone_shapes, "zone_id")
    clustered = zone_method.from_table(zone_clusters, ZoneData.of(zone_profiles))
    held_out = zone_scores.held_out_shares(clustered, land_use, xy, naming)
    scores = correlate(zone_scores.as_published(held_out, zone_memberships), land_use, xy)
    in_sample = correlate(wide(zone_functions, "zone_id"), land_use, xy)[["left", "right", "r"]]
    scores = scores.merge(in_sample.rename(columns={"r": "pearson_r_in_sample"}))
    names = {"left": "function", "right": "land_use", "r": "pearson_r", "places": "zones"}
    return scores.rename(columns=names)


@dg.asset(kinds={"scikitlearn"})
@validation
def validation_baselines(
    zone_clusters: pd.DataFrame,
    zone_profiles: pd.DataFrame,
    land_use_shares: pd.DataFrame,
    zone_shapes: pd.DataFrame,
    naming: Resource[Naming],
) -> pd.DataFrame:
    clustered = zone_method.from_table(zone_clusters, ZoneData.of(zone_profiles))
    land_use = by_place(land_use_shares, "zone")
    return zone_scores.baselines(clustered, land_use, centres(zone_shapes, "zone_id"), naming)


@dg.asset(kinds={"scikitlearn"})
@validation
def validation_ablation(
    zone_profiles: pd.DataFrame,
    zone_vectors: pd.DataFrame,
    land_use_shares: pd.DataFrame,
    zone_shapes: pd.DataFrame,
    zone_model: Resource[ZoneModel],
) -> pd.DataFrame:
    data, land_use = ZoneData.of(zone_profiles, zone_vectors), by_place(land_use_shares, "zone")
    return zone_scores.ablation(data, land_use, centres(zone_shapes, "zone_id"), zone_model)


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
