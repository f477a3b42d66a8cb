"""The fitted model, applied to months, periods and parts of the week."""

from functools import partial

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.defs.left_out import or_left_out
from mixfunc_assets.defs.tallies import READS_WEEKS, feed_of, month_recipes
from mixfunc_assets.errors import NoResultError, misfit_warning
from mixfunc_assets.fingerprints import module_fingerprint
from mixfunc_assets.models.activity import drift, slices
from mixfunc_assets.models.activity import periods as by_period
from mixfunc_assets.models.activity.usual import Usual
from mixfunc_assets.models.shares.city_model import CityModel
from mixfunc_assets.models.shares.counted import Counted
from mixfunc_assets.models.shares.results import ALL
from mixfunc_assets.settings.city import Period, Privacy
from mixfunc_assets.settings.model import Naming
from mixfunc_assets.store import kept_months
from mixfunc_assets.store.database import Database

_OF_USUAL_WEEKS = "zone_usual_weeks", "city_week"


@dg.asset
@or_left_out
def zone_usual_weeks(
    zone_fits: pd.DataFrame, fitted_evidence: pd.DataFrame, naming: Resource[Naming]
) -> pd.DataFrame:
    """One row per zone and function, with its trip ends in each kind of hour."""
    model, counted = CityModel.from_table(zone_fits), Counted.of(fitted_evidence)
    return Usual.of(model.fits[ALL], model.told[ALL], counted, naming.names).as_table()


@dg.asset(deps=READS_WEEKS)
@or_left_out
def zone_function_trips(
    zone_usual_weeks: pd.DataFrame,
    city_week: pd.DataFrame,
    zone_months: pd.DataFrame,
    observed_dates: pd.DataFrame,
    zone_estimates: pd.DataFrame,
    privacy: Resource[Privacy],
    database: Resource[Database],
) -> pd.DataFrame:
    usual = Usual.from_table(zone_usual_weeks, city_week)
    feed = feed_of(zone_usual_weeks, zone_months, observed_dates, database)
    rows = kept_months.update(
        database,
        "zone_function_trips",
        month_recipes(feed, database),
        [module_fingerprint(__name__), privacy, *map(database.digest, _OF_USUAL_WEEKS)],
        partial(slices.by_month, usual, feed, privacy.min_count),
    )
    return _modelled(rows, zone_estimates)


@dg.asset
@or_left_out
def zone_daypart_functions(
    zone_usual_weeks: pd.DataFrame,
    city_week: pd.DataFrame,
    zone_evidence: pd.DataFrame,
    zone_estimates: pd.DataFrame,
    privacy: Resource[Privacy],
) -> pd.DataFrame:
    if (trips := Counted.of(zone_evidence).trips) is None:
        raise NoResultError("The window has no trips or counts.")
    usual = Usual.from_table(zone_usual_weeks, city_week)
    return _modelled(slices.by_daypart(usual, trips, privacy.min_count), zone_estimates)


@dg.asset(deps=READS_WEEKS)
@or_left_out
def zone_periods(
    zone_usual_weeks: pd.DataFrame,
    city_week: pd.DataFrame,
    zone_months: pd.DataFrame,
    observed_dates: pd.DataFrame,
    all_zone_days: pd.DataFrame,
    zone_estimates: pd.DataFrame,
    periods: Resource[list[Period]],
    database: Resource[Database],
) -> pd.DataFrame:
    """One row per modelled zone, period and function, however few its trips."""
    if not periods:
        raise NoResultError("The settings have no [[periods]].")
    usual = Usual.from_table(zone_usual_weeks, city_week)
    feed = feed_of(zone_usual_weeks, zone_months, observed_dates, database)
    return _modelled(by_period.measure(usual, feed, all_zone_days, periods), zone_estimates)


@dg.asset
@or_left_out
def zone_period_functions(zone_periods: pd.DataFrame, privacy: Resource[Privacy]) -> pd.DataFrame:
    return by_period.functions(zone_periods, privacy.min_count)


@dg.asset
@or_left_out
def zone_period_changes(zone_periods: pd.DataFrame, privacy: Resource[Privacy]) -> pd.DataFrame:
    return by_period.changes(zone_periods, privacy.min_count)


@dg.asset(deps=READS_WEEKS)
@or_left_out
def month_fit(
    zone_fits: pd.DataFrame,
    fitted_evidence: pd.DataFrame,
    zone_months: pd.DataFrame,
    observed_dates: pd.DataFrame,
    analysis_window: pd.DataFrame,
    database: Resource[Database],
) -> pd.DataFrame:
    feed = feed_of(fitted_evidence, zone_months, observed_dates, database)
    model = CityModel.from_table(zone_fits).fits[ALL]
    return drift.by_month(model, Counted.of(fitted_evidence), feed, analysis_window)


@dg.asset_check(asset=month_fit)
def new_months_fit_the_model(database: Resource[Database]) -> dg.AssetCheckResult:
    misfits = database.query("select month from month_fit where not fits order by all")["month"]
    return dg.AssetCheckResult(
        passed=misfits.empty,
        severity=dg.AssetCheckSeverity.WARN,
        description=misfit_warning(misfits) if len(misfits) else None,
    )


def _modelled(rows: pd.DataFrame, zone_estimates: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["zone_id"].isin(zone_estimates["zone_id"])]
