"""Shares of activities from seed verbs alone."""

import numpy as np
import pandas as pd

from mixfunc_assets.features.text.analysis import analyse
from mixfunc_assets.features.text.word_lists import WordLists
from mixfunc_assets.models.verb_memberships import anchored
from mixfunc_assets.models.verb_shares import as_shares, function_counts
from mixfunc_assets.settings.city import About
from mixfunc_assets.settings.loading import validated


def shares(texts: list[str], places: np.ndarray, language: str) -> pd.DataFrame:
    about = {"name": "", "timezone": "UTC", "first_month": "2000-01", "language": language}
    words = WordLists.load(validated(About, dict(about)).language)
    verbs = [found.split() for found in analyse(texts, words)["verbs"].to_pylist()]
    uses = pd.DataFrame({"place": places, "verb": verbs}).explode("verb").astype({"verb": "str"})
    frequencies = uses.value_counts().reset_index(name="frequency")
    matrix = anchored(pd.Index(sorted(words.seeds)), None, words.seed_verbs)
    return as_shares(function_counts(frequencies, "place", matrix))
