"""A whole settings file."""

import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

import pydantic

from mixfunc_assets import months
from mixfunc_assets.settings.base import ExistingPath, Section, Timezone
from mixfunc_assets.settings.model import Model
from mixfunc_assets.settings.sources import (
    Checkins,
    GpsTraces,
    LandUse,
    Posts,
    Source,
    StreetImages,
    Trips,
    Zones,
)

Language = Literal["en", "zh"]


def _well_formed_month(month: str) -> str:
    if not re.fullmatch(r"(199\d|20\d\d)-(0[1-9]|1[0-2])", month):
        raise ValueError(f'"{month}" is not a month from 1990 on, written like "2016-08".')
    return month


Month = Annotated[str, pydantic.AfterValidator(_well_formed_month)]


class About(Section, frozen=True):
    name: str
    timezone: Timezone
    language: Language = "en"
    first_month: Month
    last_month: Month | None = None

    @property
    def current_month(self) -> str:
        return datetime.now(ZoneInfo(self.timezone)).strftime("%Y-%m")

    @property
    def months(self) -> list[str]:
        """The months that rows may fall in."""
        last = min(self.last_month or self.current_month, self.current_month)
        return months.between(self.first_month, last)

    @pydantic.model_validator(mode="after")
    def _has_months(self) -> Self:
        if not self.months:
            raise ValueError("first_month is after last_month, or in the future.")
        return self


class Compute(Section, frozen=True):
    workers: pydantic.PositiveInt | None = None
    scheduler: str | None = pydantic.Field(None, pattern="^(tcp|tls)://")


class Privacy(Section, frozen=True):
    min_count: pydantic.PositiveInt = 5


class Extensions(Section, frozen=True):
    """A folder with dbt models and Dagster assets of the user's own."""

    folder: ExistingPath


class City(Section, frozen=True):
    city: About
    zones: Zones
    trips: list[Trips] = []
    gps_traces: list[GpsTraces] = []
    posts: list[Posts] = []
    street_images: list[StreetImages] = []
    land_use: list[LandUse] = []
    checkins: list[Checkins] = []
    model: Model = Model()
    privacy: Privacy = Privacy()
    extensions: Extensions | None = None
    compute: Compute = Compute()

    # The settings file, beside which relative paths start. `load_city` sets it.
    path: Path = pydantic.Field(Path("city.toml"), exclude=True)

    @property
    def sources(self) -> list[Source]:
        layers = [*self.street_images, *self.land_use, *self.checkins]
        return [self.zones, *self.trips, *self.gps_traces, *self.posts, *layers]

    @property
    def kinds(self) -> list[str]:
        """The kinds of source, with trips among them also where they come from GPS traces."""
        kinds = [source.kind for source in self.sources] + ["trips"] * self.has_trips
        return list(dict.fromkeys(kinds))

    @property
    def named_files(self) -> list[Path]:
        """The inputs that belong to no source: word lists and weights."""
        own = [*self.model.words.model_dump().values(), self.model.imagery.weights]
        return [file for path in own if path for file in (path, *sorted(path.glob("*")))]

    @property
    def has_trips(self) -> bool:
        return bool(self.trips or self.gps_traces)

    @pydantic.model_validator(mode="after")
    def _has_activity(self) -> Self:
        if not (self.has_trips or self.posts):
            raise ValueError("there is nothing to learn from. Add [[trips]] or [[posts]].")
        if self.street_images and not self.posts:
            raise ValueError("[[street_images]] are learned from verbs. Add [[posts]].")
        return self
