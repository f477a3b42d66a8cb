"""The table from a map's tags to functions."""

import tomllib
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Generic, NamedTuple, Self, TypeVar

import pydantic

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.settings.base import Section, suggest

FUNCTIONS = (
    *("residential", "commercial", "recreational", "public"),
    *("outdoor", "transport", "industrial"),
)
# In no use, such as water; and in a use that the map does not tell.
NONE, UNKNOWN = "none", "unknown"
BUILT_IN = Path(__file__).with_name("tags.toml")

Tag = Annotated[str, pydantic.StringConstraints(pattern=r"^[^=;]+=[^;]+$", to_lower=True)]
T = TypeVar("T")


def known_function(name: str) -> str:
    if name not in (*FUNCTIONS, NONE):
        raise ValueError(f'unknown function "{name}". {suggest(name, (*FUNCTIONS, NONE))}')
    return name


class Entries(Section, frozen=True):
    """One function's part of the file."""

    areas: list[Tag] = []
    buildings: list[Tag] = []
    places: dict[Tag, pydantic.NonNegativeFloat] = {}
    class_m2: pydantic.NonNegativeFloat = 500


class Meaning(NamedTuple):
    """The function that a feature has as an area, as a building and as a place, if it is one."""

    area: str | None = None
    building: str | None = None
    place: str | None = None
    place_m2: float = 0


class TagTable:
    def __init__(self, entries: dict[str, Entries]) -> None:
        self._entries = entries
        own = entries.items()
        self._areas = _Lookup([(tag, name) for name, listed in own for tag in listed.areas])
        self._buildings = _Lookup([(tag, name) for name, listed in own for tag in listed.buildings])
        self._places = _Lookup(
            [(tag, (name, m2)) for name, listed in own for tag, m2 in listed.places.items()]
        )

    def __repr__(self) -> str:
        """Its whole content, by which fingerprints know it."""
        return f"TagTable({self._entries})"

    @classmethod
    def load(cls, own: Path | None = None) -> Self:
        path = own or BUILT_IN
        try:
            content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            entries = pydantic.TypeAdapter(dict[str, Entries]).validate_python(content)
            return cls({known_function(name): listed for name, listed in entries.items()})
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            is_tag = first["type"] == "string_pattern_mismatch"
            problem = f'"{first["input"]}" is not key=value.' if is_tag else first["msg"]
            cause = f"under [{first['loc'][0]}], {problem.removeprefix('Value error, ')}"
        except (ValueError, OSError) as error:
            cause = str(error)
        raise MixfuncError(f"{path}: {cause}\nFor a table of tags, start from {BUILT_IN}.")

    def of_tags(self, tags: list[str]) -> Meaning:
        # An underground station covers no ground, whatever else it is.
        building = max(self._buildings.find(tags), key=NONE.__eq__, default=None)
        if not building and any(tag.startswith("building=") for tag in tags):
            building = UNKNOWN
        areas = self._areas.find(tags)
        # A park on a wetland is a park.
        area = min(areas, key=NONE.__eq__, default=None)
        place, m2 = max(self._places.find(tags), key=lambda found: found[1], default=(None, 0))
        is_in_use = m2 and place != NONE
        return Meaning(
            area, None if building == NONE else building, place if is_in_use else None, m2
        )

    def of_class(self, function: str) -> Meaning:
        m2 = self._entries.get(function, Entries()).class_m2
        return Meaning(function, None, None if function == NONE else function, m2)


class _Lookup(Generic[T]):
    """A tag that is listed goes before the patterns, and a longer pattern before a shorter one."""

    def __init__(self, entries: list[tuple[str, T]]) -> None:
        self._found: dict[str, T | None] = {}
        for tag, value in entries:
            if self._found.setdefault(tag, value) != value:
                raise ValueError(f'"{tag}" is under two functions.')
        self._patterns = sorted((tag for tag in self._found if "*" in tag), key=len, reverse=True)

    def find(self, tags: list[str]) -> list[T]:
        for tag in tags:
            if tag not in self._found:
                fitting = (self._found[own] for own in self._patterns if fnmatchcase(tag, own))
                self._found[tag] = next(fitting, None)
        return [value for tag in tags if (value := self._found[tag])]


def split(text: str) -> list[str]:
    """The tags in a cell such as `amenity=cafe; building=yes`, or `amenity=cafe;bar`."""
    tags, key = [], ""
    for part in text.lower().split(";"):
        own, _, value = part.rpartition("=")
        if key := own.strip() or key:
            tags.append(f"{key}={value.strip()}")
    return tags
