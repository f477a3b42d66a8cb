"""Which functions a cluster of zones stands for, from land use or from its rhythm and verbs."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax
from scipy.stats import norm

from mixfunc_assets.models import signatures
from mixfunc_assets.models.zone_data import ACTIVITIES, ZoneData
from mixfunc_assets.settings.model import Naming

UNNAMED = "unnamed"
STANDARD_FUNCTIONS = {*ACTIVITIES, "industrial"}
_PRIOR_VERBS = 50
_TRACE = 0.05
_MIN_ZONES_WITH_LAND_USE = 8


@dataclass(frozen=True)
class Clues:
    """What sets each cluster apart. Lifts are logs of ratios to the whole city."""

    rhythm: pd.DataFrame | None
    verb_lift: pd.DataFrame
    land_use_r: pd.DataFrame | None
    land_use_share: pd.DataFrame | None


def without_number(function: str) -> str:
    return re.sub(rf"^{UNNAMED}_\d+$", UNNAMED, function)


def gather(memberships: np.ndarray, data: ZoneData, land_use: pd.DataFrame | None) -> Clues:
    """`land_use` has a row per zone that has any, and a column per function."""
    # Cubed, so that a cluster is described by its own zones and not by its many distant ones.
    focus = memberships**3 * data.reliability[:, None] + 1e-300
    focus /= focus.sum(axis=0)

    weeks = np.tensordot(focus.T, data.hourly_shares, 1)
    rhythm = _rhythm(weeks, data) if data.led_by_trips else None
    verb_lift = _verb_lift((focus / focus.max(axis=0)).T @ data.verbs, data)

    mapped = data.zones.isin([] if land_use is None else land_use.index)
    if land_use is None or mapped.sum() < _MIN_ZONES_WITH_LAND_USE:
        return Clues(rhythm, verb_lift, None, None)
    uses = land_use.loc[data.zones[mapped]].to_numpy()
    r = _standardised(memberships[mapped]).T @ _standardised(uses) / mapped.sum()
    # Land use that no cluster follows would only paint the city's mean on every zone.
    if np.arctanh(min(r.max(), 0.999)) * np.sqrt(mapped.sum() - 3) < norm.isf(0.05 / r.size):
        r = np.minimum(r, 0)
    shares = focus[mapped].T @ uses / focus[mapped].sum(axis=0)[:, None]
    return Clues(
        rhythm, verb_lift, *(pd.DataFrame(x, columns=land_use.columns) for x in (r, shares))
    )


def name(clues: Clues, settings: Naming) -> pd.DataFrame:
    """Clusters × (`named_by`, function): the part of each cluster that a name gets."""
    parts = {"evidence": _by_evidence(clues)}
    r, shares = clues.land_use_r, clues.land_use_share
    if r is not None and shares is not None and (r > 0).any(axis=None):
        if not settings.split:
            return pd.concat({"land_use": _strongest(r)}, axis=1)
        # A use that is a sliver even of the cluster's own zones cannot name it.
        followed = ((r - 0.2) / 0.2).clip(0, 1) * ((shares - 0.05) / 0.15).clip(0, 1)
        mapped = shares * followed + 1e-9 * _strongest(shares)
        # Where no land use follows a cluster, it may be what no class covers: nightlife, say.
        # That needs the same names on both sides.
        trust = followed.max(axis=1).clip(lower=0 if set(r.columns) <= STANDARD_FUNCTIONS else 1)
        parts = {
            "land_use": mapped.mul(trust / mapped.sum(axis=1), axis=0),
            "evidence": parts["evidence"].mul(1 - trust, axis=0),
        }
    elif not settings.split:
        parts["evidence"] = _strongest(parts["evidence"])
    return pd.concat(parts, axis=1)


def singular(data: ZoneData, land_use: pd.DataFrame | None, settings: Naming) -> pd.DataFrame:
    """Zones × functions: the part of a zone that its own evidence names, past any cluster.

    A city has one great park or two airports, too few to form a cluster, and they would pass for
    homes or offices. So a busy zone whose own week leaves no doubt speaks for itself.
    """
    has_own_names = land_use is not None and not set(land_use.columns) <= STANDARD_FUNCTIONS
    if not (settings.split and data.led_by_trips) or has_own_names:
        return pd.DataFrame(index=data.zones)
    week, verbs = _rhythm(data.hourly_shares, data), _verb_lift(data.verbs, data)
    # Not nightlife, which comes in districts and shares its ground with homes.
    lifts = {"outdoor": week["weekend"], "transport": week["dawn"], "public": verbs["public"]}
    own = _by_evidence(Clues(week, verbs, None, None))[list(lifts)].set_axis(data.zones)
    if land_use is not None:
        own = own.mask(land_use.reindex(index=own.index, columns=own.columns) < 0.1, 0.0)
    sure = (own * ((own - 0.4) / 0.3).clip(0, 1)).mul(
        ((data.reliability - 0.35) / 0.3).clip(0, 1), axis=0
    )
    # A zone that is half a station is as surely one as a whole one. Its excess tells how much.
    excess = (pd.DataFrame(lifts).apply(np.exp) - 1).clip(lower=1e-9).set_axis(data.zones)
    return sure * (excess / (excess * sure).max()).clip(upper=1)


def _rhythm(weeks: np.ndarray, data: ZoneData) -> pd.DataFrame:
    city = np.average(data.hourly_shares, axis=0, weights=data.reliability)
    return pd.DataFrame(
        {
            "commute": signatures.commute(weeks),
            "rush_hour": signatures.rush_hour(weeks),
            "late": signatures.late_departures(weeks) - signatures.late_departures(city),
            "weekend": signatures.weekend_days(weeks) - signatures.weekend_days(city),
            "dawn": signatures.dawn_arrivals(weeks, city),
        }
    )


def _verb_lift(verbs: np.ndarray, data: ZoneData) -> pd.DataFrame:
    usual = (data.verbs.sum(axis=0) + 1) / (data.verbs.sum() + len(ACTIVITIES))
    own = (verbs + _PRIOR_VERBS * usual) / (verbs.sum(axis=1, keepdims=True) + _PRIOR_VERBS)
    return pd.DataFrame(np.log(own / usual), columns=list(ACTIVITIES))


def _by_evidence(clues: Clues) -> pd.DataFrame:
    """Scores are log odds. docs/method.md tabulates them, and says how they were chosen."""
    if clues.rhythm is None:
        scores = 8 * clues.verb_lift
        scores[UNNAMED] = 2.5
    else:
        week = clues.rhythm
        scores = 0.7 * clues.verb_lift
        scores["residential"] += 1.8 * week["commute"]
        scores["commercial"] -= 0.6 * week["commute"]
        scores["recreational"] += 4 * (week["late"] - 0.35)
        scores["outdoor"] += 8 * (week["weekend"] - 0.35)
        scores["transport"] += 5 * (week["dawn"] - 0.4)
        scores["public"] = 3 * (clues.verb_lift["public"] - 0.9)
        # Homes and offices in equal parts still have a rush hour.
        scores[UNNAMED] = 1.5 - 6 * week["commute"].abs() - 6 * week["rush_hour"].clip(lower=0)
    parts = (softmax(scores.to_numpy(), axis=1) - _TRACE).clip(min=0)
    return pd.DataFrame(parts / parts.sum(axis=1, keepdims=True), columns=scores.columns)


def explain(clues: Clues, row: int, function: str, named_by: str) -> str:
    """Why a prototype has its name, in a sentence."""
    if function == UNNAMED:
        return "Nothing in its land use, weekly rhythm or verbs points to a function."
    if named_by == "land_use" and clues.land_use_r is not None and clues.land_use_share is not None:
        return (
            f"Land use in its typical zones is {clues.land_use_share[function][row]:.0%} "
            f"{function}, "
            f"and correlates with its membership at r = {clues.land_use_r[function][row]:.2f}."
        )
    reasons = (
        [] if clues.rhythm is None else _rhythm_reasons(np.exp(clues.rhythm.iloc[row]), function)
    )
    lift = np.exp(clues.verb_lift[function][row])
    if lift >= 1.2 or not reasons:
        about = " and ".join(ACTIVITIES[function])
        reasons.append(f"verbs of {about} are {lift:.1f} times as common as in the whole city")
    return f"In its typical zones, {', and '.join(reasons)}."


def _rhythm_reasons(times: pd.Series, function: str) -> list[str]:
    if function in ("residential", "commercial"):
        at_home = function == "residential"
        odds = times["commute"] if at_home else 1 / times["commute"]
        way = "out in the morning and back" if at_home else "in during the morning and out"
        if odds < 1.5:
            return [
                f"commuting runs both ways, and this is the part that goes {way} in the evening"
            ]
        return [f"weekday trips {way} in the evening have {odds:.1f} times the odds of the reverse"]
    signs = {
        "recreational": f"late-night departures are {times['late']:.1f} times the city's rate",
        "outdoor": f"weekend daytime trips are {times['weekend']:.1f} times the city's rate",
        "transport": f"arrivals at dawn are {times['dawn']:.1f} times as many as expected",
    }
    return [signs[function]] if function in signs else []


def _strongest(scores: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        np.eye(scores.shape[1])[scores.to_numpy().argmax(axis=1)], columns=scores.columns
    )


def _standardised(columns: np.ndarray) -> np.ndarray:
    return np.asarray((columns - columns.mean(axis=0)) / np.maximum(columns.std(axis=0), 1e-12))
