"""The cell method (Ye et al.). torch and gensim are imported by the steps that need them."""

import numpy as np
import pandas as pd

from mixfunc_assets import privacy as publishable
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.functions import fusion as fusing
from mixfunc_assets.functions.tables import centres, long, wide
from mixfunc_assets.functions.verb_memberships import memberships
from mixfunc_assets.functions.verb_shares import as_shares, function_counts
from mixfunc_assets.orchestration.step import Steps
from mixfunc_assets.settings.city import Privacy
from mixfunc_assets.settings.model import Fusion, Grid, Imagery, Verbs
from mixfunc_assets.text.word_lists import WordLists

steps = Steps("cell_method")


@steps.add("gensim")
def word_vectors(post_sample: pd.DataFrame, verbs: Verbs, seed: int) -> pd.DataFrame:
    """One row per frequent word, with its word2vec vector."""
    from mixfunc_assets.embeddings.words import embed

    vectors = embed(post_sample["tokens"], verbs, seed)
    return pd.DataFrame({"word": vectors.index, "vector": list(vectors.to_numpy())})


@steps.add(check="verbs_have_functions")
def all_verb_memberships(
    verb_frequencies: pd.DataFrame,
    word_vectors: pd.DataFrame | None,
    word_lists: WordLists,
    verbs: Verbs,
    seed: int,
) -> pd.DataFrame:
    """One row per verb that names an activity, however rare, and function."""
    frequencies = verb_frequencies.set_index("verb")["frequency"]
    vectors = None
    if word_vectors is not None:
        vectors = pd.DataFrame(np.stack(word_vectors["vector"].tolist()), word_vectors["word"])
    matrix = memberships(frequencies, vectors, word_lists.seed_verbs, verbs, seed)
    return long(matrix, "verb", "membership")


@steps.add(any_order=True)
def cell_activities(
    all_cell_verbs: pd.DataFrame, all_verb_memberships: pd.DataFrame
) -> pd.DataFrame:
    """One row per cell with activity verbs, and function: V × M of equation 1."""
    matrix = wide(all_verb_memberships, "verb", "membership")
    return long(function_counts(all_cell_verbs, "cell_id", matrix), "cell_id", "verbs")


@steps.add(any_order=True)
def zone_activities(
    all_zone_verbs: pd.DataFrame,
    all_verb_memberships: pd.DataFrame,
    post_places: pd.DataFrame,
    privacy: Privacy,
) -> pd.DataFrame:
    matrix = wide(all_verb_memberships, "verb", "membership")
    counts = function_counts(all_zone_verbs, "zone_id", matrix)
    counts = counts[counts.index.isin(publishable.places(post_places, "zone", privacy.min_count))]
    rows = long(as_shares(counts), "zone_id")
    return rows.assign(activity_verbs=rows["zone_id"].map(counts.sum(axis=1).round()))


@steps.add("pytorch")
def point_predictions(
    street_points: pd.DataFrame,
    spot_verb_frequencies: pd.DataFrame,
    all_verb_memberships: pd.DataFrame,
    imagery: Imagery,
    seed: int,
) -> pd.DataFrame:
    """One row per street point and function: its share as the images predict it."""
    from mixfunc_assets.functions.image_model import predict

    spots = spot_verb_frequencies.assign(
        spot=lambda rows: rows.groupby(["x_metres", "y_metres"]).ngroup()
    )
    counts = function_counts(spots, "spot", wide(all_verb_memberships, "verb", "membership"))
    places = spots.groupby("spot")[["x_metres", "y_metres"]].first().loc[counts.index]
    return predict(street_points, counts.set_axis(pd.MultiIndex.from_frame(places)), imagery, seed)


@steps.add(check="enough_cells_have_verbs")
def cell_functions(
    cell_activities: pd.DataFrame,
    grid_cells: pd.DataFrame,
    point_predictions: pd.DataFrame | None,
    post_places: pd.DataFrame,
    privacy: Privacy,
    fusion: Fusion,
    grid: Grid,
) -> pd.DataFrame:
    counts = wide(cell_activities, "cell_id", "verbs")
    shown = counts.index.intersection(publishable.places(post_places, "cell", privacy.min_count))
    if not (counts.loc[shown].sum(axis=1).round() >= fusion.min_verbs).any():
        raise NoResultError(
            f"No cell has {fusion.min_verbs} activity verbs and posts by {privacy.min_count} "
            "people. Add posts, or raise cell_metres under [model.grid]."
        )
    priors = fusing.prior(counts, shown, centres(grid_cells, "cell_id"), grid.cell_metres)
    if point_predictions is None:
        return fusing.fuse(counts, shown, priors, None, 0.0, fusion)
    by_cell = point_predictions.groupby(["cell_id", "function"])[["predicted", "held_out"]].mean()
    blocks = point_predictions.groupby("cell_id")["block"].first()
    trust = fusing.image_weight(
        counts, priors, by_cell["held_out"].unstack().dropna(), blocks, fusion
    )
    return fusing.fuse(counts, shown, priors, by_cell["predicted"].unstack(), trust, fusion)


@steps.add()
def cells(
    grid_cells: pd.DataFrame,
    cell_posts: pd.DataFrame | None,
    cell_activities: pd.DataFrame | None,
    street_points: pd.DataFrame | None,
    cell_functions: pd.DataFrame | None,
    fusion: Fusion,
) -> pd.DataFrame:
    rows = grid_cells.set_index("cell_id").assign(
        posts=0, verbs=0, activity_verbs=0.0, image_points=0
    )
    if cell_posts is not None:
        rows.update(cell_posts.set_index("cell_id"))
    if cell_activities is not None:
        rows.update({"activity_verbs": cell_activities.groupby("cell_id")["verbs"].sum().round()})
    if street_points is not None:
        rows.update({"image_points": street_points["cell_id"].value_counts()})
    return rows.assign(
        status=fusing.status(rows["activity_verbs"], cell_functions, fusion)
    ).reset_index()
