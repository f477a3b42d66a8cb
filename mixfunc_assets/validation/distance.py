"""Whether mixed zones have shorter trips (Hu et al., figure 9)."""

import numpy as np
import pandas as pd
from scipy import stats

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.validation.correlation import correlate


def regress(mixture: pd.Series, distances: pd.DataFrame, centres: pd.DataFrame) -> pd.DataFrame:
    """One row per column of `distances`: least squares of km on bits, with 95% intervals."""
    mixture, distances = mixture.dropna(), distances.dropna(axis=1, how="all")
    if distances.empty:
        raise NoResultError("No trip has a distance.")
    rows = []
    for direction, column in distances.items():
        km = column.dropna()
        test = correlate(mixture.to_frame(), km.to_frame(), centres).iloc[0]
        zones = mixture.index.intersection(km.index)
        line = stats.linregress(mixture[zones], km[zones])
        row = {
            "direction": direction,
            "zones": len(zones),
            "slope": line.slope,
            "intercept": line.intercept,
        }
        for suffix, size in (("", len(zones)), ("_spatial", test["effective_places"])):
            error = line.stderr * np.sqrt((len(zones) - 2) / (size - 2))
            margin = stats.t.ppf(0.975, size - 2) * error
            row[f"slope_low{suffix}"], row[f"slope_high{suffix}"] = (
                line.slope - margin,
                line.slope + margin,
            )
            row[f"p_value{suffix}"] = test[f"p_value{suffix}"]
        rows.append(row | {"pearson_r": line.rvalue})
    return pd.DataFrame(rows)
