"""A fitted model, which can be applied to any slice of its city's trips."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from mixfunc_assets.models.shares import shapes
from mixfunc_assets.models.shares.posterior import Counts, Prior, solve
from mixfunc_assets.models.shares.week import Week

_STEPS = 8
_LEAST_MISFIT = 0.01
# Without a map, a zone may be mostly an airport or a park. These are the log odds that it is,
# and then the log odds of that function in it and their doubt.
SINGULAR = {"transport": -9, "outdoor": -9}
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
    # How far a typical zone's week is from the templates' mixture, beyond chance.
    misfit: float
    week_worth: float
    hours_alone: float
    verbs: list[Counts]
    # By function in `SINGULAR`, the zones of which no map or land use tells whether they have it.
    untold: dict[str, np.ndarray]
    # The factors by which the templates are flatter than the outlines, in a feed of low contrast.
    flattened: np.ndarray | float = 1.0

    def apply(self, trips: np.ndarray | None) -> Estimate:
        """The shares, given any trips as zones × (departures, arrivals) × hours of the week."""
        counts = self.counts(trips)
        priors, odds = [self.prior], [np.zeros(len(self.zones))]
        for function, is_untold in self.untold.items() if trips is not None else ():
            priors.append(self.prior.expecting(self.functions.get_loc(function), *_SINGULAR_SHARE))
            odds.append(np.where(is_untold, SINGULAR[function], -np.inf))
        found = [(prior, solve(prior, counts, prior.mean, _STEPS)) for prior in priors]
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
        weeks, ends = shapes.per_direction(pooled), shapes.trip_ends(pooled)
        # Zones differ by more than their functions, so even endless trips are worth only so many.
        most = self.week_worth / max(self.misfit, _LEAST_MISFIT)
        weight = ends * most / (ends + most)
        both = Counts(
            weeks.reshape(len(weeks), -1), self.templates.reshape(len(self.templates), -1), weight
        )
        if not pooled.any(axis=(0, 2)).all():
            return [both, *self.verbs]
        hours = Counts(
            weeks.sum(axis=1), self.templates.sum(axis=1), (self.hours_alone - 1) * weight
        )
        return [both, hours, *self.verbs]
