"""Sources: which files to read, and which column plays which role."""

import codecs
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

import pydantic

from mixfunc_assets.settings.base import Section, Timezone, suggest

if TYPE_CHECKING:
    import pyarrow as pa

    from mixfunc_assets.reading.geography import Geography

# A name, names to try in turn, or a position counted from 1.
Column = pydantic.StrictStr | Annotated[int, pydantic.Field(strict=True, ge=1)] | list[str]
FlagValue = pydantic.StrictBool | int | float | str
PLACE_ROLES = ("lon", "lat", "lat_lon", "lon_lat", "geometry")


class Source(Section, frozen=True):
    kind: ClassVar[str]
    required_roles: ClassVar[tuple[str, ...]] = ()
    optional_roles: ClassVar[tuple[str, ...]] = ()
    # A prefix for each place in a row.
    places: ClassVar[tuple[str, ...]] = ("",)
    time_role: ClassVar[str | None] = None
    # The first tables that are empty without it.
    gives: ClassVar[tuple[str, ...]] = ()

    files: str | list[str]
    columns: dict[str, Column] = {}
    crs: str | int | None = None
    encoding: str | None = None
    timezone: Timezone | None = None
    time_format: str | None = None
    # "local": the digits of a time are on the clock of `timezone`, whatever label they carry.
    clock: Literal["local", "as_labelled"] | None = None
    layer: str | None = None

    @property
    def patterns(self) -> list[str]:
        return [self.files] if isinstance(self.files, str) else self.files

    @property
    def is_photo_folder(self) -> bool:
        return False

    @property
    def needs_columns(self) -> bool:
        return True

    @classmethod
    def roles(cls) -> list[str]:
        place_roles = [prefix + role for prefix in cls.places for role in PLACE_ROLES]
        return [*cls.required_roles, *cls.optional_roles, *place_roles]

    @pydantic.field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            return codecs.lookup(name).name
        except LookupError:
            raise ValueError(f'unknown encoding "{name}". Try "utf-8" or "gb18030".') from None

    @pydantic.model_validator(mode="after")
    def _check_roles(self) -> Self:
        for role in self.columns:
            if role not in self.roles():
                raise ValueError(f'unknown role "{role}" in columns. {suggest(role, self.roles())}')
        for role in self.required_roles:
            if role not in self.columns and (self.columns or self.needs_columns):
                raise ValueError(f'columns needs "{role}".')
        for prefix in self.places:
            given = [role for role in (*PLACE_ROLES, "zone") if prefix + role in self.columns]
            # A row with a single place may take it from the file's own geometry.
            whole = given == ["lon", "lat"] or (len(given) == 1 and given[0] not in ("lon", "lat"))
            if not whole and (given or prefix):
                zone = f", or {prefix}zone" if prefix else ""
                raise ValueError(
                    f"columns needs one of: {prefix}lon with {prefix}lat, {prefix}lat_lon, "
                    f"{prefix}lon_lat, {prefix}geometry{zone}."
                )
        return self


class Monthly(Source, frozen=True):
    """A kind whose rows are located and partitioned by month, as `located_<kind>`."""

    @staticmethod
    def locate(rows: "pa.Table", geography: "Geography") -> "pa.Table":
        return geography.locate_points(rows)


class Undated(Source, frozen=True):
    """A kind whose rows are judged all at once, as `<kind>_rows`."""


class Zones(Undated, frozen=True):
    kind = "zones"
    optional_roles = ("id", "name")

    files: str | list[str] = []
    # West, south, east, north. With `grid`, it or the files' polygons are the city's boundary.
    bbox: tuple[float, float, float, float] | None = None
    grid: Literal["square", "h3"] | None = None
    size_metres: float = pydantic.Field(1000, ge=50)
    h3_resolution: int = pydantic.Field(8, ge=0, le=12)

    @pydantic.model_validator(mode="after")
    def _has_an_area(self) -> Self:
        if bool(self.files) == bool(self.bbox):
            raise ValueError("give either files or bbox.")
        if self.bbox:
            west, south, east, north = self.bbox
            # Across the 180th meridian, east is negative or over 180.
            is_across = 0 < west <= 180 and 180 < east % 360 < west + 180 and -180 < east < 360
            in_order = -180 <= west < east <= 180 or 180 <= west < east <= 360
            if not ((in_order or is_across) and -90 <= south < north <= 90):
                raise ValueError("bbox is [west, south, east, north], in degrees of WGS84.")
            if not self.grid:
                raise ValueError('bbox needs grid = "square" or "h3".')
        return self


class Trips(Monthly, frozen=True):
    kind = "trips"
    required_roles = ("start_time",)
    optional_roles = ("end_time", "distance_km", "origin_zone", "destination_zone")
    places = ("origin_", "destination_")
    time_role = "start_time"
    gives = ("all_zone_hours", "all_cell_hours", "all_od_flows", "zone_trip_distances")

    @staticmethod
    def locate(rows: "pa.Table", geography: "Geography") -> "pa.Table":
        return geography.locate_trips(rows)


class GpsTraces(Source, frozen=True):
    kind = "gps_traces"
    required_roles = ("vehicle", "time", "occupied")
    time_role = "time"

    # The values of the `occupied` column that mean hired.
    hired: FlagValue | Annotated[list[FlagValue], pydantic.Field(min_length=1)] | None = None

    @property
    def hired_values(self) -> list[str]:
        if isinstance(self.hired, list):
            return [str(value) for value in self.hired]
        return [] if self.hired is None else [str(self.hired)]


class Posts(Monthly, frozen=True):
    kind = "posts"
    required_roles = ("time", "text")
    optional_roles = ("user",)
    gives = ("post_sample", "verb_frequencies", "all_zone_verbs", "all_cell_verbs")
    time_role = "time"


class StreetImages(Undated, frozen=True):
    kind = "street_images"
    required_roles = ("path",)
    optional_roles = ("point", "heading")
    gives = ("street_images_rows",)

    @property
    def is_photo_folder(self) -> bool:
        return not self.columns

    @property
    def needs_columns(self) -> bool:
        return False


class ClassifiedSource(Undated, frozen=True):
    """A reference layer whose classes are mapped to functions."""

    required_roles = ("class",)
    optional_roles = ("weight",)

    classes: dict[str, list[str | int | float]] = pydantic.Field(min_length=1)

    @pydantic.model_validator(mode="after")
    def _each_class_has_one_function(self) -> Self:
        seen: dict[str, str] = {}
        for function, values in self.classes.items():
            for value in map(str, values):
                if seen.setdefault(value, function) != function:
                    raise ValueError(f'class "{value}" is under {seen[value]} and {function}.')
        return self


class LandUse(ClassifiedSource, frozen=True):
    kind = "land_use"
    gives = ("land_use_shares",)

    @property
    def needs_columns(self) -> bool:
        return not all(pattern.lower().endswith((".tif", ".tiff")) for pattern in self.patterns)


class Checkins(ClassifiedSource, frozen=True):
    kind = "checkins"
    gives = ("checkin_shares",)
