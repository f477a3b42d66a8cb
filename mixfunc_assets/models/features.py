"""Joining the embeddings into the space in which zones are clustered (Hu et al., section 3.2)."""

import numpy as np
import pandas as pd
from scipy.stats import chi2
from sklearn.linear_model import RidgeCV

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.features import rhythm
from mixfunc_assets.features.draws import as_table
from mixfunc_assets.models import signatures
from mixfunc_assets.models.zone_data import HALF_RELIABLE_POSTS, ZoneData
from mixfunc_assets.settings.model import Features

LEARNED = ("dynamics", "mobility", "semantics")
_COMPONENTS = 6
_LARGEST_SPREAD = 0.6
# Of a side embedding, what the leading features do not explain still counts this much.
_OWN_VOICE = 0.15
# Trips have many counts per zone, whose noise averages out. Verbs have six.
_MOST_CHANCE_IN_TRIPS, _MOST_CHANCE_IN_VERBS = 0.75, 0.25
_SKILL_TO_STAND_IN = 0.3


def available(data: ZoneData) -> list[str]:
    plain = ["commute", "profile"] if data.led_by_trips else ["verbs"]
    return [*plain, *data.embeddings]


def vectors(data: ZoneData, feature: str) -> np.ndarray:
    """A feature's row for each zone, of NaN where the zone lacks it."""
    if feature in LEARNED:
        return data.embedding(feature)
    if feature == "verbs":
        padded = data.verbs + 10 * (data.verbs.sum(axis=0) + 1) / (data.verbs + 1).sum()
        return np.asarray(np.sqrt(padded / padded.sum(axis=1, keepdims=True)))
    if feature == "commute":
        rows = signatures.commute(data.hourly_shares)[:, None]
    else:
        rows = rhythm.profiles(data.counts).reshape(len(data.zones), -1)
    return np.where(data.has_trips[:, None], rows, np.nan)


def published_vectors(data: ZoneData) -> pd.DataFrame:
    """One row per zone and feature, for use in other models."""
    blocks = {name: vectors(data, name) for name in data.embeddings}
    if data.led_by_trips:
        trips = data.counts.sum(axis=2)
        # Shares ignore how busy a zone is, but most other uses of the embeddings need it.
        blocks["volume"] = np.hstack([np.log1p(trips), trips / trips.mean()])
        blocks["commute"] = vectors(data, "commute")
    tables = [
        as_table(name, [pd.DataFrame(rows, data.zones).dropna()]) for name, rows in blocks.items()
    ]
    return pd.concat(tables)


def join(
    data: ZoneData, settings: Features, rng: np.random.Generator | None = None
) -> pd.DataFrame:
    """One row per zone that can be placed. With `rng`, a guessed row is as uncertain as it is."""
    weights = {name: getattr(settings, name) for name in available(data) if getattr(settings, name)}
    blocks = {name: vectors(data, name) for name in weights}
    if not blocks:
        raise NoResultError("Every feature that this city has is set to 0 under [model.features].")
    if not settings.standardise:
        joined = np.hstack([block * weights[name] for name, block in blocks.items()])
        return pd.DataFrame(joined, data.zones).dropna()

    sides = [name for name in ("mobility", "semantics") if name in blocks and data.led_by_trips]
    if "semantics" in blocks:
        blocks["semantics"] = _by_amount_of_text(blocks["semantics"], data.posts)
    if len(sides) == len(blocks):
        sides = []
    trust = data.reliability
    lead = np.hstack([_reduced(blocks[n], trust) * weights[n] for n in blocks if n not in sides])
    lead = _evened(lead, trust)
    parts = []
    for name in sides:
        side = _reduced(blocks[name], trust, components=None)
        explained, skill = _explain(lead, side, trust)
        parts += [explained * weights[name], side[:, :_COMPONENTS] * weights[name] * _OWN_VOICE]
        if name == "semantics" and skill >= _SKILL_TO_STAND_IN:
            known = trust > 0
            misses = rng.choice((lead - explained)[known], len(lead)) if rng else 0
            lead = np.where(known[:, None], lead, explained + misses)
            trust = np.where(known, trust, np.finfo(float).tiny)
    return pd.DataFrame(np.hstack([lead, *parts]), data.zones)[trust > 0]


def refuse_noise(data: ZoneData) -> None:
    """Clustering finds groups in anything, so first ask whether the zones differ at all."""
    if data.led_by_trips:
        tables, what = list(data.blocks[data.has_trips].swapaxes(0, 1)), "weekly rhythms of trips"
    else:
        tables, what = [data.verbs], "activities in posts"
    most = _MOST_CHANCE_IN_TRIPS if data.led_by_trips else _MOST_CHANCE_IN_VERBS
    statistic, freedom = np.sum([_chi_squared(table) for table in tables], axis=0)
    chance = min(freedom / statistic, 1) if statistic else 1
    if chance > most or chi2.sf(statistic, freedom) > 1e-4:
        raise NoResultError(
            f"Chance alone explains {chance:.0%} of how the zones' {what} differ, so a map would "
            "be largely noise. Add data, or use larger zones."
        )


def _chi_squared(table: np.ndarray) -> tuple[float, int]:
    table = table[table.sum(axis=1) > 0][:, table.sum(axis=0) > 0]
    if not table.size:
        return 0.0, 0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return ((table - expected) ** 2 / expected).sum(), (table.shape[0] - 1) * (table.shape[1] - 1)


def _by_amount_of_text(block: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """A paragraph vector's length follows its document's; only its direction says something."""
    centred = block - _centre(block, np.ones(len(block)))
    lengths = np.maximum(np.linalg.norm(centred, axis=1), 1e-12)
    return np.asarray(centred * (np.sqrt(posts / (posts + HALF_RELIABLE_POSTS)) / lengths)[:, None])


def _centre(block: np.ndarray, trust: np.ndarray) -> np.ndarray:
    weights = trust * ~np.isnan(block[:, 0])
    return np.asarray(weights @ np.nan_to_num(block) / max(weights.sum(), 1e-12))


def _reduced(
    block: np.ndarray, trust: np.ndarray, components: int | None = _COMPONENTS
) -> np.ndarray:
    """Principal components of total variance 1. A zone without the feature sits at the centre."""
    centred = np.nan_to_num(block - _centre(block, trust))
    _, spread, axes = np.linalg.svd(centred * np.sqrt(trust / trust.sum())[:, None], False)
    return np.asarray(
        centred @ axes[:components].T / max(np.linalg.norm(spread[:components]), 1e-12)
    )


def _evened(lead: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """With its longest axis shortened. Otherwise homes against offices drowns all else."""
    _, spread, axes = np.linalg.svd(lead * np.sqrt(trust / trust.sum())[:, None], False)
    evened = np.minimum(spread, _LARGEST_SPREAD * np.linalg.norm(spread)) / np.maximum(
        spread, 1e-12
    )
    return np.asarray(lead @ axes.T * evened)


def _explain(lead: np.ndarray, side: np.ndarray, trust: np.ndarray) -> tuple[np.ndarray, float]:
    """The leading features as a side embedding predicts them, leaving each zone out, and the R².

    node2vec mostly finds neighbourhoods and doc2vec local topics. This keeps what bears on use.
    """
    known = trust > 0
    penalty = RidgeCV(np.logspace(-1, 3, 9)).fit(side[known], lead[known], trust[known]).alpha_
    inverse = np.linalg.inv(side.T * trust @ side + penalty * np.eye(side.shape[1]))
    leverage = (trust * (side @ inverse * side).sum(axis=1))[:, None]
    explained = (side @ inverse @ (side.T * trust @ lead) - leverage * lead) / (1 - leverage)
    missed = trust @ ((lead - explained) ** 2).sum(axis=1)
    return explained, 1 - missed / max(trust @ (lead**2).sum(axis=1), 1e-12)
