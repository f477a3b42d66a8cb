"""Each embedding for the data as it is (draw 0), and again for redraws of the data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def as_table(feature: str, draws: Sequence[pd.DataFrame]) -> pd.DataFrame:
    tables = [
        pd.DataFrame(
            {
                "feature": feature,
                "draw": draw,
                "zone_id": rows.index,
                "vector": list(rows.to_numpy(np.float32)),
            }
        )
        for draw, rows in enumerate(draws)
    ]
    return pd.concat(tables, ignore_index=True)


def training_seed(seed: int, training: int) -> int:
    """Unrelated between seeds, so that seed 1 does not repeat a training of seed 0."""
    return int(np.random.default_rng([seed, training]).integers(2**31))
