"""From the features of single images to one vector per street point (Ye et al., equation 2)."""

import numpy as np
import pandas as pd

_HEADINGS = 4


def join_headings(images: pd.DataFrame, features: np.ndarray, components: int) -> pd.DataFrame:
    """One row per `point_id`. `images` also has `heading`, `cell_id`, `x_metres` and `y_metres`."""
    centred = features - features.mean(axis=0)
    axes = np.linalg.eigh((centred.T @ centred).astype(float))[1][:, ::-1][:, :components]
    reduced = centred @ axes.astype(np.float32)

    point, _ = pd.factorize(images["point_id"], sort=True)
    in_turn = images.groupby("point_id").cumcount()
    slot = (images["heading"] / 90).round().fillna(in_turn).to_numpy().astype(int) % _HEADINGS
    sums = np.zeros((point.max() + 1, _HEADINGS, reduced.shape[1]), np.float32)
    counts = np.zeros((*sums.shape[:2], 1), np.float32)
    np.add.at(sums, (point, slot), reduced)
    np.add.at(counts, (point, slot), 1)
    # A missing view is best guessed by the point's other views.
    others = sums.sum(axis=1, keepdims=True) / counts.sum(axis=1, keepdims=True)
    views = np.where(counts > 0, sums / np.maximum(counts, 1), others)

    points = images.groupby("point_id", as_index=False)[["cell_id", "x_metres", "y_metres"]].first()
    return points.assign(vector=list(views.reshape(len(views), -1)))
