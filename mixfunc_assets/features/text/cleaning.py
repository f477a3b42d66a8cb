"""Removing what is not the author's own words (Hu et al., section 2; Ye et al., "Data").

Patterns run in Arrow's RE2, whose time is linear in the text whatever it holds.
"""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

_LINK = r"(?:我在(?:这里)?:)?(?:https?://|www\.)[!-~]*"
# "@ Brooklyn, New York" is an app's tag for a whole district.
_APP_SUFFIX = r"@ (?:[A-Z]\w+ ?){1,3}, (?:[A-Z]\w+ ?){1,2}\s*$|\s\S+的(?:微博|秒拍)视频"
_MENTION_OR_EMOJI_CODE = r"@[\pL\pN_-]+:?|\[[^\[\]\s]{1,8}\]"
# Weibo closes a topic with a second sign; Twitter ends it with the word.
_TOPIC = {"zh": r"#([^#\n]{1,60})#", "en": r"#([\pL\pN_]+)"}
_NOT_WORDS = r"[^\pL\pN']+"
# Thai to Myanmar, Khmer, Korean, Japanese and Chinese put no space at the edge of a word.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
# RE2's own \b knows only ASCII letters. A variation selector is a mark, but ends an emoji.
_EDGE = r"[^\pL\pN\pM_]|" + f"[{_UNSPACED}\ufe0f\u20e3]"
_BEFORE_A_WORD, _AFTER_A_WORD = f"(?:^|{_EDGE})", f"(?:$|{_EDGE})"


def normalise(texts: Iterable[str]) -> pa.Array:
    plain = [unicodedata.normalize("NFKC", html.unescape(text)) for text in texts]
    return pc.replace_substring(pa.array(plain, pa.string()), "\u2019", "'")


def clean(texts: pa.Array, language: str) -> tuple[pa.Array, pa.Array]:
    """Each normalised post's own words in lower case, and the words of its topics."""
    texts = _blanked(texts, _LINK, _APP_SUFFIX)
    has_topic = pc.match_substring(texts, "#")
    topics = pc.replace_substring_regex(
        pc.if_else(has_topic, texts, ""), f"{_TOPIC[language]}|[^#]+|#", r"\1 "
    )
    own = _blanked(texts, f"{_TOPIC[language]}|{_MENTION_OR_EMOJI_CODE}", _NOT_WORDS)
    return pc.utf8_lower(pc.utf8_trim(own, " '")), pc.utf8_lower(topics)


def holds_any(texts: pa.Array, phrases: Iterable[str]) -> pa.Array:
    """Whether each text holds a phrase of a word list. `^` ties a phrase to the start."""

    # Phrases share their edges, since each class of letters makes the automaton much larger.
    alike = defaultdict(list)
    for phrase in phrases:
        words = phrase.removeprefix("^")
        start = _BEFORE_A_WORD if _is_spaced(words[:1]) else ""
        end = _AFTER_A_WORD if _is_spaced(words[-1:]) else ""
        alike[r"^\s*" if phrase.startswith("^") else start, end].append(re.escape(words))
    if not alike:
        return pa.repeat(False, len(texts))
    either = "|".join(f"{start}(?:{'|'.join(among)}){end}" for (start, end), among in alike.items())
    return pc.match_substring_regex(texts, either, ignore_case=True)


def _is_spaced(character: str) -> bool:
    return character.isalnum() and not re.match(f"[{_UNSPACED}]", character)


def _blanked(texts: pa.Array, *patterns: str) -> pa.Array:
    for pattern in patterns:
        texts = pc.replace_substring_regex(texts, pattern, " ")
    return texts
