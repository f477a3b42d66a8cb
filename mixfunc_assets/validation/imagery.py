"""Whether street images predict function shares in parts of the city that they were not taught."""

import pandas as pd

from mixfunc_assets.errors import NoResultError

_PREDICTORS = {"imagery": "held_out", "city_mean": "city_mean", "neighbours_mean": "neighbours"}


def skill(predictions: pd.DataFrame) -> pd.DataFrame:
    """One row per function and predictor, also for all functions `pooled`, as in the paper."""
    tested = predictions[predictions["is_training"] & predictions["held_out"].notna()]
    if tested.empty:
        raise NoResultError("The street points lie too close together to hold any of them out.")
    rows = []
    for function, own in [*tested.groupby("function"), ("pooled", tested)]:
        baseline = ((own["city_mean"] - own["label"]) ** 2).mean()
        for predictor, column in _PREDICTORS.items():
            errors = own[column] - own["label"]
            varies = own[column].nunique() > 1 and own["label"].nunique() > 1
            rows.append(
                {
                    "function": function,
                    "predictor": predictor,
                    "points": own["point_id"].nunique(),
                    "pearson_r": own[column].corr(own["label"]) if varies else float("nan"),
                    "mean_absolute_error": errors.abs().mean(),
                    "skill": 1 - (errors**2).mean() / baseline if varies else float("nan"),
                }
            )
    return pd.DataFrame(rows)
