"""Function shares from verbs (Ye et al., equation 1)."""

import pandas as pd
from scipy import sparse


def function_counts(frequencies: pd.DataFrame, place: str, matrix: pd.DataFrame) -> pd.DataFrame:
    """V × M: places × functions, whose rows sum to each place's number of activity verbs."""
    # Most verbs name no activity, and dropping them is far quicker than looking them up.
    known = frequencies[frequencies["verb"].isin(matrix.index)]
    verbs = matrix.index.get_indexer(known["verb"])
    rows, places = pd.factorize(known[place], sort=True)
    counts = sparse.csr_array(
        (known["frequency"].to_numpy(float), (rows, verbs)), (len(places), len(matrix))
    )
    return pd.DataFrame(counts @ matrix.to_numpy(), places.rename(place), matrix.columns)


def as_shares(counts: pd.DataFrame) -> pd.DataFrame:
    return counts.div(counts.sum(axis=1), axis=0)
