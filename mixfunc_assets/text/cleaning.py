"""Removing what is not the author's own words (Hu et al., section 2; Ye et al., "Data")."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import cache

_LINK = re.compile(r"(?:我在(?:这里)?:)?(?:https?://|www\.)[!-~]*")
_MENTION = re.compile(r"@[\w-]+:?")
_EMOJI_CODE = re.compile(r"\[[^\[\]\s]{1,8}\]")
# Weibo closes a topic with a second sign; Twitter ends it with the word.
_TOPIC = {"zh": re.compile(r"#([^#\n]{1,60})#"), "en": re.compile(r"#(\w+)")}
# "@ Brooklyn, New York" is an app's tag for a whole district.
_APP_SUFFIX = re.compile(r"@ (?:[A-Z]\w+ ?){1,3}, (?:[A-Z]\w+ ?){1,2}\s*$|\S+的(?:微博|秒拍)视频")
_NOT_WORDS = re.compile(r"[^\w']+")


def normalise(text: str) -> str:
    return unicodedata.normalize("NFKC", html.unescape(text)).replace("\u2019", "'")


def clean(text: str, language: str) -> tuple[str, str]:
    """A normalised post's own words in lower case, and the words of its topics."""
    text = _APP_SUFFIX.sub(" ", _LINK.sub(" ", text))
    topics = " ".join(_TOPIC[language].findall(text))
    text = _EMOJI_CODE.sub(" ", _MENTION.sub(" ", _TOPIC[language].sub(" ", text)))
    return _NOT_WORDS.sub(" ", text).strip(" '").lower(), topics.lower()


@cache
def any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds any phrase of a word list in lower-case text. `^` ties a phrase to the start."""

    def pattern(phrase: str) -> str:
        start = r"^\s*" if phrase.startswith("^") else ""
        end = r"\b" if phrase[-1].isascii() and phrase[-1].isalnum() else ""
        return start + re.escape(phrase.removeprefix("^")) + end

    return re.compile("|".join(map(pattern, phrases)) or "(?!)")
