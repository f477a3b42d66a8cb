"""What the warehouse keeps of a post in place of its text."""

from collections.abc import Iterable
from hashlib import blake2b

import pyarrow as pa

from mixfunc_assets.text import cleaning
from mixfunc_assets.text.tagging import tagger
from mixfunc_assets.text.word_lists import WordLists

_OPENING_CHARACTERS = {"en": 20, "zh": 8}
SCHEMA = pa.schema(
    {
        "text_key": pa.int64(),
        "text_length": pa.int32(),
        "opening_key": pa.int64(),
        "is_advert": pa.bool_(),
        "is_template": pa.bool_(),
        "tokens": pa.string(),
        "verbs": pa.string(),
        "topics": pa.string(),
    }
)


def analyse(texts: Iterable[str], words: WordLists) -> pa.Table:
    """One row per text. Tokens, verbs and the words of topics are joined by spaces."""
    tag = tagger(words.language)
    adverts, templates = cleaning.any_of(words.adverts), cleaning.any_of(words.templates)
    opening = _OPENING_CHARACTERS[words.language]
    # Taggers take many activities (跑步, "shop") for nouns, so the seed list wins.
    seeds = words.seeds
    stop_words = frozenset(words.stop_words) - seeds
    stop_verbs = frozenset(words.stop_verbs)

    rows = []
    for text in map(cleaning.normalise, texts):
        own, topics = cleaning.clean(text, words.language)
        lowered = text.lower()
        tagged = [pair for pair in tag(own) if pair[0].isalpha() and pair[0] not in stop_words]
        # Once per post: "eat, eat, eat" is one meal.
        verbs = {word for word, is_verb in tagged if is_verb or word in seeds} - stop_verbs
        rows.append(
            (
                _key(own),
                len(own),
                _key(own[:opening]) if len(own) > opening else None,
                adverts.search(lowered) is not None,
                templates.search(lowered) is not None,
                " ".join([word for word, _ in tagged]),
                " ".join(sorted(verbs)),
                " ".join([word for word, _ in tag(topics) if word.isalpha()]) if topics else "",
            )
        )
    columns = list(zip(*rows, strict=True)) or [()] * len(SCHEMA)
    return pa.table([list(column) for column in columns], schema=SCHEMA)


def _key(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
