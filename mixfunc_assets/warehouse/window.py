"""The months that an analysis pools."""

from collections.abc import Collection

import pandas as pd

from mixfunc_assets import months
from mixfunc_assets.settings import City
from mixfunc_assets.warehouse.ledger import READ

_STRAY_SHARE = 0.01


def last_month_with_data(files: list[pd.DataFrame], rolling: bool) -> str:
    """`files` holds the ledger of each kind of source with times."""
    return _months_with_data(files, _STRAY_SHARE if rolling else 0)[-1]


def past_windows(
    city: City, files: list[pd.DataFrame], now: str, stored: Collection[str]
) -> list[str]:
    """The last month of each window, other than the current one, that the history should hold."""
    wanted = set()
    if length := city.model.window_months:
        first = months.shift(_months_with_data(files, _STRAY_SHARE)[0], length - 1)
        # Refreshes that were missed, and the window to compare the current one with.
        latest = max((month for month in stored if month <= now), default=now)
        wanted = {
            *months.between(first if city.model.fill_history else latest, now),
            months.shift(now, -length),
        }
        wanted = {month for month in wanted if month >= first}
    return sorted((wanted | set(stored)) - {now})


def _months_with_data(files: list[pd.DataFrame], stray_share: float) -> list[str]:
    found: set[str] = set()
    for ledger in files:
        rows = ledger[ledger["outcome"] == READ].groupby("month")["row_count"].sum()
        # Monthly files hold a few rows of other months, which must not drag the window along.
        found |= set(rows[rows >= stray_share * (rows**2).sum() / rows.sum()].index)
    return sorted(found)


def first_month(city: City, last_month: str) -> str:
    length = city.model.window_months
    earliest = city.city.first_month
    return max(months.shift(last_month, 1 - length), earliest) if length else earliest


def analysis_row(city: City, last_month: str) -> pd.DataFrame:
    """The window that ends with `last_month`, and the settings that the dbt models need."""
    model = city.model
    both = model.evidence.require_both
    row = {
        "first_month": first_month(city, last_month),
        "last_month": last_month,
        "min_trip_ends": model.evidence.min_trip_ends,
        "min_posts": model.evidence.min_posts,
        "needs_trips": city.has_trips and (both or not city.posts),
        "needs_posts": bool(city.posts) and (both or not city.has_trips),
        "max_posts": model.semantics.max_posts,
        "reject_templates": model.cleaning.adverts_and_templates,
        "reject_default_points": model.cleaning.default_points,
        "posts_per_user": model.cleaning.posts_per_user,
        "min_count": city.privacy.min_count,
    }
    return pd.DataFrame([row])
