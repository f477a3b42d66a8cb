"""The published parts of the tables that the methods learn from."""

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.defs.left_out import or_left_out
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models import privacy as publishable
from mixfunc_assets.models import zone_method
from mixfunc_assets.settings.city import Privacy
from mixfunc_assets.store.database import Database

# Nine rows in ten are too small to publish. Of those, it matters only which places have any, and
# which verbs in each patch, so one row stands for each.
_DECIDING_VERBS = """
with verbs as materialized (from all_{unit}_verbs),
rare as not materialized (
    from verbs
    join (select unnest($1::text[]) as {unit}_id, unnest($2::integer[]) as patch) using ({unit}_id)
    where people < $3
)
select {unit}_id, verb, frequency, people from verbs where people >= $3
union all
select min({unit}_id), verb, 0, 0 from rare group by patch, verb
union all
select {unit}_id, min(verb), 0, 0 from rare group by {unit}_id
"""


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


@dg.asset(deps=["all_zone_verbs", "all_cell_verbs"])
@or_left_out
def common_verbs(
    post_places: pd.DataFrame,
    privacy: Resource[Privacy],
    absent: Resource[dict],
    database: Resource[Database],
) -> pd.DataFrame:
    """One row per zone or cell and verb that may be published."""
    if reason := absent.get("all_zone_verbs"):
        raise NoResultError(reason)
    zones, cells = (
        database.query(
            _DECIDING_VERBS.format(unit=unit),
            *publishable.patches(post_places, unit),
            privacy.min_count,
        )
        for unit in publishable.UNITS
    )
    database.free_memory()
    return publishable.words(zones, cells, post_places, privacy.min_count)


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
