"""What the warehouse keeps of a post in place of its text."""

from collections.abc import Iterable, Iterator
from functools import cache

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mixfunc_assets.features.text import cleaning
from mixfunc_assets.features.text.cleaning import is_word
from mixfunc_assets.features.text.tagging import VERB_TAGS, Tagged, scripts, tagger
from mixfunc_assets.features.text.word_lists import WordLists

# About as many words in a script with spaces as in one without.
_SPACED_OPENING, _UNSPACED_OPENING = 20, 8


def with_tokens(posts: pa.Table, file_keys: pa.Array, words: WordLists) -> pa.Table:
    """Here, so that a process that tokenises imports nothing of maps and files."""
    analysed = analyse(posts["text"].to_pylist(), words)
    posts = posts.drop_columns("text")
    return pa.table(posts.columns + analysed.columns, posts.column_names + analysed.column_names)


def analyse(texts: Iterable[str], words: WordLists) -> pa.Table:
    """One row per text. Tokens, verbs and the words of topics are joined by spaces."""
    # Taggers take many activities (跑步, "shop") for nouns, so the seed list wins.
    seeds = words.seeds
    stop_words = frozenset([*words.stop_words, " "]) - seeds
    stop_verbs = frozenset(words.stop_verbs)

    normalised = cleaning.normalise(texts)
    own, topics = cleaning.clean(normalised, words.language)
    script = scripts(own, words.language)
    tokens, verbs = [], []
    for tagged in _tagged(own, script, words):
        # Once per post: "eat, eat, eat" is one meal.
        kept, found = [], set()
        for word, part in tagged:
            if word not in stop_words and (word.isalpha() or is_word(word)):
                kept.append(word)
                if (part in VERB_TAGS or word in seeds) and word not in stop_verbs:
                    found.add(word)
        tokens.append(" ".join(kept))
        verbs.append(" ".join(sorted(found)) if found else "")
    has_topic = pc.not_equal(topics, "")
    some = topics.filter(has_topic)
    topic_words = [
        " ".join([word for word, _ in tagged if is_word(word)])
        for tagged in _tagged(some, scripts(some, words.language), words)
    ]

    length, is_spaced = pc.utf8_length(own), pc.equal(script, "spaced")
    sizes = _SPACED_OPENING, _UNSPACED_OPENING
    opening = pc.if_else(is_spaced, *(pc.utf8_slice_codeunits(own, 0, size) for size in sizes))
    return pa.table(
        {
            "text_key": _keys(own),
            "text_length": length,
            "opening_key": pc.if_else(pc.equal(opening, own), None, _keys(opening)),
            "is_advert": cleaning.holds_any(normalised, words.adverts),
            "is_template": cleaning.holds_any(normalised, words.templates),
            "tokens": pa.array(tokens, pa.string()),
            "verbs": pa.array(verbs, pa.string()),
            "topics": pc.replace_with_mask(topics, has_topic, pa.array(topic_words, pa.string())),
        }
    )


def _tagged(texts: pa.Array, script: pa.Array, words: WordLists) -> Iterator[Tagged]:
    """A tagger is loaded at the first text that needs it."""
    taggers = cache(lambda name: tagger(name, words.language, words.seeds, words.has_own_seeds))
    pairs = zip(texts.to_numpy(False), script.to_numpy(False), strict=True)
    return (taggers(name)(text) if text else [] for text, name in pairs)


def _keys(texts: pa.Array) -> pa.Array:
    return pa.array(pd.util.hash_array(texts.to_numpy(False), categorize=False).view("int64"))
