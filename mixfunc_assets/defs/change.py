"""Change over time: the model applied to each window, and what differs between them."""

from functools import partial

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets import months
from mixfunc_assets.defs.left_out import or_left_out
from mixfunc_assets.defs.tallies import READS_WEEKS, feed_of, month_recipes
from mixfunc_assets.fingerprints import (
    DBT_PROJECT,
    code_fingerprint,
    fingerprint,
    module_fingerprint,
)
from mixfunc_assets.models import change
from mixfunc_assets.models.activity import tally
from mixfunc_assets.models.windows import Windows
from mixfunc_assets.settings import City
from mixfunc_assets.settings.model import Naming
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.freshness import Freshness
from mixfunc_assets.store.history import History
from mixfunc_assets.store.window import Pooling


# After the check of the sources, since what is stored here may outlast them.
@dg.asset(deps=["source_findings", *READS_WEEKS])
@or_left_out
def zone_function_history(
    zone_fits: pd.DataFrame | None,
    zone_shapes: pd.DataFrame,
    zone_months: pd.DataFrame,
    observed_dates: pd.DataFrame,
    source_files: pd.DataFrame,
    analysis_window: pd.DataFrame,
    city: Resource[City],
    warehouse: Resource[Warehouse],
    freshness: Resource[Freshness],
    database: Resource[Database],
) -> pd.DataFrame:
    history, model = History(warehouse), _applied(zone_fits, city.model.naming)
    feed = feed_of(zone_shapes, zone_months, observed_dates, database)
    shared = code_fingerprint(DBT_PROJECT), database.digest("zone_shapes"), city.model.evidence
    recipes = month_recipes(feed, database)

    def counts(span: tally.Span) -> pd.DataFrame:
        rows = tally.of(feed, span, span, city.model.evidence)
        return rows.merge(zone_shapes[["zone_id", "geometry"]])

    for month, basis in history.due(city, source_files, tally.span(analysis_window)[1]):
        span = Pooling.of(city).first_month(month), month
        inputs = shared, feed.weekdays(*span), [recipes.get(own) for own in months.between(*span)]
        history.update(span, basis, inputs, partial(counts, span), model)
    freshness.watch("zone_function_history", history.paths)
    return history.rows()


@dg.asset(deps=["zone_function_history"])
@or_left_out
def zone_function_changes(
    zone_fits: pd.DataFrame,
    naming: Resource[Naming],
    window_months: Resource[int | None],
    warehouse: Resource[Warehouse],
    freshness: Resource[Freshness],
) -> pd.DataFrame:
    history = History(warehouse)
    freshness.watch("zone_function_changes", history.paths)
    return change.changes(history.comparable(_applied(zone_fits, naming)), window_months)


def _applied(fits: pd.DataFrame | None, naming: Naming) -> Windows:
    key = fingerprint(module_fingerprint(__name__), naming.names, fits is None or [*fits["fit"]])
    return Windows.of(fits, naming.names, key)
