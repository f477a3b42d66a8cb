"""Telling when data cannot carry a statistic, which would then be computed from rounding errors."""

import numpy as np
import pandas as pd

from mixfunc_assets.errors import NoResultError

MIN_PLACES = 8
# Centres nearer than this are one spot, as for a zone inside a ring-shaped one.
SAME_SPOT_METRES = 10
# Ten times the rounding of single precision, and far below any share, bit or km that matters.
_ROUNDING = 1e-6


def varies(values: pd.Series) -> bool:
    """Whether the values differ by more than rounding."""
    return bool(values.max() - values.min() > _ROUNDING * max(1.0, values.abs().max()))


def varying(table: pd.DataFrame) -> pd.DataFrame:
    """The columns that vary."""
    return table.loc[:, [varies(column) for _, column in table.items()]]


def positions(centres: pd.DataFrame, places: pd.Index) -> np.ndarray:
    """The places' centres in metres, if there are enough of them and they lie apart."""
    if len(places) < MIN_PLACES:
        raise NoResultError(f"Only {len(places)} places can be compared; {MIN_PLACES} are needed.")
    xy = centres.loc[places].to_numpy()
    if len(np.unique((xy / SAME_SPOT_METRES).round(), axis=0)) < MIN_PLACES:
        raise NoResultError(
            f"The {len(places)} places share their centres; {MIN_PLACES} that lie apart are needed."
        )
    return xy
