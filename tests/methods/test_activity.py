"""Months, periods and parts of the week, in a synthetic city with planted changes."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pydantic
import pytest

from mixfunc_assets.demo.plan import Plan
from mixfunc_assets.demo.trips import rhythms
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models.activity import drift, periods, slices, tally
from mixfunc_assets.models.activity.feed import Feed, observed_dates
from mixfunc_assets.models.activity.usual import Usual
from mixfunc_assets.models.shares.evidence import Evidence
from mixfunc_assets.models.shares.fitting import fit
from mixfunc_assets.models.shares.week import Week
from mixfunc_assets.models.zone_data import ACTIVITIES
from mixfunc_assets.settings import model as settings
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


def applied(counts, fitted=("2024-03", "2024-07")):
    """The fitted model, the feed, and its trip ends by day."""
    months = [
        (zone, month, np.arange(336), week.ravel())
        for month in DATES.strftime("%Y-%m").unique()
        for zone, week in zip(IDS, weeks(counts, DATES.strftime("%Y-%m") == month), strict=True)
    ]
    by_month = pd.DataFrame(months, columns=["zone_id", "month", "slots", "trip_ends"])
    by_month[["posts", *ACTIVITIES]] = 0.0
    by_day = pd.DataFrame(counts.sum(axis=(2, 3)), IDS, DATES.rename("date"))
    by_day = by_day.stack().rename("trip_ends").reset_index().query("trip_ends > 0")
    feed = Feed.of(by_month, by_month, observed_dates(by_day), by_month.groupby("month").get_group)
    feed = replace(feed, zones=IDS)
    zones = pd.DataFrame(PLAN.centres, IDS, ["x_metres", "y_metres"]).assign(area_km2=0.5)
    week, days = Week((False,) * 5 + (True,) * 2), tuple(feed.weekdays(*fitted))
    evidence = Evidence(zones, week, feed.trips(*fitted), days=days)
    model = fit(evidence, Shares())
    usual = Usual.of(model, list(PLAN.truth().columns), evidence.counted)
    return SimpleNamespace(
        model=model, counted=evidence.counted, usual=usual, feed=feed, by_day=by_day
    )


def changes(counts, named=PERIODS):
    city = applied(counts)
    measures = periods.measure(city.usual, city.feed, city.by_day, named)
    return periods.changes(measures, 5).set_index(["zone_id", "function"])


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
    city = applied(counts)
    totals = (
        slices.by_month(city.usual, city.feed, 5, city.feed.months)
        .groupby(["month", "zone_id"])["trip_ends"]
        .sum()
    )
    assert totals["2024-03"][IDS].to_numpy() == pytest.approx(counts[:, :31].sum(axis=(1, 2, 3)))
    assert set(IDS) - set(totals["2024-06"].index) == {"1"}
    # The month's total less the others would give the three trips away.
    quietest = IDS[1:][counts[1:, -31:].sum(axis=(1, 2, 3)).argmin()]
    assert set(IDS) - set(totals["2024-07"].index) == {"1", quietest}


def test_parts_of_the_week_hold_every_trip_and_nightlife_is_at_night(steady):
    rows = slices.by_daypart(applied(steady).usual, weeks(steady, DATES.year > 0), 5)
    assert rows["trip_ends"].sum() == pytest.approx(steady.sum())
    means = rows.pivot_table("share", "daypart", "function")
    assert means["recreational"].idxmax() == "weekend_night"
    assert means["outdoor"].idxmax() == "weekend_day"
    assert means["commercial"].idxmax().startswith("weekday")


@pytest.mark.parametrize(
    ("later", "volume", "directions", "fits"),
    [
        (PLAN, 1, [1, 1], True),
        (PLAN, 0.05, [1, 1], True),
        (PLAN.moved(np.arange(60), 0.3), 1, [1, 1], False),
        (PLAN, 1, [1, 0], False),
    ],
    ids=["as_before", "fewer_trips", "other_functions", "no_arrivals"],
)
def test_later_months_fit_unless_the_zones_weeks_change(later, volume, directions, fits):
    counts = draw(later, volume)
    counts[:, IS_LATER] *= np.array(directions)[:, None]
    city = applied(counts, ("2024-03", "2024-05"))
    span = {"fitted_trips_first_month": ["2024-03"], "fitted_trips_last_month": ["2024-05"]}
    rows = drift.by_month(city.model, city.counted, city.feed, pd.DataFrame(span))
    assert rows["fits"].tolist() == [True] * 3 + [fits] * 2


def test_a_model_of_images_or_a_map_alone_has_no_months_to_compare():
    city = applied(draw(PLAN, 1), ("2024-03", "2024-05"))
    model = replace(city.model, hours=0 * city.model.hours, verbs=None)
    span = {"fitted_posts_first_month": ["2024-03"], "fitted_posts_last_month": ["2024-05"]}
    with pytest.raises(NoResultError, match="that the model reads"):
        drift.by_month(model, replace(city.counted, posts=None), city.feed, pd.DataFrame(span))


def test_a_zone_with_few_posts_is_modelled_from_its_trips():
    months = {"zone_id": ["a", "b"], "month": "2024-03", "posts": [0.0, 1]}
    months |= {"slots": [[0, 168], [0]], "trip_ends": [[6.0, 4], [9.0]]}
    rows = pd.DataFrame(months | dict.fromkeys(ACTIVITIES, 0.0))
    feed = Feed.of(rows, rows, pd.DataFrame({"date": DATES}), lambda month: rows)
    march = ("2024-03", "2024-03")
    found = tally.of(feed, march, march, settings.Evidence(min_trip_ends=10, min_posts=2))
    assert found["status"].tolist() == ["modelled", "too_few_trips_and_posts"]


def test_periods_without_trips_give_the_reason(steady):
    empty = Period(name="later", first_month="2025-01", last_month="2025-02")
    with pytest.raises(NoResultError, match="first of the"):
        changes(steady, [empty, *PERIODS])
    with pytest.raises(pydantic.ValidationError, match="after last_month"):
        Period(name="backwards", first_month="2025-02", last_month="2025-01")
