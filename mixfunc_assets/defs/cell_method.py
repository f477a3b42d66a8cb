"""The cell method (Ye et al.). torch and gensim are imported by the steps that need them."""

import dagster as dg
import numpy as np
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.defs.left_out import has_result, or_left_out
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.features.street_views import join_headings
from mixfunc_assets.features.text.word_lists import WordLists
from mixfunc_assets.models import fusion as fusing
from mixfunc_assets.models import privacy as publishable
from mixfunc_assets.models.tables import centres, long, wide
from mixfunc_assets.models.verb_memberships import memberships
from mixfunc_assets.models.verb_shares import as_shares, function_counts
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.settings.city import Privacy
from mixfunc_assets.settings.model import Fusion, Grid, Imagery, Verbs
from mixfunc_assets.sources import image_rows
from mixfunc_assets.store.freshness import Freshness
from mixfunc_assets.store.image_store import ImageStore
from mixfunc_assets.store.ledger import Ledgers


@dg.asset(kinds={"gensim"})
@or_left_out
def word_vectors(
    post_sample: pd.DataFrame, verbs: Resource[Verbs], seed: Resource[int]
) -> pd.DataFrame:
    """One row per frequent word, with its word2vec vector."""
    from mixfunc_assets.features.words import embed

    vectors = embed(post_sample["tokens"], verbs, seed)
    return pd.DataFrame({"word": vectors.index, "vector": list(vectors.to_numpy())})


@dg.asset
@or_left_out
def all_verb_memberships(
    verb_frequencies: pd.DataFrame,
    word_vectors: pd.DataFrame | None,
    word_lists: Resource[WordLists],
    verbs: Resource[Verbs],
    seed: Resource[int],
) -> pd.DataFrame:
    """One row per verb that names an activity, however rare, and function."""
    frequencies = verb_frequencies.set_index("verb")["frequency"]
    vectors = None
    if word_vectors is not None:
        vectors = pd.DataFrame(np.stack(word_vectors["vector"].tolist()), word_vectors["word"])
    matrix = memberships(frequencies, vectors, word_lists.seed_verbs, verbs, seed)
    return long(matrix, "verb", "membership")


@dg.asset
@or_left_out
def cell_activities(
    all_cell_verbs: pd.DataFrame, all_verb_memberships: pd.DataFrame
) -> pd.DataFrame:
    """One row per cell with activity verbs, and function: V × M of equation 1."""
    matrix = wide(all_verb_memberships, "verb", "membership")
    return long(function_counts(all_cell_verbs, "cell_id", matrix), "cell_id", "verbs")


@dg.asset
@or_left_out
def zone_activities(
    all_zone_verbs: pd.DataFrame,
    all_verb_memberships: pd.DataFrame,
    post_places: pd.DataFrame,
    privacy: Resource[Privacy],
) -> pd.DataFrame:
    matrix = wide(all_verb_memberships, "verb", "membership")
    counts = function_counts(all_zone_verbs, "zone_id", matrix)
    counts = counts[counts.index.isin(publishable.places(post_places, "zone", privacy.min_count))]
    rows = long(as_shares(counts), "zone_id")
    return rows.assign(activity_verbs=rows["zone_id"].map(counts.sum(axis=1).round()))


@dg.asset(deps=["raw_street_images"], kinds={"pytorch"})
def street_images_rows(
    street_images_files: pd.DataFrame,
    zone_shapes: pd.DataFrame,
    grid_cells: pd.DataFrame,
    grid: Resource[Grid],
    imagery: Resource[Imagery],
    ledgers: Resource[Ledgers],
    images: Resource[ImageStore],
    freshness: Resource[Freshness],
) -> pd.DataFrame:
    """One row per listed image: encoded by ResNet-18, or with the reason why not."""
    ledger, geography = ledgers["street_images"], Geography(zone_shapes, grid.cell_metres)
    listed = ledger.undated_rows(street_images_files)
    rows = image_rows.judge(listed, ledger.home, geography, grid_cells, imagery.points_per_cell)
    freshness.watch(
        "street_images_rows", [*rows["path"][rows["outcome"] == "kept"], *images.own_weights]
    )
    rows = images.encode(rows)
    if (rows["outcome"] == "no_weights").any():
        freshness.doubt("street_images_rows")
    return rows


@dg.asset
@or_left_out
def street_points(
    street_images_rows: pd.DataFrame, imagery: Resource[Imagery], images: Resource[ImageStore]
) -> pd.DataFrame:
    """One row per street point: the features of its four views, reduced by SVD and joined."""
    return join_headings(*images.features_of(street_images_rows), imagery.components)


@dg.asset(kinds={"pytorch"})
@or_left_out
def point_predictions(
    street_points: pd.DataFrame,
    spot_verb_frequencies: pd.DataFrame,
    all_verb_memberships: pd.DataFrame,
    imagery: Resource[Imagery],
    seed: Resource[int],
) -> pd.DataFrame:
    """One row per street point and function: its share as the images predict it."""
    from mixfunc_assets.models.image_model import predict

    spots = spot_verb_frequencies.assign(
        spot=lambda rows: rows.groupby(["x_metres", "y_metres"]).ngroup()
    )
    counts = function_counts(spots, "spot", wide(all_verb_memberships, "verb", "membership"))
    places = spots.groupby("spot")[["x_metres", "y_metres"]].first().loc[counts.index]
    return predict(street_points, counts.set_axis(pd.MultiIndex.from_frame(places)), imagery, seed)


@dg.asset
@or_left_out
def cell_functions(
    cell_activities: pd.DataFrame,
    grid_cells: pd.DataFrame,
    point_predictions: pd.DataFrame | None,
    post_places: pd.DataFrame,
    privacy: Resource[Privacy],
    fusion: Resource[Fusion],
    grid: Resource[Grid],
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


@dg.asset
@or_left_out
def cells(
    grid_cells: pd.DataFrame,
    cell_posts: pd.DataFrame | None,
    cell_activities: pd.DataFrame | None,
    street_points: pd.DataFrame | None,
    cell_functions: pd.DataFrame | None,
    fusion: Resource[Fusion],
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


verbs_have_functions = has_result(all_verb_memberships, "verbs_have_functions")
enough_cells_have_verbs = has_result(cell_functions, "enough_cells_have_verbs")
