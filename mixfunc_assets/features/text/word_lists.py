"""The word lists of a language: the built-in ones, or the user's files in their place."""

from dataclasses import dataclass, replace
from pathlib import Path

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.settings.model import Words

_BUILT_IN = Path(__file__).parent / "words"


@dataclass(frozen=True)
class WordLists:
    language: str
    stop_words: tuple[str, ...]
    stop_verbs: tuple[str, ...]
    seed_verbs: dict[str, tuple[str, ...]]
    adverts: tuple[str, ...]
    templates: tuple[str, ...]

    @classmethod
    def load(cls, language: str, own: Words | None = None) -> "WordLists":
        def path(name: str) -> Path:
            return getattr(own, name, None) or _BUILT_IN / language / f"{name}.txt"

        return cls(
            language,
            stop_words=tuple(" ".join(_lines(path("stop_words"))).split()),
            stop_verbs=tuple(" ".join(_lines(path("stop_verbs"))).split()),
            seed_verbs=_seeds(path("seed_verbs")),
            adverts=tuple(_lines(path("adverts"))),
            templates=tuple(_lines(path("templates"))),
        )

    def without_phrases(self) -> "WordLists":
        return replace(self, adverts=(), templates=())

    @property
    def seeds(self) -> frozenset[str]:
        return frozenset(word for words in self.seed_verbs.values() for word in words)


def _lines(path: Path) -> list[str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").lower().splitlines()
    except UnicodeDecodeError:
        raise MixfuncError(f"{path}: not UTF-8. Save the word list as UTF-8.") from None
    return [line.strip() for line in lines if line.strip() and not line.startswith("# ")]


def _seeds(path: Path) -> dict[str, tuple[str, ...]]:
    seeds: dict[str, tuple[str, ...]] = {}
    for line in _lines(path):
        function, colon, words = line.replace("：", ":").partition(":")
        listed = words.translate(str.maketrans(",，、", "   ")).split()
        if not (colon and listed):
            raise MixfuncError(f'{path}: write "function: verb verb …", not "{line[:60]}".')
        seeds[function.strip()] = (*seeds.get(function.strip(), ()), *listed)
    if not seeds:
        raise MixfuncError(f"{path}: lists no seed verbs.")
    return seeds
