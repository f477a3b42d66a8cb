"""What posts say that people do: words are learned from the sample, and applied to all posts."""

import dagster as dg
import pandas as pd
from dagster import ResourceParam as Resource

from mixfunc_assets.defs.left_out import has_result, or_left_out
from mixfunc_assets.errors import MissingModelError, NoResultError
from mixfunc_assets.features.text.languages import languages_of
from mixfunc_assets.features.text.word_lists import WordLists
from mixfunc_assets.fingerprints import module_fingerprint
from mixfunc_assets.models import cell_periods, seed_matching, verb_shares, word_use
from mixfunc_assets.models import privacy as publishable
from mixfunc_assets.models.activity import feed, tally
from mixfunc_assets.models.tables import long, wide
from mixfunc_assets.models.verb_memberships import anchored, clustered
from mixfunc_assets.settings.base import Device
from mixfunc_assets.settings.city import Period, Privacy
from mixfunc_assets.settings.model import Fusion, Verbs
from mixfunc_assets.store import kept_months, monthly
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.freshness import Freshness

# For each method: the column with the words of a post that count, and how they count.
_WORDS = {"anchored": "tokens", "clustered": "verbs"}
_RULES = {"anchored": verb_shares.by_post, "clustered": verb_shares.by_verb}
_SOUND_POSTS = "int_sound_posts"


@dg.asset
@or_left_out
def verb_frequencies(post_sample: pd.DataFrame, verbs: Resource[Verbs]) -> pd.DataFrame:
    """One row per word of the sample, however rare: how many posts and people use it."""
    if post_sample.empty:
        raise NoResultError("No post was kept.")
    words = post_sample[_WORDS[verbs.method]]
    return word_use.count(words, post_sample["square"], post_sample["author"]).reset_index()


@dg.asset
@or_left_out
def post_languages(post_sample: pd.DataFrame, word_lists: Resource[WordLists]) -> pd.DataFrame:
    return languages_of(post_sample["tokens"].tolist(), word_lists)


@dg.asset(kinds={"huggingface"})
@or_left_out
def matched_seeds(
    post_sample: pd.DataFrame,
    post_languages: pd.DataFrame,
    word_lists: Resource[WordLists],
    verbs: Resource[Verbs],
    device: Resource[Device],
    freshness: Resource[Freshness],
) -> pd.DataFrame:
    """One row per function and seed: the listed ones, and their likes in other languages."""
    try:
        posts = post_sample["tokens"]
        return seed_matching.complete(posts, post_languages, word_lists, verbs.weights, device)
    except MissingModelError:
        freshness.doubt("matched_seeds")
        raise


@dg.asset(deps=[matched_seeds])
@or_left_out
def seed_words(
    post_languages: pd.DataFrame, word_lists: Resource[WordLists], database: Resource[Database]
) -> pd.DataFrame:
    """One row per function and seed that the city goes by, also if the model is missing."""
    if missing := database.reasons().get("matched_seeds"):
        return seed_matching.without_model(post_languages, word_lists, missing)
    return database.read("matched_seeds")


@dg.asset
@or_left_out
def all_verb_memberships(
    post_sample: pd.DataFrame,
    verb_frequencies: pd.DataFrame,
    seed_words: pd.DataFrame,
    word_lists: Resource[WordLists],
    verbs: Resource[Verbs],
    seed: Resource[int],
) -> pd.DataFrame:
    """One row per word that tells of an activity, however rare, and function."""
    posts, use = post_sample["tokens"], verb_frequencies.set_index("verb")
    seeds = seed_matching.as_lists(seed_words)
    if verbs.method == "anchored":
        matrix = anchored(posts, use, seeds, word_lists.stop_verbs, verbs.min_count)
    else:
        from mixfunc_assets.features.words import embed

        matrix = clustered(use.index, embed(posts, verbs, seed), seeds, verbs, seed)
    return long(matrix, "verb", "membership")


@dg.asset(deps=[_SOUND_POSTS, "zone_shapes", "grid_cells"])
@or_left_out
def place_activities(
    all_verb_memberships: pd.DataFrame,
    analysis_window: pd.DataFrame,
    verbs: Resource[Verbs],
    database: Resource[Database],
) -> pd.DataFrame:
    """One row per overlap of a zone and a cell, random half of its posts, and function."""

    def of_months(months: list[str]) -> pd.DataFrame:
        posts = f"""
            month, zone_id, cell_id, content_key % 2 as half from {_SOUND_POSTS}
            join zone_shapes using (zone_number) join grid_cells using (cell_number)
            where month in {months}"""
        return _sums(posts, all_verb_memberships, verbs, database).reset_index()

    first, last = tally.span(analysis_window)
    judged = monthly.recipes(database, "int_rejected_posts")
    rows = kept_months.update(
        database,
        "place_activities",
        {month: recipe for month, recipe in judged.items() if first <= month <= last},
        [module_fingerprint(__name__), verbs.method, database.digest("all_verb_memberships")],
        of_months,
    )
    if len(rows):
        rows = rows.drop(columns="month").groupby(["zone_id", "cell_id", "half"]).sum()
    return _by_function(rows)


@dg.asset(deps=[_SOUND_POSTS, "analysis_window"])
@or_left_out
def spot_activities(
    street_points: pd.DataFrame,
    all_verb_memberships: pd.DataFrame,
    verbs: Resource[Verbs],
    database: Resource[Database],
) -> pd.DataFrame:
    """One row per square of 25 m and function: the labels of street points, if there are any."""
    # Of the fitted months, so that a new month does not train the network again.
    places = f"""
        round(columns('[xy]_metres') / 25) * 25 from {_SOUND_POSTS} join analysis_window
        on month between fitted_posts_first_month and fitted_posts_last_month"""
    return _activities(places, all_verb_memberships, verbs, database)


@dg.asset
@or_left_out
def cell_activities(place_activities: pd.DataFrame) -> pd.DataFrame:
    """One row per cell whose posts tell of activities, and function."""
    return place_activities.groupby(["cell_id", "function"], as_index=False)["verbs"].sum()


@dg.asset
@or_left_out
def zone_activities(
    place_activities: pd.DataFrame, post_places: pd.DataFrame, privacy: Resource[Privacy]
) -> pd.DataFrame:
    counts = place_activities.groupby(["zone_id", "function"])["verbs"].sum().unstack()
    counts = counts[counts.index.isin(publishable.places(post_places, "zone", privacy.min_count))]
    rows = long(verb_shares.as_shares(counts), "zone_id")
    return rows.assign(activity_verbs=rows["zone_id"].map(counts.sum(axis=1).round()))


@dg.asset(deps=[_SOUND_POSTS, "grid_cells"])
@or_left_out
def cell_period_functions(
    all_verb_memberships: pd.DataFrame,
    analysis_window: pd.DataFrame,
    post_years: pd.DataFrame,
    post_places: pd.DataFrame,
    periods: Resource[list[Period]],
    verbs: Resource[Verbs],
    fusion: Resource[Fusion],
    privacy: Resource[Privacy],
    database: Resource[Database],
) -> pd.DataFrame:
    if not periods:
        raise NoResultError("The settings have no [[periods]].")
    window = tally.span(analysis_window)
    months = cell_periods.stretches(post_years["month"].tolist(), window, periods)
    stretches = ", ".join(map(str, months["stretch"].items()))
    posts = f"""{_SOUND_POSTS} join grid_cells using (cell_number)
        join (values {stretches}) as stretches(month, stretch) using (month)"""
    people = database.query(f"""
        select cell_id, stretch, count(distinct user_key) + count(*) - count(user_key) as people
        from {posts} group by all""")
    # A cell whose shares are withheld in the window must not show them in a period.
    shown = publishable.places(post_places, "cell", privacy.min_count)
    people = people[people["cell_id"].isin(shown) | ~people["cell_id"].isin(post_places["cell_id"])]
    by_day = database.query(f"select date, count(*) as posts from {_SOUND_POSTS} group by all")
    return cell_periods.functions(
        _activities(f"cell_id, stretch from {posts}", all_verb_memberships, verbs, database),
        people,
        months,
        feed.observed_dates(by_day, "posts")["date"],
        periods,
        privacy.min_count,
        fusion.min_verbs,
    )


def _activities(
    places: str, memberships: pd.DataFrame, verbs: Verbs, database: Database
) -> pd.DataFrame:
    return _by_function(_sums(places, memberships, verbs, database))


def _sums(places: str, memberships: pd.DataFrame, verbs: Verbs, database: Database) -> pd.DataFrame:
    """`places` ends a query: the columns to sum by, and the posts that they are from."""
    posts = database.batches(f"select {_WORDS[verbs.method]} as words, {places}")
    matrix = wide(memberships, "verb", "membership")
    return verb_shares.sum_by_place(posts, matrix, _RULES[verbs.method])


def _by_function(sums: pd.DataFrame) -> pd.DataFrame:
    if sums.empty:
        raise NoResultError("No post tells of an activity.")
    return sums.rename_axis(columns="function").stack().reset_index(name="verbs")


verbs_have_functions = has_result(all_verb_memberships, "verbs_have_functions")
