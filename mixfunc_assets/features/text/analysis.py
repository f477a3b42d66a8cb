"""What the warehouse keeps of a post in place of its text."""

from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mixfunc_assets.features.text import cleaning
from mixfunc_assets.features.text.tagging import VERB_TAGS, Tagged, tagger
from mixfunc_assets.features.text.word_lists import WordLists

_OPENING_CHARACTERS = {"en": 20, "zh": 8}


def analyse(texts: Iterable[str], words: WordLists) -> pa.Table:
    """One row per text. Tokens, verbs and the words of topics are joined by spaces."""

    def tag(text: str) -> Tagged:
        # Loaded at the first text, which a city without posts never has.
        return tagger(words.language)(text)

    # Taggers take many activities (跑步, "shop") for nouns, so the seed list wins.
    seeds = words.seeds
    stop_words = frozenset(words.stop_words) - seeds
    stop_verbs = frozenset(words.stop_verbs) | stop_words

    normalised = cleaning.normalise(texts)
    own, topics = cleaning.clean(normalised, words.language)
    tokens, verbs = [], []
    for tagged in map(tag, own.to_pylist()):
        tokens.append(" ".join([w for w, _ in tagged if w not in stop_words and w.isalpha()]))
        # Once per post: "eat, eat, eat" is one meal.
        found = {word for word, part in tagged if part in VERB_TAGS or word in seeds}
        verbs.append(" ".join(sorted(found - stop_verbs)))
    topic_words = [
        text and " ".join([w for w, _ in tag(text) if w.isalpha()]) for text in topics.to_pylist()
    ]

    length, opening = pc.utf8_length(own), _OPENING_CHARACTERS[words.language]
    opening_keys = _keys(pc.utf8_slice_codeunits(own, 0, opening))
    return pa.table(
        {
            "text_key": _keys(own),
            "text_length": length,
            "opening_key": pc.if_else(pc.greater(length, opening), opening_keys, None),
            "is_advert": cleaning.holds_any(normalised, words.adverts),
            "is_template": cleaning.holds_any(normalised, words.templates),
            "tokens": pa.array(tokens, pa.string()),
            "verbs": pa.array(verbs, pa.string()),
            "topics": pa.array(topic_words, pa.string()),
        }
    )


def _keys(texts: pa.Array) -> pa.Array:
    return pa.array(pd.util.hash_array(texts.to_numpy(False), categorize=False).view("int64"))
