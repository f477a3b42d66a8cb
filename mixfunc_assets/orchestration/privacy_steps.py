"""The published parts of the tables that the methods learn from."""

import pandas as pd

from mixfunc_assets import privacy as publishable
from mixfunc_assets.functions import zone_method
from mixfunc_assets.orchestration.step import Steps
from mixfunc_assets.settings.city import Privacy

steps = Steps("privacy")


@steps.add(any_order=True)
def zone_hourly_flows(
    all_zone_hours: pd.DataFrame, trip_places: pd.DataFrame, privacy: Privacy
) -> pd.DataFrame:
    return publishable.hours(all_zone_hours, "zone", trip_places, privacy.min_count)


@steps.add(any_order=True)
def cell_hourly_flows(
    all_cell_hours: pd.DataFrame, trip_places: pd.DataFrame, privacy: Privacy
) -> pd.DataFrame:
    return publishable.hours(all_cell_hours, "cell", trip_places, privacy.min_count)


@steps.add(any_order=True)
def zone_od_flows(all_od_flows: pd.DataFrame, privacy: Privacy) -> pd.DataFrame:
    return publishable.pairs_of_zones(all_od_flows, privacy.min_count)


@steps.add()
def function_flows(all_od_flows: pd.DataFrame, zone_functions: pd.DataFrame) -> pd.DataFrame:
    return zone_method.trips_between(all_od_flows, zone_functions)


@steps.add(any_order=True)
def common_verbs(
    all_zone_verbs: pd.DataFrame,
    all_cell_verbs: pd.DataFrame,
    post_places: pd.DataFrame,
    privacy: Privacy,
) -> pd.DataFrame:
    """One row per zone or cell and verb that may be published."""
    return publishable.words(all_zone_verbs, all_cell_verbs, post_places, privacy.min_count)


@steps.add(any_order=True)
def zone_verb_frequencies(common_verbs: pd.DataFrame) -> pd.DataFrame:
    return common_verbs.query("unit == 'zone'").rename(columns={"place_id": "zone_id"})


@steps.add(any_order=True)
def cell_verb_frequencies(common_verbs: pd.DataFrame) -> pd.DataFrame:
    return common_verbs.query("unit == 'cell'").rename(columns={"place_id": "cell_id"})


@steps.add()
def verb_memberships(
    all_verb_memberships: pd.DataFrame, verb_frequencies: pd.DataFrame, privacy: Privacy
) -> pd.DataFrame:
    common = verb_frequencies.loc[verb_frequencies["people"] >= privacy.min_count, "verb"]
    return all_verb_memberships[all_verb_memberships["verb"].isin(common)]
