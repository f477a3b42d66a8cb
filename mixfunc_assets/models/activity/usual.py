"""Each zone's usual week, divided among its functions, and how any other week departs from it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models.shares import shapes
from mixfunc_assets.models.shares.counted import Counted
from mixfunc_assets.models.shares.model import Estimate, Fitted
from mixfunc_assets.models.shares.week import Week

# A zone's own week is padded with so many trip ends of the one that the model expects.
_PADDING = 200
# The standard deviation of the log of how far a function's trips depart from the usual.
_DOUBT = 0.3
_STEPS, _FREE_STEPS, _CLOCK_STEPS, _RAKINGS = 8, 3, 2, 20
# Misfit is judged in blocks of so many hours, since next-door hours miss alike.
_BLOCK = 3
# So that a zone or an hour without any trips divides nothing by zero.
_TINY = 1e-100


@dataclass(frozen=True)
class Usual:
    zones: pd.Index
    functions: pd.Index
    week: Week
    # Zones × functions × directions × pooled hours: trip ends in one such hour.
    rates: np.ndarray

    @classmethod
    def of(
        cls,
        model: Fitted,
        told: list[str],
        counted: Counted,
        names: Mapping[str, str] = {},
    ) -> "Usual":
        """From what was `counted` in the fitted months, among the functions that are `told`."""
        if counted.trips is None or not model.hours.any():
            raise NoResultError("The shares rest on no trips or counts.")
        found, pooled = model.functions.get_indexer(told), model.week.pool(counted.trips)
        shares = model.apply(counted).shares[told]
        activity = shares.to_numpy() * model.prior.trips_per_space[found]
        expected = activity[:, :, None, None] * model.templates[found]
        own = pooled + _PADDING * shapes.per_direction(expected.sum(axis=1))
        # Few take a taxi to work, which blurs the zones. A trip at 2 a.m. is still a night out.
        parts = expected * (np.ones_like(model.templates) * model.flattened)[found]
        for _ in range(_RAKINGS):
            parts *= (activity / (parts.sum(axis=(2, 3)) + 1e-300))[:, :, None, None]
            parts *= (own / (parts.sum(axis=1) + 1e-300))[:, None]
        rates = parts * (model.hours > 0) / np.maximum(model.hours, 1)
        renamed = pd.get_dummies(pd.Series([names.get(name, name) for name in shares]), dtype=float)
        rates = np.einsum("zfdh,fg->zgdh", rates, renamed.to_numpy())
        return cls(counted.zones, renamed.columns, model.week, rates)

    @classmethod
    def from_table(cls, rows: pd.DataFrame, days: pd.DataFrame) -> "Usual":
        """From the tables `zone_usual_weeks` and `city_week`."""
        rates = rows.pivot(index="zone_id", columns="function", values="rates")
        stacked = np.stack(rates.to_numpy().ravel()).reshape(*rates.shape, 2, -1)
        return cls(rates.index, rates.columns, Week.of(days), stacked)

    def as_table(self) -> pd.DataFrame:
        index = pd.MultiIndex.from_product(
            [self.zones, self.functions], None, ["zone_id", "function"]
        )
        return index.to_frame(index=False).assign(rates=list(self.rates.reshape(len(index), -1)))

    def split(self, trips: np.ndarray, days: np.ndarray) -> Estimate:
        """The functions' shares of any trips, seen on so many Mondays, Tuesdays and so on.

        Each function's usual week is scaled to fit. What is peculiar to a zone is in both weeks,
        and so it is not taken for change. A shift of the whole city's clock, such as a curfew,
        costs each function the trips that it had in those hours, and turns none into another.
        """
        hours = self.week.pool(np.outer(trips.any(axis=(0, 2)), np.repeat(days, 24)))
        usual = (self.rates * hours).reshape(*self.rates.shape[:2], -1)
        counts = self.week.pool(trips).reshape(len(trips), -1) * usual.any(axis=1)
        total, eye = counts.sum(axis=1, keepdims=True), np.eye(len(self.functions))
        logs, say = np.zeros(usual.shape[:2]), shapes.say(total[:, 0])
        observed = say @ (counts / np.maximum(total, 1e-300))
        excess = np.ones_like(total)
        usual += _TINY
        for step in range(_STEPS):
            # A part is its usual rate times a function's scale and an hour's clock. They are
            # kept apart, since a large city's array of all parts takes long to go through.
            scales, clock = np.exp(logs), np.ones(usual.shape[2])
            week = (scales[:, None] @ usual)[:, 0]
            for _ in range(_CLOCK_STEPS):
                clock = clock * observed / (say @ _as_shares(week * clock) + 1e-300) + _TINY
            whole, shares = _as_shares(week * clock), _as_shares(scales * (usual @ clock))
            pairs = shares[:, :, None] * shares[:, None]
            # Only once the scales have explained what they can, or a change would count as misfit.
            if step >= _FREE_STEPS:
                excess = _overdispersion(counts, total * whole)
            credited = scales * (usual @ (counts / week)[:, :, None])[:, :, 0]
            score = (credited - total * shares) / excess
            overlap = (usual * (whole / week**2)[:, None]) @ usual.mT
            overlap *= scales[:, :, None] * scales[:, None]
            information = (total / excess)[:, :, None] * (overlap - pairs)
            covariance = np.linalg.inv(information + eye / _DOUBT**2)
            move = (covariance @ (score - logs / _DOUBT**2)[:, :, None])[:, :, 0]
            logs += move / np.maximum(abs(move).max(axis=1, keepdims=True), 1)
        slopes = shares[:, :, None] * eye - pairs
        variance = (slopes @ covariance * slopes).sum(axis=2)
        found, noise = (pd.DataFrame(x, self.zones, self.functions) for x in (shares, variance))
        return Estimate(found, noise, noise)

    def credit(self, trips: np.ndarray) -> np.ndarray:
        """Zones × functions: the trips, each divided as those of its hour usually are."""
        chances = self.rates / (self.rates.sum(axis=1, keepdims=True) + 1e-300)
        return np.asarray(np.einsum("zfdh,zdh->zf", chances, self.week.pool(trips)))


def _as_shares(rows: np.ndarray) -> np.ndarray:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))


def _overdispersion(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """By zone, how many times as much its counts vary as Poisson's would. At least 1.

    Weather misses block by block. A change of habit misses alike on every kind of day, so it
    shows more in their sum, and leaves fewer independent counts.
    """
    shape = 2, len(counts), 2, -1, 24 // _BLOCK
    blocks = (np.reshape([counts, expected], (-1, _BLOCK)) @ np.ones(_BLOCK)).reshape(shape)
    found = []
    for summed in (blocks, blocks.sum(axis=3)):
        seen, due = summed.reshape(2, len(counts), -1)
        is_counted = due >= 1
        squares = is_counted * (seen - due) ** 2 / np.maximum(due, 1)
        found.append(squares.sum(axis=1) / np.maximum(is_counted.sum(axis=1) - 1, 1))
    return np.asarray(np.maximum(np.mean(found, axis=0), 1)[:, None])
