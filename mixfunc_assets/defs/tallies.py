"""Which months count, and what each zone has in them.

A new month changes the window's tables and leaves those of the fitted months as they are, so
nothing that is learned from them goes stale.
"""

from functools import partial

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.fingerprints import fingerprint
from mixfunc_assets.models.activity import feed, tally
from mixfunc_assets.models.activity.feed import Feed
from mixfunc_assets.models.seed_matching import as_lists
from mixfunc_assets.settings import City
from mixfunc_assets.settings.model import Evidence
from mixfunc_assets.store import monthly, window
from mixfunc_assets.store.database import Database

# For the assets that call `feed_of`.
READS_WEEKS = ["all_zone_months"]


def feed_of(
    zones: pd.DataFrame, zone_months: pd.DataFrame, observed_dates: pd.DataFrame, database: Database
) -> Feed:
    weeks = partial(database.query, "from all_zone_months where month = ?")
    return Feed.of(zones, zone_months, observed_dates, weeks)


def month_recipes(feed: Feed, database: Database) -> dict[str, str]:
    """By month, a name for all that the feed holds of it, found without reading its trips."""
    trips = monthly.recipes(database, "all_zone_months")
    return {
        month: fingerprint(
            trips.get(month),
            int(pd.util.hash_pandas_object(feed.months[month], index=False).sum()),
            feed.weekdays(month, month),
        )
        for month in feed.months
    }


@dg.asset
def analysis_window(
    source_files: pd.DataFrame, pooling: Resource[window.Pooling], city: Resource[City]
) -> pd.DataFrame:
    """One row: the months to pool and to fit on, and the settings that the dbt models need."""
    return pooling.row(source_files, otherwise=city.city.months[-1])


@dg.asset
def post_years(source_files: pd.DataFrame) -> pd.DataFrame:
    """One row per month with posts, and the year among whose posts they are judged."""
    return window.post_years(source_files)


@dg.asset
def observed_dates(all_zone_days: pd.DataFrame) -> pd.DataFrame:
    """One row per date on which the feed of trips was running."""
    return feed.observed_dates(all_zone_days)


@dg.asset(deps=["all_zone_months", "int_zone_month_verbs"])
def zone_months(
    zone_shapes: pd.DataFrame, seed_words: pd.DataFrame | None, database: Resource[Database]
) -> pd.DataFrame:
    """One row per zone and month with any data, with its posts and telling verbs."""
    seeds = {} if seed_words is None else as_lists(seed_words)
    verbs = database.query(
        "from int_zone_month_verbs where verb is null or verb in (select unnest(?::text[]))",
        [word for words in seeds.values() for word in words],
    )
    trips = database.read("all_zone_months", columns=["zone_id", "month"])
    return feed.by_month(trips, verbs, zone_shapes, seeds)


@dg.asset(deps=READS_WEEKS)
def zone_evidence(
    zone_shapes: pd.DataFrame,
    zone_months: pd.DataFrame,
    observed_dates: pd.DataFrame,
    analysis_window: pd.DataFrame,
    evidence: Resource[Evidence],
    database: Resource[Database],
) -> pd.DataFrame:
    """One row per zone, with what it has in the window, and whether that is enough."""
    span = tally.span(analysis_window)
    own = feed_of(zone_shapes, zone_months, observed_dates, database)
    return tally.of(own, span, span, evidence)


@dg.asset(deps=READS_WEEKS)
def fitted_evidence(
    zone_shapes: pd.DataFrame,
    zone_months: pd.DataFrame,
    observed_dates: pd.DataFrame,
    analysis_window: pd.DataFrame,
    evidence: Resource[Evidence],
    database: Resource[Database],
) -> pd.DataFrame:
    """One row per zone, with what it has in the fitted months, and whether that is enough."""
    trips, posts = (tally.span(analysis_window, kind) for kind in ("trips", "posts"))
    own = feed_of(zone_shapes, zone_months, observed_dates, database)
    return tally.of(own, trips, posts, evidence)
