"""All that the zone method knows of each zone, as arrays in one order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mixfunc_assets.features import rhythm
from mixfunc_assets.models import signatures

# The activities whose verbs speak for a zone function.
ACTIVITIES = {
    "residential": ("rest", "housework"),
    "commercial": ("work", "shopping"),
    "recreational": ("recreation",),
    "outdoor": ("exercise", "sightseeing"),
    "transport": ("traffic",),
    "public": ("study", "health"),
}
# With so much data, about half of what sets a zone apart is still chance.
_HALF_RELIABLE_TRIP_ENDS = 1000
HALF_RELIABLE_POSTS = 50


@dataclass(frozen=True)
class ZoneData:
    zones: pd.Index
    # Zones × (departures, arrivals) × hours of the week.
    counts: np.ndarray
    has_trips: np.ndarray
    posts: np.ndarray
    # Zones × `ACTIVITIES`: how often their seed verbs occur.
    verbs: np.ndarray
    # By feature, a frame of vectors for the data as it is, and then one per redraw of it.
    embeddings: Mapping[str, Sequence[pd.DataFrame]] = field(default_factory=dict)
    draw: int = 0

    @classmethod
    def of(cls, profiles: pd.DataFrame, vectors: pd.DataFrame | None = None) -> "ZoneData":
        """From the tables that `profile_zones` and `embeddings.draws.as_table` make."""
        embeddings = {
            str(feature): [
                pd.DataFrame(np.stack(rows["vector"].tolist()), rows["zone_id"])
                for _, rows in draws.groupby("draw")
            ]
            for feature, draws in (() if vectors is None else vectors.groupby("feature"))
        }
        return cls(
            pd.Index(profiles["zone_id"]),
            np.stack(profiles["counts"].tolist()).reshape(-1, 2, rhythm.HOURS),
            profiles["has_trips"].to_numpy(bool),
            profiles["posts"].to_numpy(),
            np.stack(profiles["verbs"].tolist()),
            embeddings,
        )

    def embedding(self, feature: str) -> np.ndarray:
        """A row per zone, of NaN where it has no vector."""
        draws = self.embeddings[feature]
        # An embedding with fewer redraws than are asked for repeats them.
        chosen = draws[
            1 + (self.draw - 1) % (len(draws) - 1) if self.draw and len(draws) > 1 else 0
        ]
        return chosen.reindex(self.zones).to_numpy(float)

    def redrawn(self, draw: int, seed: int) -> "ZoneData":
        """The data as another sample of the same city might have had it."""
        counts = self.counts.copy()
        counts[self.has_trips] = rhythm.redraw(self.counts[self.has_trips], seed, draw)
        verbs = np.random.default_rng([seed, draw, 1]).poisson(self.verbs)
        return replace(self, counts=counts, verbs=verbs, draw=draw)

    def only(self, zones: pd.Index) -> "ZoneData":
        rows = self.zones.get_indexer(zones)
        arrays = {
            name: getattr(self, name)[rows] for name in ("counts", "has_trips", "posts", "verbs")
        }
        return replace(self, zones=self.zones[rows], **arrays)

    @property
    def led_by_trips(self) -> bool:
        return bool(self.has_trips.any())

    @property
    def blocks(self) -> np.ndarray:
        """Zones × (departures, arrivals) × 16 three-hour blocks of weekdays and of weekends."""
        days = self.counts.reshape(-1, 2, 7, 8, 3).sum(axis=4)
        return np.concatenate([days[:, :, :5].sum(axis=2), days[:, :, 5:].sum(axis=2)], axis=2)

    @property
    def activity(self) -> np.ndarray:
        """Each zone's raw counts, few and large enough for Pearson's test."""
        return np.hstack(
            [self.blocks.reshape(len(self.zones), -1), self.verbs * (not self.led_by_trips)]
        )

    @cached_property
    def hourly_shares(self) -> np.ndarray:
        return signatures.hourly_shares(self.counts)

    @cached_property
    def reliability(self) -> np.ndarray:
        """From 0 to 1: how much say each zone has in what is typical."""
        if not self.led_by_trips:
            return np.asarray(self.posts / (self.posts + HALF_RELIABLE_POSTS))
        ends = self.counts.sum(axis=(1, 2))
        return np.asarray(self.has_trips * ends / (ends + _HALF_RELIABLE_TRIP_ENDS))


def profile_zones(
    evidence: pd.DataFrame,
    flows: pd.DataFrame | None,
    verb_frequencies: pd.DataFrame | None,
    seed_verbs: Mapping[str, Sequence[str]],
) -> pd.DataFrame:
    """One row per zone in `evidence`, with its week of trips and its counts of telling verbs."""
    zones = pd.Index(evidence["zone_id"])
    counts = np.zeros((len(zones), 2 * rhythm.HOURS))
    if flows is not None:
        known, week = rhythm.week_counts(flows)
        counts = week.reshape(len(known), -1)[known.get_indexer(zones)]
    verbs = np.zeros((len(zones), len(ACTIVITIES)))
    for column, activities in enumerate(
        ACTIVITIES.values() if verb_frequencies is not None else ()
    ):
        assert verb_frequencies is not None
        seeds = {verb for activity in activities for verb in seed_verbs.get(activity, ())}
        telling = verb_frequencies[verb_frequencies["verb"].isin(seeds)]
        verbs[:, column] = (
            telling.groupby("zone_id")["frequency"].sum().reindex(zones, fill_value=0)
        )
    return evidence[["zone_id", "has_trips", "posts"]].assign(
        counts=list(counts), verbs=list(verbs)
    )
