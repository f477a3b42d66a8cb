"""Joining the embeddings into the space in which zones are clustered (Hu et al., section 3.2)."""

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import normalize

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.features import rhythm
from mixfunc_assets.models import signatures
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.settings.model import Features

LEARNED = ("dynamics", "mobility", "semantics")
# On Manhattan, further components are noise, and blur the memberships.
_COMPONENTS = 6
# A zone's verbs are padded with so many of the city's.
_PRIOR_VERBS = 10


def available(data: ZoneData) -> list[str]:
    if not data.led_by_trips:
        return ["verbs", *data.embeddings]
    return [*["commute"] * bool(_commuting_days(data).any()), "profile", *data.embeddings]


def vectors(data: ZoneData, feature: str) -> np.ndarray:
    """A feature's row for each zone, of NaN where the zone lacks it."""
    if feature in LEARNED:
        return data.embeddings[feature].reindex(data.zones).to_numpy(float)
    if feature == "verbs":
        city = (data.verbs.sum(axis=0) + 1) / (data.verbs + 1).sum()
        return np.asarray(np.sqrt(normalize(data.verbs + _PRIOR_VERBS * city, "l1")))
    if feature == "commute":
        weeks = signatures.hourly_shares(data.counts)
        rows = signatures.commute(weeks, _commuting_days(data))[:, None]
    else:
        rows = rhythm.profiles(data.counts).reshape(len(data.zones), -1)
    return np.where(data.has_trips[:, None], rows, np.nan)


def as_table(feature: str, rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {"feature": feature, "zone_id": rows.index, "vector": list(rows.to_numpy(np.float32))}
    )


def published_vectors(data: ZoneData) -> pd.DataFrame:
    """One row per zone and feature, for use in other models."""
    blocks = {
        name: vectors(data, name) for name in available(data) if name in (*LEARNED, "commute")
    }
    if data.led_by_trips:
        trips = data.counts.sum(axis=2)
        # Shares ignore how busy a zone is, but most other uses of the embeddings need it.
        blocks["volume"] = np.hstack([np.log1p(trips), trips / trips.mean()])
    return pd.concat(
        as_table(name, pd.DataFrame(rows, data.zones).dropna()) for name, rows in blocks.items()
    )


def join(data: ZoneData, settings: Features) -> pd.DataFrame:
    """One row per zone that can be placed."""
    weights = {name: getattr(settings, name) for name in available(data) if getattr(settings, name)}
    if not weights:
        raise NoResultError("Every feature that this city has is set to 0 under [model.features].")
    if not settings.standardise:
        blocks = [_unit_length(vectors(data, name)) * weights[name] for name in weights]
        return pd.DataFrame(np.hstack(blocks), data.zones).dropna()

    trust = data.reliability
    axes = {name: _principal(vectors(data, name), trust) for name in weights}
    sides = [name for name in ("mobility", "semantics") if name in axes and data.led_by_trips]
    if len(sides) == len(axes):
        sides = []
    lead = np.hstack([axes[n][:, :_COMPONENTS] * weights[n] for n in axes if n not in sides])
    explained = [_explain(lead, axes[name], trust) * weights[name] for name in sides]
    return pd.DataFrame(np.hstack([lead, *explained]), data.zones)[trust > 0]


def _commuting_days(data: ZoneData) -> np.ndarray:
    kinds = [days for kind, days in data.kinds_of_day.items() if kind != "days off"]
    return kinds[0] if kinds else np.zeros(7, bool)


def _unit_length(block: np.ndarray) -> np.ndarray:
    return np.asarray(block / np.linalg.norm(block, axis=1, keepdims=True).clip(1e-12))


def _principal(block: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """Principal components, the leading ones of total variance 1. A zone without a row is at 0."""
    weights = trust * ~np.isnan(block[:, 0])
    centred = np.nan_to_num(block - weights @ np.nan_to_num(block) / max(weights.sum(), 1e-12))
    _, spread, axes = np.linalg.svd(centred * np.sqrt(trust / trust.sum())[:, None], False)
    return np.asarray(centred @ axes.T / max(np.linalg.norm(spread[:_COMPONENTS]), 1e-12))


def _explain(lead: np.ndarray, side: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """The leading features as a side embedding predicts them, leaving each zone out.

    node2vec mostly finds neighbourhoods and doc2vec local topics. This keeps what bears on use.
    """
    known = trust > 0
    penalty = RidgeCV(np.logspace(-1, 3, 9)).fit(side[known], lead[known], trust[known]).alpha_
    inverse = np.linalg.inv(side.T * trust @ side + penalty * np.eye(side.shape[1]))
    leverage = (trust * (side @ inverse * side).sum(axis=1))[:, None]
    return np.asarray((side @ inverse @ (side.T * trust @ lead) - leverage * lead) / (1 - leverage))
