"""Words with their parts of speech, from models that come with their packages."""

from collections.abc import Callable
from functools import cache, lru_cache

# A word in its dictionary form, and whether it is a verb.
Tagged = list[tuple[str, bool]]

# Not the auxiliary, directional and formal verbs, which name no activity.
_CHINESE_VERB_TAGS = frozenset({"v", "vn"})


@cache
def tagger(language: str) -> Callable[[str], Tagged]:
    return _chinese_tagger() if language == "zh" else _english_tagger()


def _chinese_tagger() -> Callable[[str], Tagged]:
    import rjieba

    return lambda text: [(word, tag in _CHINESE_VERB_TAGS) for word, tag in rjieba.tag(text)]


def _english_tagger() -> Callable[[str], Tagged]:
    import simplemma
    from textblob.en import parser

    @lru_cache(maxsize=200_000)
    def tag(word: str) -> tuple[str, bool]:
        word = word.strip("'").removesuffix("'s")
        if not word.isalpha():
            return word, False
        [(_, part_of_speech)] = parser.find_tags([word])
        # The tagger takes any unknown word that ends in -ing or -ed for a verb.
        is_verb = part_of_speech.startswith("VB") and simplemma.is_known(word, "en")
        return simplemma.lemmatize(word, "en").lower(), is_verb

    return lambda text: [tag(word) for word in text.split()]
