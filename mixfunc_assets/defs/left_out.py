"""A method without an answer leaves its table out, with the reason, and the others go on."""

import functools
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any

import dagster as dg
import pandas as pd
from threadpoolctl import ThreadpoolController

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.store.database import LEFT_OUT, Database, left_out
from mixfunc_assets.validation.failures import left_out_on_failure

Compute = Callable[..., pd.DataFrame]


def or_left_out(compute: Compute) -> Compute:
    """Also left out if a table that it needs is. One typed `DataFrame | None` it does not need."""

    @functools.wraps(compute)
    def attempt(**inputs: Any) -> pd.DataFrame:
        if reason := reason_among(inputs):
            return left_out(reason)
        try:
            # Learning works on small matrices, whose sums must not depend on the number of cores.
            with _thread_pools(len(sys.modules)).limit(limits=1):
                return compute(**inputs)
        except NoResultError as error:
            if error.__cause__:
                dg.get_dagster_logger().warning("".join(traceback.format_exception(error)))
            return left_out(str(error))

    return attempt


def reason_among(inputs: Mapping[str, Any]) -> str | None:
    """Why the first of the tables that were left out is empty."""
    tables = (table for table in inputs.values() if isinstance(table, pd.DataFrame))
    return next((table.attrs[LEFT_OUT] for table in tables if LEFT_OUT in table.attrs), None)


@functools.lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Looking for them takes longer than most assets, and only an import can add one."""
    return ThreadpoolController()


def validation(compute: Compute) -> Compute:
    """No validation may cost a run its results, so any failure leaves it out."""
    return or_left_out(left_out_on_failure()(compute))


def has_result(asset: dg.AssetsDefinition, name: str) -> dg.AssetChecksDefinition:
    """A check that fails when the asset had its inputs, and yet found no result."""

    @dg.asset_check(asset=asset, name=name)
    def check(
        database: dg.ResourceParam[Database], absent: dg.ResourceParam[dict]
    ) -> dg.AssetCheckResult:
        reason = database.reasons().get(asset.key.path[-1])
        return dg.AssetCheckResult(passed=reason in (None, *absent.values()), description=reason)

    return check
