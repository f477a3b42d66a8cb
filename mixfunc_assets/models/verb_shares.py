"""Function shares from verbs (Ye et al., equation 1)."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse


def function_counts(frequencies: pd.DataFrame, place: str, matrix: pd.DataFrame) -> pd.DataFrame:
    """V × M: places × functions, whose rows sum to each place's number of activity verbs."""
    # By Arrow: pandas would make a Python string of each of millions of rows.
    verbs = pc.index_in(pa.array(frequencies["verb"]), pa.array(matrix.index))
    verbs, frequency = verbs.fill_null(-1).to_numpy(), frequencies["frequency"].to_numpy(float)
    known = (verbs >= 0) & (frequency > 0)
    rows, places = pd.factorize(frequencies.loc[known, place], sort=True)
    counts = sparse.csr_array((frequency[known], (rows, verbs[known])), (len(places), len(matrix)))
    return pd.DataFrame(counts @ matrix.to_numpy(), places.rename(place), matrix.columns)


def as_shares(counts: pd.DataFrame) -> pd.DataFrame:
    return counts.div(counts.sum(axis=1), axis=0)
