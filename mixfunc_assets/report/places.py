"""What the map knows of each place, as compact JSON values."""

import base64
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.stats import entropy

from mixfunc_assets.report.results import SOUND, Results

_SIMILAR = 5
_VERBS = 8
# Past so many places, those with the fewest trips go without a rhythm.
_DETAILED_PLACES = 8000
STATUS_WORDS = {
    "modelled": "",
    "from_imagery": "It has few verbs, so its shares come mostly from street images.",
    "too_few_verbs": "With too few verbs or authors, its shares are mostly those around it.",
    "too_few_trips": "It has too few trips to be modelled.",
    "too_few_posts": "It has too few posts to be modelled.",
    "too_few_trips_and_posts": "It has too few trips and posts to be modelled.",
    "no_result": "The zone method has no result for this city.",
}


def describe(results: Results, unit: str) -> dict[str, Any]:
    """Lists in the order of `results.outlines(unit)`. Shares are in thousandths."""
    places = results.table(f"{unit}s").set_index(f"{unit}_id").loc[results.outlines(unit).index]
    shares, low, high = (
        results.shares(unit, v).reindex(places.index) for v in ("share", "share_low", "share_high")
    )
    is_sound = places["status"].isin(SOUND).to_numpy()
    if unit == "zone":
        facts = [
            f"{row.departures:,} departures, {row.arrivals:,} arrivals, {row.posts:,} posts"
            for row in places.itertuples()
        ]
    else:
        facts = [
            f"{row.posts:,} posts, {row.activity_verbs:,} activity verbs, "
            f"{row.image_points} street points"
            for row in places.itertuples()
        ]
    names = places["name"] if unit == "zone" else places.index.to_series()
    return {
        "names": names.where(names != places.index, f"{unit.title()} " + names).tolist(),
        "facts": facts,
        "status": places["status"].tolist(),
        "sound": is_sound.tolist(),
        "functions": list(shares.columns),
        **{
            name: _thousandths(table)
            for name, table in (("shares", shares), ("low", low), ("high", high))
        },
        "mixture": np.nan_to_num(entropy(shares, base=2, axis=1)).round(2).tolist(),
        "weeks": _weeks(results.weeks(unit, places.index)),
        "verbs": telling_verbs(results, unit).reindex(places.index, fill_value="").tolist(),
        "similar": _similar(shares.to_numpy(), is_sound),
        "change": _change(results, places.index) if unit == "zone" else None,
    }


def telling_verbs(results: Results, unit: str) -> pd.Series:
    """For each place, the activity verbs that are most above what its number of verbs suggests."""
    rows = results.query(f"""
        with counts as (
            select {unit}_id as place, verb, frequency
            from {unit}_verb_frequencies semi join verb_memberships using (verb)
        ),
        places as (select place, sum(frequency)::double as verbs from counts group by place),
        city as (
            select verb, sum(frequency) / sum(sum(frequency)) over () as share
            from counts group by verb
        ),
        surprises as (
            select *, (frequency - verbs * share) / sqrt(verbs * share + 1) as surprise
            from counts join places using (place) join city using (verb)
            where frequency >= 2 and surprise > 0.5
        )
        select place, array_to_string(min_by(verb, (-surprise, verb), {_VERBS}), ', ') as verbs
        from surprises group by place
    """)
    return rows.set_index("place")["verbs"]


def mixture_colours() -> list[str]:
    return [mpl.colors.to_hex(colour) for colour in mpl.colormaps["viridis"](np.linspace(0, 1, 32))]


def _thousandths(table: pd.DataFrame) -> list[list[int]]:
    return list((table.fillna(0) * 1000).round().astype(int).to_numpy().tolist())


def _weeks(counts: np.ndarray) -> list[list[Any] | None]:
    """The peak, and each hour as a byte of it."""
    peaks = counts.max(axis=(1, 2))
    least = max(np.sort(peaks)[-_DETAILED_PLACES:][0], 1)
    return [
        [
            int(peak),
            base64.b64encode((255 * week / peak).round().astype(np.uint8).tobytes()).decode(),
        ]
        if peak >= least
        else None
        for peak, week in zip(peaks, counts, strict=True)
    ]


def _similar(shares: np.ndarray, is_sound: np.ndarray) -> list[list[int]]:
    sound = np.flatnonzero(is_sound)
    similar: list[list[int]] = [[] for _ in shares]
    ranks = list(range(1, min(_SIMILAR + 1, len(sound)) + 1))
    for place, nearest in zip(
        sound, KDTree(shares[sound]).query(shares[sound], ranks, p=1)[1], strict=True
    ):
        similar[place] = [int(other) for other in sound[nearest] if other != place][:_SIMILAR]
    return similar


def latest_changes(results: Results) -> pd.DataFrame:
    changes = results.table("zone_function_changes")
    return changes[changes["as_of_month"] == results.about["window_last_month"]]


def _change(results: Results, zones: pd.Index) -> dict[str, Any] | None:
    """For each compared zone, its significant changes from the largest gain down."""
    if (latest := latest_changes(results)).empty:
        return None
    moves: dict[str, list] = {zone: [] for zone in latest["zone_id"]}
    for row in latest[latest["is_significant"]].sort_values("change", ascending=False).itertuples():
        moves[row.zone_id].append([row.function, round(1000 * row.change)])
    return {"since": latest["compared_month"].iloc[0], "moves": [moves.get(zone) for zone in zones]}
