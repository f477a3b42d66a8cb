"""The consensus of many named clusterings.

Starts end in rival optima, and a cluster may be divided between names. So each start is named by
itself, and the pieces of one name are pooled into at most k prototypes.
"""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from mixfunc_assets.models import naming
from mixfunc_assets.models.naming import UNNAMED
from mixfunc_assets.models.straightening import straighten
from mixfunc_assets.models.zone_data import ZoneData
from mixfunc_assets.settings.model import Naming

# A function that is less than this in every zone is a trace of doubt, not a finding.
_WORTH_NAMING = 0.15
_LEADING = 0.5


@dataclass(frozen=True)
class _Piece:
    function: str
    membership: np.ndarray
    from_land_use: float


@dataclass(frozen=True)
class Clustered:
    """The placed zones, their points, and memberships as starts × zones × clusters."""

    data: ZoneData
    points: np.ndarray
    starts: np.ndarray


def named_shares(
    clustered: Clustered, land_use: pd.DataFrame | None, settings: Naming
) -> pd.DataFrame:
    """Zones × functions, without pooling into prototypes. All unnamed clusters count as one."""
    pieces = _pieces(clustered, land_use, settings)
    return pd.DataFrame(_totals(pieces), clustered.data.zones)


def find(clustered: Clustered, land_use: pd.DataFrame | None, settings: Naming) -> pd.DataFrame:
    """One row per prototype and zone: `function`, `named_by`, `evidence` and `membership`."""
    data = clustered.data
    most = min(settings.max_prototypes, clustered.starts.shape[2])
    pieces = _pooled(_pieces(clustered, land_use, settings), most)
    memberships = np.stack([piece.membership for piece in pieces], axis=1) + 1e-12
    memberships /= memberships.sum(axis=1, keepdims=True)
    clues = naming.gather(memberships, data, land_use)

    rows = []
    unnamed = 0
    for index, piece in enumerate(pieces):
        function = piece.function
        by_land_use = piece.from_land_use > piece.membership.sum() / 2
        named_by = "land_use" if by_land_use else "rhythm" if data.led_by_trips else "verbs"
        evidence = naming.explain(clues, index, function, named_by)
        if function == UNNAMED:
            unnamed += 1
            function, named_by = f"{UNNAMED}_{unnamed}", "nothing"
        found_as = function
        if own := settings.names.get(str(index + 1)) or settings.names.get(function):
            function, named_by, evidence = own, "user", f"Found as {function}. {evidence}"
        about = {"prototype": str(index + 1), "function": function, "found_as": found_as}
        about |= {"named_by": named_by, "evidence": evidence}
        rows.append(
            pd.DataFrame({"zone_id": data.zones, "membership": memberships[:, index], **about})
        )
    return pd.concat(rows, ignore_index=True)


def _pieces(clustered: Clustered, land_use: pd.DataFrame | None, settings: Naming) -> list[_Piece]:
    data = clustered.data
    pieces = _named_clusters(clustered.starts, data, land_use, settings)
    # Straightening flattens a doubtful function, and dropping one raises the others.
    while True:
        totals = _totals(pieces)
        shares = np.stack(list(totals.values()), axis=1) + 1e-300
        whole = shares / shares.sum(axis=1, keepdims=True)
        straight = straighten(whole, clustered.points, data.reliability, settings.straighten)
        is_trace = np.minimum(shares.max(axis=0), straight.max(axis=0)) < _WORTH_NAMING
        if is_trace.all() or not is_trace.any():
            break
        traces = set(compress(totals, is_trace))
        pieces = [piece for piece in pieces if piece.function not in traces]
    singular = naming.singular(data, land_use, settings)
    singular = singular.loc[:, singular.max() >= _WORTH_NAMING]
    # It gives way to clusters that find the function, gradually: at a threshold, a little noise
    # would turn a mixed zone into a pure one.
    found = pd.Series(straight.max(axis=0), list(totals)).reindex(singular.columns, fill_value=0)
    singular *= np.interp(found, [_WORTH_NAMING, _LEADING], [1, 0])
    singular = singular.loc[:, singular.any()]
    # The pieces of a function keep their proportions to each other.
    scales = dict(
        zip(totals, (straight / shares).T * (1 - singular.sum(axis=1).to_numpy()), strict=True)
    )
    return [
        *(replace(piece, membership=piece.membership * scales[piece.function]) for piece in pieces),
        *(_Piece(str(name), own.to_numpy(), 0) for name, own in singular.items()),
    ]


def _named_clusters(
    starts: np.ndarray, data: ZoneData, land_use: pd.DataFrame | None, settings: Naming
) -> list[_Piece]:
    """A piece for each cluster and name, after matching every start's clusters to the first's."""
    sums: dict[tuple[int, str], np.ndarray] = {}
    from_land_use: dict[tuple[int, str], float] = {}
    for memberships in starts:
        aligned = memberships[:, linear_sum_assignment(starts[0].T @ memberships, maximize=True)[1]]
        parts = naming.name(naming.gather(aligned, data, land_use), settings)
        for cluster, column in zip(*np.nonzero(parts.to_numpy() > 1e-6), strict=True):
            named_by, function = parts.columns[column]
            piece = aligned[:, cluster] * parts.iat[cluster, column] / len(starts)
            key = (int(cluster), function)
            sums[key] = sums.get(key, 0) + piece
            from_land_use[key] = from_land_use.get(key, 0) + (named_by == "land_use") * piece.sum()
    return [_Piece(key[1], sums[key], from_land_use[key]) for key in sorted(sums)]


def _totals(pieces: list[_Piece]) -> dict[str, np.ndarray]:
    totals: dict[str, np.ndarray] = {}
    for piece in pieces:
        totals[piece.function] = totals.get(piece.function, 0) + piece.membership
    return totals


def _pooled(pieces: list[_Piece], k: int) -> list[_Piece]:
    """At most k pieces, the largest function first."""
    totals = _totals(pieces)
    by_size = sorted(totals, key=lambda function: -totals[function].sum())
    functions = by_size[:k]
    pieces = [piece for piece in pieces if piece.function in functions]

    while len(pieces) > k:
        pieces.sort(key=lambda piece: piece.membership.sum())
        smallest = next(p for p in pieces if sum(q.function == p.function for q in pieces) > 1)
        pieces = [piece for piece in pieces if piece is not smallest]
        nearest = max(
            (piece for piece in pieces if piece.function == smallest.function),
            key=lambda piece: (
                piece.membership @ smallest.membership / np.linalg.norm(piece.membership)
            ),
        )
        merged = _Piece(
            nearest.function,
            nearest.membership + smallest.membership,
            nearest.from_land_use + smallest.from_land_use,
        )
        pieces = [merged if piece is nearest else piece for piece in pieces]
    return sorted(
        pieces, key=lambda piece: (by_size.index(piece.function), -piece.membership.sum())
    )
