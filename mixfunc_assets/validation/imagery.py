"""Whether street images predict function shares in parts of the city that they were not taught."""

import pandas as pd

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.validation.correlation import pearson_r
from mixfunc_assets.validation.degenerate import MIN_PLACES, varies

_PREDICTORS = {"imagery": "held_out", "city_mean": "city_mean", "neighbours_mean": "neighbours"}


def skill(predictions: pd.DataFrame) -> pd.DataFrame:
    """One row per function and predictor, also for all functions `pooled`, as in the paper."""
    tested = predictions[predictions["is_training"] & predictions["held_out"].notna()]
    if tested.empty:
        raise NoResultError("The street points lie too close together to hold any of them out.")
    if (points := tested["point_id"].nunique()) < MIN_PLACES:
        raise NoResultError(f"Only {points} street points are held out; {MIN_PLACES} are needed.")
    if not any(varies(labels) for _, labels in tested.groupby("function")["label"]):
        raise NoResultError("The shares are the same at every street point.")
    rows = []
    for function, own in [*tested.groupby("function"), ("pooled", tested)]:
        baseline = ((own["city_mean"] - own["label"]) ** 2).mean()
        for predictor, column in _PREDICTORS.items():
            errors = own[column] - own["label"]
            is_defined = varies(own[column]) and varies(own["label"]) and baseline > 0
            rows.append(
                {
                    "function": function,
                    "predictor": predictor,
                    "points": own["point_id"].nunique(),
                    "pearson_r": pearson_r(own[column], own["label"]),
                    "mean_absolute_error": errors.abs().mean(),
                    "skill": 1 - (errors**2).mean() / baseline if is_defined else float("nan"),
                }
            )
    return pd.DataFrame(rows)
