"""The published parts of the tables that the methods learn from."""

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.defs.left_out import or_left_out
from mixfunc_assets.models import privacy as publishable
from mixfunc_assets.models import zone_method
from mixfunc_assets.settings.city import Privacy


@dg.asset
@or_left_out
def zone_hourly_flows(
    all_zone_hours: pd.DataFrame, trip_places: pd.DataFrame, privacy: Resource[Privacy]
) -> pd.DataFrame:
    return publishable.hours(all_zone_hours, "zone", trip_places, privacy.min_count)


@dg.asset
@or_left_out
def cell_hourly_flows(
    all_cell_hours: pd.DataFrame, trip_places: pd.DataFrame, privacy: Resource[Privacy]
) -> pd.DataFrame:
    return publishable.hours(all_cell_hours, "cell", trip_places, privacy.min_count)


@dg.asset
@or_left_out
def zone_od_flows(all_od_flows: pd.DataFrame, privacy: Resource[Privacy]) -> pd.DataFrame:
    return publishable.pairs_of_zones(all_od_flows, privacy.min_count)


@dg.asset
@or_left_out
def function_flows(all_od_flows: pd.DataFrame, zone_functions: pd.DataFrame) -> pd.DataFrame:
    return zone_method.trips_between(all_od_flows, zone_functions)


@dg.asset
@or_left_out
def common_verbs(
    all_zone_verbs: pd.DataFrame,
    all_cell_verbs: pd.DataFrame,
    post_places: pd.DataFrame,
    privacy: Resource[Privacy],
) -> pd.DataFrame:
    """One row per zone or cell and verb that may be published."""
    return publishable.words(all_zone_verbs, all_cell_verbs, post_places, privacy.min_count)


@dg.asset
@or_left_out
def zone_verb_frequencies(common_verbs: pd.DataFrame) -> pd.DataFrame:
    return common_verbs.query("unit == 'zone'").rename(columns={"place_id": "zone_id"})


@dg.asset
@or_left_out
def cell_verb_frequencies(common_verbs: pd.DataFrame) -> pd.DataFrame:
    return common_verbs.query("unit == 'cell'").rename(columns={"place_id": "cell_id"})


@dg.asset
@or_left_out
def verb_memberships(
    all_verb_memberships: pd.DataFrame, verb_frequencies: pd.DataFrame, privacy: Resource[Privacy]
) -> pd.DataFrame:
    common = verb_frequencies.loc[verb_frequencies["people"] >= privacy.min_count, "verb"]
    return all_verb_memberships[all_verb_memberships["verb"].isin(common)]
