"""Telling real change between two windows from noise."""

import numpy as np
import pandas as pd
from scipy.stats import chi2

from mixfunc_assets import months
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models.naming import UNNAMED, without_number
from mixfunc_assets.models.tables import long, wide

_SIGNIFICANCE = 0.01
_SMALLEST_CHANGE = 0.05
# The scale of chance is read from the quieter zones, so that many may change at once.
_QUIET_QUANTILE = 0.3


def changes(history: pd.DataFrame, window_months: int | None) -> pd.DataFrame:
    """Each window against the latest that it does not overlap, or else against the one before.

    A zone is compared only if its `ground` and the `model` are the same in both.
    """
    windows = {str(month): rows for month, rows in history.groupby("as_of_month")}
    tables = []
    for month, rows in windows.items():
        earlier = [other for other in windows if other < month]
        apart = [other for other in earlier if other <= months.shift(month, -(window_months or 0))]
        if earlier:
            before = (apart or earlier)[-1]
            same = rows.merge(windows[before][["zone_id", "ground", "model"]].drop_duplicates())
            if len(same):
                table = compare(windows[before], same)
                tables.append(table.assign(as_of_month=month, compared_month=before))
    if len(windows) > 1 and not tables:
        raise NoResultError(
            "No zone is known to cover the same ground in two windows of one model."
        )
    if not tables:
        raise NoResultError("There is only one window so far. Set window_months under [model].")
    return pd.concat(tables)


def compare(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """One row per zone in both windows, and function.

    A change is significant if the zone's own activity differs beyond chance, and the share has
    moved by more than its intervals allow. The first test keeps a shift of the whole model, such
    as a function that has just got its name, from passing for change in every zone.
    """
    zones = (
        pd.Index(before["zone_id"].unique()).intersection(after["zone_id"].unique()).sort_values()
    )
    functions = sorted({*before["function"], *after["function"]})

    def column(rows: pd.DataFrame, name: str) -> pd.DataFrame:
        return wide(rows, "zone_id", name).reindex(index=zones, columns=functions, fill_value=0.0)

    def margin(rows: pd.DataFrame) -> pd.DataFrame:
        share = column(rows, "share")
        return np.maximum(column(rows, "share_high") - share, share - column(rows, "share_low"))

    table = long(column(before, "share"), "zone_id", "previous_share")
    table["share"] = column(after, "share").to_numpy().ravel()
    table["change"] = table["share"] - table["previous_share"]
    noise = np.hypot(margin(before), margin(after)).to_numpy().ravel()
    table["activity_p_value"] = table["zone_id"].map(_activity_p_values(before, after, zones))
    return table.assign(
        change_low=table["change"] - noise,
        change_high=table["change"] + noise,
        is_significant=(table["activity_p_value"] < _SIGNIFICANCE)
        & (table["change"].abs() > np.maximum(noise, _SMALLEST_CHANGE))
        # An unnamed cluster's number means nothing from one window to the next.
        & (table["function"].map(without_number) != UNNAMED),
    )


def _activity_p_values(before: pd.DataFrame, after: pd.DataFrame, zones: pd.Index) -> pd.Series:
    """Pearson's test that a zone's activity has shifted only as the whole city's has."""
    if zones.empty:
        return pd.Series(dtype=float)
    old, new = (
        np.stack(
            rows.drop_duplicates("zone_id").set_index("zone_id").loc[zones, "activity"].tolist()
        )
        for rows in (before, after)
    )
    both = old + new
    # The odds of an event being in the later window are a zone's growth times a citywide season.
    zone_odds, season_odds = np.ones((len(old), 1)), np.ones((1, old.shape[1]))
    for _ in range(30):
        zone_odds *= _correction(new, both, zone_odds * season_odds, axis=1)
        season_odds *= _correction(new, both, zone_odds * season_odds, axis=0)
    chance = 1 - 1 / (1 + zone_odds * season_odds)
    variance = both * chance * (1 - chance)
    counted = variance >= 1
    statistic = (counted * (new - both * chance) ** 2 / np.maximum(variance, 1)).sum(axis=1)
    freedom = np.maximum(counted.sum(axis=1) - 1, 1)
    # Weather and events make real counts vary more than Poisson's, and most so in busy zones.
    excess = (statistic / chi2.ppf(_QUIET_QUANTILE, freedom) - 1) / np.maximum(both.sum(axis=1), 1)
    scale = 1 + max(np.quantile(excess, _QUIET_QUANTILE), 0) * both.sum(axis=1)
    return pd.Series(chi2.sf(statistic / scale, freedom), zones)


def _correction(new: np.ndarray, both: np.ndarray, odds: np.ndarray, axis: int) -> np.ndarray:
    expected = (both * odds / (1 + odds)).sum(axis, keepdims=True)
    later, total = new.sum(axis, keepdims=True), both.sum(axis, keepdims=True)
    return np.asarray(
        (later + 0.5) / (total - later + 0.5) * (total - expected + 0.5) / (expected + 0.5)
    )
