"""Fitting the model to a city, and applying it to any slice of its trips."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from mixfunc_assets.models.shares import neighbours, shapes
from mixfunc_assets.models.shares.evidence import Evidence
from mixfunc_assets.models.shares.expectation import TRACE, expect
from mixfunc_assets.models.shares.posterior import Counts, Prior, solve
from mixfunc_assets.models.shares.week import Week
from mixfunc_assets.settings.model import Shares

_ROUNDS, _FINAL_STEPS = 10, 8
# With so many trip ends, a zone has half a say in what is typical of the city.
_HALF_A_SAY = 500
# No real week follows the templates more closely than this.
_LEAST_MISFIT = 0.01
# The verbs of a function are so many times as common where it is, and without trips worth so many.
_VERB_LIFT, _MOST_VERBS = 4, 30
# Without a map, a zone may be mostly an airport or a park. These are the log odds that it is,
# and then the log odds of that function in it and their doubt.
_SINGULAR = {"transport": -9, "outdoor": -9}
_SINGULAR_SHARE = (0.5, 0.7)


@dataclass(frozen=True)
class Estimate:
    """Zones × functions: shares of the place."""

    shares: pd.DataFrame
    variance: pd.DataFrame


@dataclass(frozen=True)
class Fitted:
    zones: pd.Index
    functions: pd.Index
    week: Week
    prior: Prior
    # Functions × directions × pooled hours: the share of its trips in each.
    templates: np.ndarray
    # Zones differ by more than their functions, so a zone's trips are worth at most so many.
    most_trips: float
    hours_alone: float
    verbs: list[Counts]
    # By function in `_SINGULAR`, the zones of which no map or land use tells whether they have it.
    untold: dict[str, np.ndarray]

    def apply(self, trips: np.ndarray | None) -> Estimate:
        """The shares, given any trips as zones × (departures, arrivals) × hours of the week."""
        counts = self.counts(trips)
        priors, odds = [self.prior], [np.zeros(len(self.zones))]
        for function, is_untold in self.untold.items() if trips is not None else ():
            priors.append(self.prior.expecting(self.functions.get_loc(function), *_SINGULAR_SHARE))
            odds.append(np.where(is_untold, _SINGULAR[function], -np.inf))
        found = [(prior, solve(prior, counts, prior.mean, _FINAL_STEPS)) for prior in priors]
        chances = softmax(np.add(odds, [own.log_evidence for _, own in found]), axis=0)[:, :, None]
        each = np.array([prior.shares(posterior.log_odds) for prior, posterior in found])
        within = np.array([posterior.variance(prior) for prior, posterior in found])
        shares = (chances * each).sum(axis=0)
        variance = (chances * (within + (each - shares) ** 2)).sum(axis=0)
        return Estimate(*(pd.DataFrame(x, self.zones, self.functions) for x in (shares, variance)))

    def counts(self, trips: np.ndarray | None) -> list[Counts]:
        """The terms of the objective.

        Whether a trip leaves or arrives at its hour counts fully. The hour itself counts less: it
        also follows who travels, such as the old by day and the young at night.
        """
        if trips is None:
            return self.verbs
        pooled = self.week.pool(trips)
        weeks, ends = shapes.per_direction(pooled), _ends(pooled)
        weight = ends * self.most_trips / (ends + self.most_trips)
        both = Counts(
            weeks.reshape(len(weeks), -1), self.templates.reshape(len(self.templates), -1), weight
        )
        if not pooled.any(axis=(0, 2)).all():
            return [both, *self.verbs]
        hours = Counts(
            weeks.sum(axis=1), self.templates.sum(axis=1), (self.hours_alone - 1) * weight
        )
        return [both, hours, *self.verbs]


def fit(evidence: Evidence, settings: Shares) -> Fitted:
    """Learn the city's clock, its contrast, its misfit, and what neighbours say of each zone."""
    expected = expect(evidence, settings)
    functions, rest = expected.rest.columns, expected.rest.to_numpy()
    doubt = np.where(functions == "recreational", settings.doubt_of_nightlife, settings.doubt)
    prior = Prior(
        expected.named.to_numpy(), np.log(rest), doubt + 0 * rest, shapes.trips_per_space(functions)
    )
    untold = {
        function: is_untold
        for function in functions.intersection(list(_SINGULAR))
        if (
            is_untold := ~evidence.covers("map")
            & (expected.rest[function].to_numpy() < 100 * TRACE)
        ).any()
    }
    model = Fitted(
        evidence.zones.index,
        functions,
        evidence.week,
        prior,
        np.exp(shapes.outlines(functions, evidence.week)),
        1 / _LEAST_MISFIT,
        settings.hours_alone,
        _verbs(
            evidence.posts,
            functions,
            prior,
            _MOST_VERBS if evidence.trips is None else settings.verbs_worth,
        ),
        untold,
    )
    if evidence.trips is None:
        return model

    pooled = evidence.week.pool(evidence.trips)
    weeks, ends = shapes.per_direction(pooled), _ends(pooled)
    say = ends / (ends + _HALF_A_SAY)
    clock = observed = np.average(weeks, axis=0, weights=say)
    contrast = np.clip(settings.contrast * shapes.spread(weeks, ends, say, evidence.week), 0.3, 3)
    # Airports and nights out stand out in any feed, so they follow its contrast only halfway.
    follows = np.where(functions.isin(["recreational", "transport", "outdoor"]), 0.5, 1)
    lifts = model.templates ** (contrast**follows)[:, None, None]
    if (taught := evidence.covers("land_use") & (evidence.trust_in_land_use() > 0)).any():
        activity = prior.activity(prior.mean)[taught]
        known = shapes.per_direction(lifts * clock)
        lifts = shapes.learned(known, weeks[taught], activity, say[taught]) / (clock + 1e-300)

    around, log_odds = neighbours.averager(evidence, say, settings.prototypes), prior.mean
    for _ in range(_ROUNDS):
        model = replace(model, templates=shapes.per_direction(lifts * clock))
        log_odds = solve(model.prior, model.counts(evidence.trips), log_odds, 1).log_odds
        fitted = np.tensordot(model.prior.activity(log_odds), model.templates, 1)
        clock = clock * observed / (np.average(fitted, axis=0, weights=say) + 1e-300)
        mean = prior.mean + settings.neighbours * around(log_odds - prior.mean)
        most = settings.week_worth / _misfit(weeks, fitted, ends)
        model = replace(model, prior=replace(prior, mean=mean), most_trips=most)
    return model


def _ends(pooled: np.ndarray) -> np.ndarray:
    """What a zone's trip ends are worth when each of the feed's directions weighs the same."""
    totals = pooled.sum(axis=2)[:, pooled.any(axis=(0, 2))]
    with np.errstate(divide="ignore"):
        return np.asarray(totals.shape[1] ** 2 / (1 / totals).sum(axis=1))


def _misfit(weeks: np.ndarray, fitted: np.ndarray, ends: np.ndarray) -> float:
    """Pearson's statistic per trip in a typical zone, beyond what chance gives."""
    # Hours that are all but closed would otherwise decide it.
    floored = fitted + 1e-4
    excess = ((weeks - fitted) ** 2 - fitted / np.maximum(ends, 1)[:, None, None]) / floored
    busier = ends >= np.median(ends[ends > 0]) / 4
    return float(max(np.median(excess.sum(axis=(1, 2))[busier]), _LEAST_MISFIT))


def _verbs(
    posts: pd.DataFrame | None, functions: pd.Index, prior: Prior, most: float
) -> list[Counts]:
    if posts is None or not functions.isin(posts.columns).any():
        return []
    verbs = posts.sum(axis=1).to_numpy()
    lifts = np.where(functions.to_numpy()[:, None] == posts.columns.to_numpy(), _VERB_LIFT, 1.0)
    usual = np.average(prior.activity(prior.mean), axis=0, weights=verbs + 1e-9) @ lifts
    templates = lifts * (posts.sum().to_numpy() + 1) / usual
    observed = posts.to_numpy() / np.maximum(verbs, 1e-9)[:, None]
    weight = verbs * most / (verbs + most + 1e-9)
    return [Counts(observed, templates / templates.sum(axis=1, keepdims=True), weight)]
