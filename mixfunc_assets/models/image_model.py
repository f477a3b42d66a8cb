"""Predicting function shares from what the streets look like (Ye et al., figure 2)."""

import numpy as np
import pandas as pd
import torch
from scipy.spatial import KDTree
from torch import nn

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.features.torch_device import one_thread_each, seeded
from mixfunc_assets.models.blocks import spatial_blocks
from mixfunc_assets.settings.model import Imagery

_MIN_TRAINING_POINTS = 20
_FOLDS = 8
_NEIGHBOURS = 5
_BATCH = 256


def predict(
    points: pd.DataFrame, spots: pd.DataFrame, settings: Imagery, seed: int
) -> pd.DataFrame:
    """One row per point and function: `predicted`, and what is needed to judge the prediction.

    `points` has `point_id`, `cell_id`, `x_metres`, `y_metres` and `vector`. `spots` holds verbs by
    function, indexed by x and y.
    """
    xy = points[["x_metres", "y_metres"]].to_numpy()
    features = np.stack(points["vector"].tolist())
    counts = _verbs_near(xy, spots, settings.radius_metres)
    verbs = counts.sum(axis=1)
    labels = counts / np.maximum(verbs, 1e-12)[:, None]
    training = thinned(xy, verbs > np.median(verbs), settings.spacing_metres)
    if training.sum() < _MIN_TRAINING_POINTS:
        raise NoResultError(
            f"Only {training.sum()} street points have enough verbs within "
            f"{settings.radius_metres:g} m to learn from; {_MIN_TRAINING_POINTS} are needed."
        )
    # A label from three verbs is mostly noise.
    weights = verbs / (verbs + 10)

    def fit(rows: np.ndarray) -> np.ndarray:
        return _network(features[rows], labels[rows], weights[rows], features, settings, seed)

    blocks = spatial_blocks(xy[training], _FOLDS)[KDTree(xy[training]).query(xy)[1]]
    blocks = pd.Series(blocks).groupby(points["cell_id"].to_numpy()).transform("first").to_numpy()
    held_out, city_mean, neighbours = np.full((3, *labels.shape), np.nan)
    for block in np.unique(blocks):
        inside = blocks == block
        # Points less than two radii apart share verbs, and so part of their labels.
        apart = KDTree(xy[inside & training] if (inside & training).any() else xy[inside]).query(
            xy
        )[0]
        rows = training & ~inside & (apart > 2 * settings.radius_metres)
        if rows.sum() >= _NEIGHBOURS:
            held_out[inside] = fit(rows)[inside]
            city_mean[inside] = np.average(labels[rows], axis=0, weights=weights[rows])
            nearest = KDTree(xy[rows]).query(xy[inside], _NEIGHBOURS)[1]
            neighbours[inside] = labels[rows][nearest].mean(axis=1)

    about = points[["point_id", "cell_id"]].assign(block=blocks, is_training=training, verbs=verbs)
    columns = {
        "label": labels,
        "predicted": fit(training),
        "held_out": held_out,
        "city_mean": city_mean,
        "neighbours": neighbours,
    }
    table = about.merge(pd.DataFrame({"function": spots.columns}), how="cross")
    return table.assign(**{name: values.ravel() for name, values in columns.items()})


def thinned(xy: np.ndarray, candidates: np.ndarray, metres: float) -> np.ndarray:
    """The candidates without those that lie within `metres` of an earlier one that stays."""
    kept = candidates.copy()
    for first, second in sorted(KDTree(xy).query_pairs(metres)):
        kept[second] &= not kept[first]
    return kept


def _verbs_near(xy: np.ndarray, spots: pd.DataFrame, metres: float) -> np.ndarray:
    counts = spots.to_numpy()
    tree = KDTree(spots.index.to_frame().to_numpy())
    return np.stack([counts[tree.query_ball_point(point, metres)].sum(axis=0) for point in xy])


def _network(
    features: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    wanted: np.ndarray,
    settings: Imagery,
    seed: int,
) -> np.ndarray:
    """Train on the first three, and predict for `wanted`."""
    mean, spread = features.mean(axis=0), (features - features.mean(axis=0)).std() or 1.0
    x, new = (
        torch.as_tensor((rows - mean) / spread, dtype=torch.float32) for rows in (features, wanted)
    )
    y = torch.as_tensor(labels * (weights / weights.mean())[:, None], dtype=torch.float32)
    first, second = settings.hidden
    with seeded(seed), one_thread_each():
        output = nn.Linear(second, y.shape[1])
        # It starts as the city's mean, and leaves it only as far as the images give reason to.
        nn.init.zeros_(output.weight)
        output.bias.data = torch.log(y.mean(dim=0) + 1e-6)
        hidden = [nn.Linear(x.shape[1], first), nn.ReLU(), nn.Linear(first, second), nn.ReLU()]
        network = nn.Sequential(nn.Dropout(0.3), *hidden, output)
        layers = [layer for layer in network if isinstance(layer, nn.Linear)]
        optimiser = torch.optim.Adam(
            [layer.weight for layer in layers], 0.003, weight_decay=1 / len(x)
        )
        optimiser.add_param_group({"params": [layer.bias for layer in layers], "weight_decay": 0})
        for _ in range(settings.steps):
            batch = torch.randperm(len(x))[:_BATCH]
            optimiser.zero_grad()
            (-(y[batch] * network(x[batch]).log_softmax(dim=1)).sum(dim=1).mean()).backward()
            optimiser.step()
        with torch.inference_mode():
            return np.asarray(network.eval()(new).double().softmax(dim=1))
