"""The word lists: the built-in ones, or the user's files in their place."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.features.text.cleaning import simplified
from mixfunc_assets.settings import City
from mixfunc_assets.settings.model import Words

BUILT_IN = ("en", "zh")
_FOLDER = Path(__file__).parent / "words"


@dataclass(frozen=True)
class WordLists:
    language: str
    stop_words: tuple[str, ...]
    stop_verbs: tuple[str, ...]
    seed_verbs: dict[str, tuple[str, ...]]
    adverts: tuple[str, ...]
    templates: tuple[str, ...]
    has_own_seeds: bool = False

    @classmethod
    def load(cls, language: str, own: Words | None = None) -> "WordLists":
        """The built-in lists of all languages hold in every city, for its posts may mix them."""

        def paths(name: str) -> list[Path]:
            path = getattr(own, name, None)
            return [path] if path else [_FOLDER / code / f"{name}.txt" for code in BUILT_IN]

        def lines(name: str) -> list[str]:
            return [line for path in paths(name) for line in _lines(path)]

        def as_tagged(words: Iterable[str]) -> tuple[str, ...]:
            return tuple(words if language == "ja" else map(simplified, words))

        return cls(
            language,
            stop_words=as_tagged(" ".join(lines("stop_words")).split()),
            stop_verbs=as_tagged(" ".join(lines("stop_verbs")).split()),
            seed_verbs={f: as_tagged(words) for f, words in _seeds(paths("seed_verbs")).items()},
            adverts=tuple(lines("adverts")),
            templates=tuple(lines("templates")),
            has_own_seeds=bool(own and own.seed_verbs),
        )

    @classmethod
    def of(cls, city: City) -> "WordLists":
        words = cls.load(city.city.language, city.model.words)
        keeps_phrases = city.model.cleaning.adverts_and_templates
        return words if keeps_phrases else replace(words, adverts=(), templates=())

    @property
    def seeds(self) -> frozenset[str]:
        return frozenset(word for words in self.seed_verbs.values() for word in words)


def _lines(path: Path) -> list[str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").lower().splitlines()
    except UnicodeDecodeError:
        raise MixfuncError(f"{path}: not UTF-8. Save the word list as UTF-8.") from None
    return [line.strip() for line in lines if line.strip() and not line.startswith("# ")]


def _seeds(paths: list[Path]) -> dict[str, tuple[str, ...]]:
    seeds: dict[str, tuple[str, ...]] = {}
    for path, line in [(file, line) for file in paths for line in _lines(file)]:
        function, colon, words = line.replace("：", ":").partition(":")
        listed = words.translate(str.maketrans(",，、", "   ")).split()
        if not (colon and listed):
            raise MixfuncError(f'{path}: write "function: verb verb …", not "{line[:60]}".')
        seeds[function.strip()] = (*seeds.get(function.strip(), ()), *listed)
    if not seeds:
        raise MixfuncError(f"{paths[0]}: lists no seed verbs.")
    return seeds
