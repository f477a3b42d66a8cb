"""Months, periods and parts of the week, in a synthetic city with planted changes."""

import numpy as np
import pandas as pd
import pydantic
import pytest

from mixfunc_assets.demo.plan import Plan
from mixfunc_assets.demo.trips import rhythms
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models.activity import periods, slices
from mixfunc_assets.models.activity.feed import Feed
from mixfunc_assets.models.activity.usual import Usual
from mixfunc_assets.models.shares.evidence import Evidence
from mixfunc_assets.models.shares.fitting import fit
from mixfunc_assets.models.shares.week import Week
from mixfunc_assets.settings.city import Period
from mixfunc_assets.settings.model import Shares

PLAN = Plan.draw(60, seed=5)
IDS = PLAN.truth().index
PERIODS = [
    Period(name="spring", first_month="2024-03", last_month="2024-05"),
    Period(name="summer", first_month="2024-06", last_month="2024-07"),
]
DATES = pd.date_range("2024-03-01", "2024-07-31")
IS_LATER = DATES >= "2024-06-01"


def draw(later=PLAN, volume=1.0):
    """Zones × dates × directions × hours."""
    days = [
        np.einsum("zf,fdh->zdh", plan.shares, rhythms()).reshape(-1, 2, 7, 24) * 1000 * scale
        for plan, scale in ((PLAN, 1), (later, volume))
    ]
    rates = [days[own][:, :, day] for own, day in zip(1 * IS_LATER, DATES.day_of_week, strict=True)]
    return np.random.default_rng(0).poisson(np.stack(rates, axis=1)).astype(float)


def weeks(counts, wanted):
    own = [counts[:, wanted & (DATES.day_of_week == day)].sum(axis=1) for day in range(7)]
    return np.concatenate(own, axis=2)


def applied(counts):
    trips = weeks(counts, DATES.year > 0)
    zones = pd.DataFrame(PLAN.centres, IDS, ["x_metres", "y_metres"]).assign(area_km2=0.5)
    evidence = Evidence(zones, Week((False,) * 5 + (True,) * 2), trips)
    model = fit(evidence, Shares())
    days = np.repeat(np.bincount(DATES.day_of_week[counts.any(axis=(0, 2, 3))]), 24)
    coverage = {"hour_of_week": range(168), "departure_days": days, "arrival_days": days}
    shares = model.apply(trips).shares[PLAN.truth().columns]
    months = [
        (zone, month, np.arange(336), week.ravel())
        for month in DATES.strftime("%Y-%m").unique()
        for zone, week in zip(IDS, weeks(counts, DATES.strftime("%Y-%m") == month), strict=True)
    ]
    by_day = pd.DataFrame(counts.sum(axis=(2, 3)), IDS, DATES.rename("date"))
    by_day = by_day.stack().rename("trip_ends").reset_index().query("trip_ends > 0")
    by_month = pd.DataFrame(months, columns=["zone_id", "month", "slots", "trip_ends"])
    usual = Usual.of(model, shares, evidence, pd.DataFrame(coverage))
    return usual, Feed.of(IDS, by_month, by_day)


def changes(counts):
    return periods.changes(*applied(counts), PERIODS, 5).set_index(["zone_id", "function"])


@pytest.fixture(scope="module")
def steady():
    return draw()


def test_planted_moves_are_found_while_the_whole_city_halves():
    later = PLAN.moved(np.arange(0, 60, 3), 0.15)
    rows, planted = changes(draw(later, 0.5)), (later.truth() - PLAN.truth()).stack()
    moved, flagged = planted[planted != 0], rows[rows["is_significant"]]
    is_found = np.sign(flagged["share_change"]).reindex(moved.index) == np.sign(moved)
    assert is_found.mean() >= 0.9
    assert len(flagged.index.unique("zone_id").difference(moved.index.unique("zone_id"))) <= 2
    assert rows["zone_activity_ratio"].to_numpy() == pytest.approx(0.5, abs=0.04)


def test_a_fall_in_volume_is_no_change_of_mix():
    rows = changes(draw(volume=0.01))
    assert rows["is_significant"].groupby("zone_id").any().mean() <= 0.05
    assert rows["share_change"].groupby("function").mean().abs().max() < 0.02
    assert rows["activity_ratio"].median() == pytest.approx(0.01, rel=0.05)
    assert (
        rows["activity_ratio_low"].lt(0.01) & rows["activity_ratio_high"].gt(0.01)
    ).mean() > 0.85
    assert rows["activity_ratio_against_city"].median() == pytest.approx(1, rel=0.05)


def test_gaps_and_stations_that_open_or_close_are_not_change(steady):
    counts = steady.copy()
    counts[0, ~IS_LATER] = counts[1, IS_LATER] = counts[2, 100:130] = counts[:, 20:40] = 0
    rows = changes(counts)
    status = rows["status"].groupby("zone_id").first()
    assert status[["1", "2", "3"]].tolist() == ["opened", "closed", "has_gap"]
    assert set(status.drop(["1", "2", "3"])) == {"compared"}
    assert not rows.loc[["1", "2", "3"], "is_significant"].any()
    assert rows.loc[["1", "2"], "activity_ratio"].isna().all()
    assert rows["zone_activity_ratio"].dropna().to_numpy() == pytest.approx(1, abs=0.06)


def test_a_months_functions_sum_to_its_trip_ends_unless_they_are_too_few(steady):
    counts = steady.copy()
    counts[0, IS_LATER] = 0
    counts[0, -1, 0, 8] = 3
    totals = slices.by_month(*applied(counts), 5).groupby(["month", "zone_id"])["trip_ends"].sum()
    assert totals["2024-03"][IDS].to_numpy() == pytest.approx(counts[:, :31].sum(axis=(1, 2, 3)))
    assert set(IDS) - set(totals["2024-07"].index) == {"1"}


def test_parts_of_the_week_hold_every_trip_and_nightlife_is_at_night(steady):
    rows = slices.by_daypart(applied(steady)[0], weeks(steady, DATES.year > 0), 5)
    assert rows["trip_ends"].sum() == pytest.approx(steady.sum())
    means = rows.pivot_table("share", "daypart", "function")
    assert means["recreational"].idxmax() == "weekend_night"
    assert means["outdoor"].idxmax() == "weekend_day"
    assert means["commercial"].idxmax().startswith("weekday")


def test_periods_without_trips_give_the_reason(steady):
    empty = Period(name="later", first_month="2025-01", last_month="2025-02")
    with pytest.raises(NoResultError, match="first of the"):
        periods.changes(*applied(steady), [empty, *PERIODS], 5)
    with pytest.raises(pydantic.ValidationError, match="after last_month"):
        Period(name="backwards", first_month="2025-02", last_month="2025-01")
