"""What each prototype is: the function that sets its zones apart, and why, in plain words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from mixfunc_assets.models import signatures
from mixfunc_assets.models.shares import results
from mixfunc_assets.models.tables import wide
from mixfunc_assets.models.zone_data import ZoneData

# A function sets a prototype apart if its zones have this much more of it than the average zone.
_SETS_APART = 0.05
_FEWEST_ZONES_WITH_LAND_USE = 8
_REMARKS, _EXAMPLES = 2, 3
_NAMED_BY = {"trips": "rhythm", "posts": "verbs", "map": "map", "land_use": "land_use"}
_ALONE = {"posts": "By their posts", "map": "By the map", "land_use": "By land use"}


def functions_of(
    memberships: pd.DataFrame, shares: pd.DataFrame, land_use: pd.DataFrame | None = None
) -> pd.Series:
    """By prototype, the function that sets its zones apart, or failing that their largest.

    With `land_use` it is the class that correlates best with its memberships, as in Hu et al.
    """
    if (uses := _enough(land_use, memberships)) is not None:
        return memberships.apply(uses.corrwith).idxmax()
    typical, excess = _typical(memberships, shares), _excess(memberships, shares)
    return excess.idxmax(axis=1).where(excess.max(axis=1) >= _SETS_APART, typical.idxmax(axis=1))


def describe(
    memberships: pd.DataFrame,
    estimates: pd.DataFrame,
    data: ZoneData,
    zone_names: pd.Series,
    land_use: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """One row per prototype. `estimates` is the table `zone_estimates`."""
    by_source = {str(name): wide(rows, "zone_id") for name, rows in estimates.groupby("source")}
    shares = by_source.pop(results.ALL)
    functions, typical = functions_of(memberships, shares, land_use), _typical(memberships, shares)
    city = shares.reindex(memberships.index).mean()
    alone = {
        source: own for source, own in by_source.items() if own.index.isin(memberships.index).any()
    }
    excesses = {source: _excess(memberships, own) for source, own in alone.items()}
    mixes = {source: _typical(memberships, own) for source, own in alone.items()}
    is_by_land_use = _enough(land_use, memberships) is not None
    data = data.only(memberships.index)
    rows = []
    for prototype, own in memberships.items():
        function = functions[prototype]
        votes = pd.Series({s: e.loc[prototype].get(function, -1) for s, e in excesses.items()})
        source = "land_use" if is_by_land_use else votes.idxmax() if len(votes) else "trips"
        sentences = [
            _mix(typical.loc[prototype], city, function),
            *(
                f"{_ALONE[kind]} alone they are {_largest(mixes[kind].loc[prototype])}."
                for kind in _ALONE
                if kind in alone and len(alone) > 1
            ),
            *_rhythm(own.to_numpy(), data),
            f"Examples: {'; '.join(zone_names[own.nlargest(_EXAMPLES).index])}.",
        ]
        rows.append((prototype, function, _NAMED_BY[source], " ".join(sentences), own.mean()))
    columns = ["prototype", "function", "named_by", "evidence", "mean_membership"]
    return pd.DataFrame(rows, columns=columns)


def renamed(prototypes: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """With the user's name for a prototype's number, or else for its function."""
    rows = prototypes.copy()
    for at, (number, function) in enumerate(rows[["prototype", "function"]].to_numpy()):
        if own := names.get(number) or names.get(function):
            evidence = f"Found as {function}. {rows.at[at, 'evidence']}"
            rows.loc[at, ["function", "named_by", "evidence"]] = [own, "user", evidence]
    return rows


def as_in_the_paper(
    memberships: pd.DataFrame, prototypes: pd.DataFrame, modelled: pd.DataFrame
) -> pd.DataFrame:
    """The table `zone_functions` as sums of memberships.

    The paper has no intervals. These reach from the sum to the interval of the `modelled` share.
    """
    named = memberships.merge(prototypes[["prototype", "function"]])
    rows = named.groupby(["zone_id", "function"], as_index=False).agg(share=("membership", "sum"))
    rows = rows.merge(modelled.drop(columns="share"), how="left")
    share = rows["share"].clip(upper=1)
    return rows.assign(
        share=share,
        share_low=np.minimum(share, rows["share_low"].fillna(0)),
        share_high=np.maximum(share, rows["share_high"].fillna(1)),
    )


def _enough(land_use: pd.DataFrame | None, memberships: pd.DataFrame) -> pd.DataFrame | None:
    """The land use of the clustered zones, if there is enough to correlate with."""
    if land_use is None:
        return None
    uses = land_use[land_use.index.isin(memberships.index)]
    uses = uses.loc[:, uses.std() > 1e-6]
    return uses if len(uses) >= _FEWEST_ZONES_WITH_LAND_USE and not uses.empty else None


def _focus(memberships: np.ndarray) -> np.ndarray:
    """Cubed, so that a prototype is described by its own zones and not by its many distant ones."""
    return np.asarray(memberships**3 + 1e-300)


def _typical(memberships: pd.DataFrame, shares: pd.DataFrame) -> pd.DataFrame:
    """Prototypes × functions: the mean shares of each one's zones."""
    zones = memberships.index.intersection(shares.index)
    focus = _focus(memberships.loc[zones].to_numpy())
    means = (focus / focus.sum(axis=0)).T @ shares.loc[zones].to_numpy()
    return pd.DataFrame(means, memberships.columns, shares.columns)


def _excess(memberships: pd.DataFrame, shares: pd.DataFrame) -> pd.DataFrame:
    return _typical(memberships, shares) - shares.reindex(memberships.index).mean()


def _largest(shares: pd.Series, count: int = 3) -> str:
    *first, last = (
        f"{share:.0%} {name}"
        for name, share in shares.nlargest(count).items()
        if share >= min(_SETS_APART, shares.max())
    )
    return f"{', '.join(first)} and {last}" if first else last


def _mix(own: pd.Series, city: pd.Series, function: str) -> str:
    text = f"Its zones are {_largest(own)}"
    if function not in own:
        return f"{text}."
    if own[function] - city[function] < _SETS_APART and function == own.idxmax():
        return f"{text}; no function sets them apart."
    both = f"{own[function]:.0%} here and {city[function]:.0%} in the average zone"
    return f"{text}. What sets them apart is {function}: {both}."


def _rhythm(membership: np.ndarray, data: ZoneData) -> list[str]:
    if not data.led_by_trips:
        return []
    weeks = signatures.hourly_shares(data.counts)
    week = np.average(weeks, axis=0, weights=_focus(membership) * data.reliability)
    city = np.average(weeks, axis=0, weights=data.reliability)
    recorded = data.counts.any(axis=0)
    remarks = signatures.remarks(week, city * recorded, data.kinds_of_day)[:_REMARKS]
    if not remarks:
        return ["Their week is much like the city's."]
    return [f"For their size they have {', and '.join(remarks)}."]
