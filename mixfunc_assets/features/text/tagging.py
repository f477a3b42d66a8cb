"""Words with their parts of speech, from models that come with their packages."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import cast

# Words in their dictionary form, each with its part of speech.
Tagged = list[tuple[str, str]]

# Not Chinese's auxiliary, directional and formal verbs, which name no activity.
VERB_TAGS = frozenset({"v", "vn"})
# Common verbs that simplemma leaves inflected, or takes for archaic ones such as "playe".
_ENGLISH_LEMMAS = {
    form: lemma
    for lemma, forms in {
        "bake": "baking",
        "begin": "beginning",
        "buy": "buying",
        "draw": "drawing",
        "find": "finding",
        "follow": "following",
        "go": "gone",
        "grow": "growing",
        "head": "heading",
        "intern": "interned interning",
        "live": "living",
        "play": "playing",
        "sing": "singing",
        "sit": "sitting",
        "think": "thinking thought",
        "travel": "travelled travelling",
        "write": "writing",
    }.items()
    for form in forms.split()
}


@cache
def tagger(language: str) -> Callable[[str], Tagged]:
    return _chinese_tagger() if language == "zh" else _english_tagger()


def _chinese_tagger() -> Callable[[str], Tagged]:
    import rjieba

    return cast(Callable[[str], Tagged], rjieba.tag)


def _english_tagger() -> Callable[[str], Tagged]:
    import simplemma
    from textblob.en import parser

    @lru_cache(maxsize=200_000)
    def tag(word: str) -> tuple[str, str]:
        word = word.strip("'").removesuffix("'s")
        if not word.isalpha():
            return word, ""
        [(_, part_of_speech)] = parser.find_tags([word])
        # The tagger takes any unknown word that ends in -ing or -ed for a verb.
        is_verb = part_of_speech.startswith("VB") and simplemma.is_known(word, "en")
        lemma = _ENGLISH_LEMMAS.get(word) or simplemma.lemmatize(word, "en").lower()
        return lemma, "v" if is_verb else ""

    return lambda text: [tag(word) for word in text.split()]
