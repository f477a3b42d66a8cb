"""The fitted model, applied to months, periods and parts of the week."""

import dagster as dg
import numpy as np
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.defs.left_out import or_left_out
from mixfunc_assets.models.activity import periods as by_period
from mixfunc_assets.models.activity import slices
from mixfunc_assets.models.activity.feed import Feed
from mixfunc_assets.models.activity.usual import Usual
from mixfunc_assets.models.shares import results
from mixfunc_assets.models.shares.evidence import Evidence
from mixfunc_assets.models.shares.fitting import fit
from mixfunc_assets.models.tables import wide
from mixfunc_assets.settings.city import Period, Privacy
from mixfunc_assets.settings.model import Naming, Shares


@dg.asset
@or_left_out
def zone_usual_weeks(
    zone_estimates: pd.DataFrame,
    zone_observations: pd.DataFrame,
    city_week: pd.DataFrame,
    week_coverage: pd.DataFrame,
    zone_map_space: pd.DataFrame | None,
    land_use_shares: pd.DataFrame | None,
    zone_memberships: pd.DataFrame | None,
    shares: Resource[Shares],
    naming: Resource[Naming],
) -> pd.DataFrame:
    """One row per modelled zone and function, with its trip ends in each kind of hour."""
    known = Evidence.of(
        zone_observations, city_week, zone_map_space, land_use_shares, zone_memberships
    )
    found = wide(zone_estimates[zone_estimates["source"] == results.ALL], "zone_id")
    return Usual.of(fit(known, shares), found, known, week_coverage, naming.names).as_table()


@dg.asset
@or_left_out
def zone_function_trips(
    zone_usual_weeks: pd.DataFrame,
    city_week: pd.DataFrame,
    all_zone_months: pd.DataFrame,
    all_zone_days: pd.DataFrame,
    privacy: Resource[Privacy],
) -> pd.DataFrame:
    usual, feed = _loaded(zone_usual_weeks, city_week, all_zone_months, all_zone_days)
    return slices.by_month(usual, feed, privacy.min_count)


@dg.asset
@or_left_out
def zone_daypart_functions(
    zone_usual_weeks: pd.DataFrame,
    city_week: pd.DataFrame,
    zone_observations: pd.DataFrame,
    privacy: Resource[Privacy],
) -> pd.DataFrame:
    usual = Usual.from_table(zone_usual_weeks, city_week)
    trips = np.stack(zone_observations.set_index("zone_id").loc[usual.zones, "trips"].tolist())
    return slices.by_daypart(usual, trips.reshape(len(trips), 2, -1), privacy.min_count)


@dg.asset
@or_left_out
def zone_period_functions(
    zone_usual_weeks: pd.DataFrame,
    city_week: pd.DataFrame,
    all_zone_months: pd.DataFrame,
    all_zone_days: pd.DataFrame,
    periods: Resource[list[Period]],
    privacy: Resource[Privacy],
) -> pd.DataFrame:
    usual, feed = _loaded(zone_usual_weeks, city_week, all_zone_months, all_zone_days)
    return by_period.functions(usual, feed, periods, privacy.min_count)


@dg.asset
@or_left_out
def zone_period_changes(
    zone_usual_weeks: pd.DataFrame,
    city_week: pd.DataFrame,
    all_zone_months: pd.DataFrame,
    all_zone_days: pd.DataFrame,
    periods: Resource[list[Period]],
    privacy: Resource[Privacy],
) -> pd.DataFrame:
    usual, feed = _loaded(zone_usual_weeks, city_week, all_zone_months, all_zone_days)
    return by_period.changes(usual, feed, periods, privacy.min_count)


def _loaded(
    weeks: pd.DataFrame, days_off: pd.DataFrame, months: pd.DataFrame, days: pd.DataFrame
) -> tuple[Usual, Feed]:
    usual = Usual.from_table(weeks, days_off)
    return usual, Feed.of(usual.zones, months, days)
