"""Function shares from verbs (Ye et al., equation 1)."""

import pandas as pd
from scipy import sparse


def function_counts(frequencies: pd.DataFrame, place: str, matrix: pd.DataFrame) -> pd.DataFrame:
    """V × M: places × functions, whose rows sum to each place's number of activity verbs."""
    verbs = matrix.index.get_indexer(frequencies["verb"])
    known = frequencies[verbs >= 0]
    rows, places = pd.factorize(known[place], sort=True)
    counts = sparse.csr_array(
        (known["frequency"].to_numpy(float), (rows, verbs[verbs >= 0])), (len(places), len(matrix))
    )
    return pd.DataFrame(counts @ matrix.to_numpy(), places.rename(place), matrix.columns)


def as_shares(counts: pd.DataFrame) -> pd.DataFrame:
    return counts.div(counts.sum(axis=1), axis=0)
