"""`mixfunc init`: commented settings from the files. What is unknown is marked, not guessed."""

import copy
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyproj
import shapely

from mixfunc_assets import months
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.guessing import cells, clocks
from mixfunc_assets.guessing.guess import Guess
from mixfunc_assets.guessing.guesser import Guesser
from mixfunc_assets.guessing.time_roles import ask_format
from mixfunc_assets.guessing.zone_ids import ZoneIds, read_attributes
from mixfunc_assets.onboarding import encodings, writing
from mixfunc_assets.onboarding.checking import may_be_offset, read_stations, read_zones
from mixfunc_assets.onboarding.groups import Group, patterns_for
from mixfunc_assets.onboarding.writing import toml
from mixfunc_assets.reading import counting
from mixfunc_assets.reading.files import find_files, is_photo
from mixfunc_assets.reading.formats import Batch, Request, encoding_of, sample_batch
from mixfunc_assets.reading.formats import Guess as Encoding
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.settings import Source
from mixfunc_assets.settings.base import UNKNOWN
from mixfunc_assets.settings.loading import validated
from mixfunc_assets.sources import KINDS, Classed, Kind
from mixfunc_assets.sources.zones import Zones

_STRAY_SHARE = 0.02
_ROWS_FOR_ROLES = 2000
_NO_CRS = 'It does not say its coordinate system. Give it, such as "EPSG:4326" or "GCJ-02".'


class Draft:
    def __init__(
        self, target: Path, timezone: str | None, kinds: Mapping[str, type[Kind]] = KINDS
    ) -> None:
        self._kinds = kinds
        self._folder = target.resolve().parent
        self._timezone = timezone
        self._sources: list[str] = []
        self._months: set[str] = set()
        self._has_times = False
        self._texts: list[str] = []
        self._geography: Geography | None = None
        # The zones are written last, since the trips decide which of their columns is the id.
        self._zones = Guess()
        self._zones_file = ""
        self._zones_datum: list[str] = []
        self._zone_ids = ZoneIds(pd.DataFrame())
        self._stations: pd.DataFrame | None = None
        # The keys of zones that wait for the stations.
        self._catchments: dict[str, object] | None = None

    @property
    def todo(self) -> list[str]:
        lines = self.text("").split("\n")
        return [line.removeprefix(writing.TODO) for line in lines if line.startswith(writing.TODO)]

    def add_zones(self, pattern: str | None, options: Mapping[str, object]) -> None:
        """`options` are further keys of `[zones]`, as the command line gave them."""
        keys = {key: value for key, value in options.items() if value}
        if not pattern:
            self._zones.keys = keys
            self._read_zones(keys)
            return
        name, path = next(iter(find_files(Zones(files=pattern), Path()).items()))
        batch, encoding = _sample(Zones, name, path, options.get("layer"))
        Zones.hint(file := Guesser(batch.table, shapely.bounds(None), self._zone_ids, None))
        guess = file.guess
        guess.keys = keys = {"files": self._relative(pattern), **keys}
        if keys.get("grid"):
            guess.columns.pop("name", None)
        self._zones, self._zones_file = guess, name
        keys = keys | ({"encoding": encoding.name} if encoding else {})
        encodings.settle(guess, encoding, batch.table, may_hold_words="name" in guess.columns)
        if batch.crs == "":
            guess.ask_key("crs", _NO_CRS)
            # Degrees can be told from metres, which is enough to recognise other files' columns.
            keys["crs"] = "EPSG:4326"
        if not keys.get("grid"):
            self._zone_ids = ZoneIds(read_attributes(validated(Zones, keys), self._folder))
        known = {role: own[0] for role, own in self._zones_guess().columns.items()}
        try:
            self._read_zones(keys | {"columns": {r: c for r, c in known.items() if c != UNKNOWN}})
        except MixfuncError:
            if not guess.questions:
                raise
        self._zones_datum = self._datum(Zones, name, guess, batch)

    def add_source(self, section: str, patterns: Sequence[str]) -> None:
        kind, first = self._kinds[section], Path(patterns[0])
        self._has_times |= bool(kind.time_role)
        takes_photos = kind.model_construct(files=list(patterns)).is_photo_folder
        if takes_photos and (first.is_dir() or is_photo(first)):
            self._add_section(kind, patterns, ["# Positions come from each photo's EXIF data."])
            return
        files = find_files(_without_roles(kind)(files=list(patterns)), Path())
        groups: list[Group] = []
        datums: dict[str, list[str]] = {}
        unclear: dict[str, MixfuncError] = {}
        guesses: dict[tuple[str, ...], Guess] = {}
        for name, path in files.items():
            batch, encoding = _sample(kind, name, path)
            table, header = _thinned(batch.table), batch.table.column_names
            if tuple(header) not in guesses or header[0].isdigit():
                guesses[tuple(header)] = self._guess(kind, table, batch.crs)
            guess = copy.deepcopy(guesses[tuple(header)])
            encodings.settle(guess, encoding, table, may_hold_words=kind.holds_words)
            try:
                self._note_months(kind, table, guess)
            except MixfuncError as error:
                unclear[name] = error
            group = next((group for group in groups if group.admit(name, header, guess)), None)
            if not group:
                groups.append(group := Group(guess, {name: header}, {name: guess.columns}))
                if section == "stations":
                    self._read_stations(kind, patterns, guess)
                datums[name] = self._datum(kind, name, guess, batch)
            if issubclass(kind, Classed) and (column := guess.column("class")):
                group.classes.update(cells.text(batch.table[column]))
        if kind.is_single and len(groups) > 1:
            raise MixfuncError(
                f"{groups[0].names[0]} and {groups[1].names[0]} are laid out differently, and "
                f"[{section}] has one layout.\nGive one of them, or join them in one file."
            )
        for group in groups:
            name = group.names[0]
            # Files that are alike may still differ in whether their dates tell day from month.
            if errors := [unclear[own] for own in group.names if own in unclear]:
                ask_format(group.guess, errors[0])
            body = [
                *writing.keys(group.guess.keys, group.guess, name),
                *datums[name],
                *writing.columns(section, group.columns, group.guess, name),
            ]
            if issubclass(kind, Classed) and "class" in group.columns:
                body += writing.classes(kind, [value for value, _ in group.classes.most_common()])
            own = patterns if len(groups) == 1 else patterns_for(group.names, list(files))
            self._add_section(kind, own, body)

    def text(self, name: str) -> str:
        sample = "".join(self._texts)
        is_chinese = len(re.findall("[一-鿿]", sample)) > len(re.findall("[A-Za-z]", sample)) / 4
        head = [
            f'# Written by mixfunc init. Settle each TODO and "{UNKNOWN}", then use mixfunc check.',
            "",
            "[city]",
            f"name = {toml(name)}",
        ]
        if not self._timezone:
            head.append(writing.todo('Give the city\'s time zone, such as "Asia/Shanghai".'))
        head += [
            f"timezone = {toml(self._timezone or UNKNOWN)}",
            f"language = {toml('zh' if is_chinese else 'en')}  # of the posts: en or zh",
        ]
        found = self._months
        if not self._has_times:
            head.append("# No source has times, so this only dates the result.")
            found = {datetime.now(ZoneInfo(self._timezone or "UTC")).strftime("%Y-%m")}
        elif not found:
            head.append(writing.todo('Give the first month with data, such as "2016-08".'))
        guess = self._zones_guess()
        head += [
            f"first_month = {toml(min(found, default=UNKNOWN))}",
            "# Without last_month, later files are taken in as they arrive.",
            f"# last_month = {toml(max(found, default='2016-09'))}",
            "",
            "[zones]",
            *writing.keys(guess.keys, guess, self._zones_file),
            *self._zones_datum,
            *writing.columns("zones", guess.columns, guess, self._zones_file),
        ]
        return "\n".join([*head, *self._sources, ""])

    def _read_zones(self, keys: dict[str, object]) -> None:
        if keys.get("grid") == "stations" and self._stations is None:
            self._catchments = keys
            return
        # To recognise other files' columns, the area that the blocks will fill is enough.
        is_blocks = keys.get("grid") == "roads"
        zones = validated(
            Zones, keys | ({"grid": "square", "size_metres": 5000} if is_blocks else {})
        )
        self._geography = read_zones(zones, self._folder, stations=self._stations)
        if keys.get("grid") and not is_blocks:
            self._zone_ids = ZoneIds(pd.DataFrame({"grid": self._geography.zones["zone_id"]}))

    def _read_stations(self, kind: type[Kind], patterns: Sequence[str], guess: Guess) -> None:
        """Unless a question about them is open, which the TODOs then carry."""
        columns = {role: writing.column(own) for role, own in guess.columns.items()}
        keys = guess.keys | {"files": list(patterns), "columns": columns}
        with suppress(MixfuncError):
            self._stations = read_stations(validated(kind, keys), Path())
        if self._catchments and self._stations is not None:
            self._read_zones(self._catchments)

    def _zones_guess(self) -> Guess:
        guess = copy.deepcopy(self._zones)
        if not guess.keys.get("grid"):
            self._zone_ids.choose(guess)
        return guess

    def _guess(self, kind: type[Kind], table: pa.Table, crs: str | None) -> Guess:
        geography = self._geography
        bounds = shapely.total_bounds(geography.shapes) if geography else shapely.bounds(None)
        if self._catchments and not geography:
            bounds = np.array([-180, -90, 180, 90])
        stations = () if self._stations is None else self._stations["id"]
        kind.hint(file := Guesser(table, bounds, self._zone_ids, self._timezone, stations))
        guess = file.guess
        if crs == "" and not _uses_columns(guess):
            guess.ask_key("crs", _NO_CRS)
        self._texts += file.prose
        return guess

    def _datum(self, kind: type[Kind], name: str, guess: Guess, batch: Batch) -> list[str]:
        """Offset coordinates are degrees that look like any others, whatever a file declares."""
        is_known_map = kind.kind == "map_features" and "class" not in guess.columns
        if "crs" in guess.keys or not self._geography or is_known_map:
            return []
        by_zone = all({p + "zone", p + "station"} & guess.columns.keys() for p in kind.places)
        is_projected = batch.crs and not _uses_columns(guess) and pyproj.CRS(batch.crs).is_projected
        in_china = may_be_offset(self._geography, self._timezone)
        return writing.datum_question(name) if in_china and not (by_zone or is_projected) else []

    def _note_months(self, kind: type[Kind], table: pa.Table, guess: Guess) -> None:
        if column := guess.column("month"):
            self._months |= {f"{m:%Y-%m}" for m in counting.months(table[column]).to_pylist() if m}
        column = kind.time_role and guess.column(kind.time_role)
        if not column or "time_format" in guess.keys:
            return
        keys = {
            key: value for key, value in guess.keys.items() if key == "clock" and value != UNKNOWN
        }
        times = clocks.read_times(table[column], self._timezone or "UTC", **keys)
        shares = times.dt.strftime("%Y-%m").value_counts(normalize=True)
        usual = shares.index[(shares >= _STRAY_SHARE) | (shares == shares.max())]
        # Files spill into the months beside theirs; rows far from these have faulty clocks.
        beside = {months.shift(month, by) for month in usual for by in (-1, 0, 1)}
        self._months |= beside & set(shares.index)

    def _add_section(self, kind: type[Kind], patterns: Sequence[str], body: list[str]) -> None:
        files = [self._relative(pattern) for pattern in patterns]
        header = f"[{kind.kind}]" if kind.is_single else f"[[{kind.kind}]]"
        self._sources += ["", header, f"files = {toml(files if files[1:] else files[0])}"]
        self._sources += body

    def _relative(self, pattern: str) -> str:
        """Relative to the settings where the two share more than the root, so both can move."""
        whole = Path(pattern).expanduser().absolute()
        is_near = len(Path(os.path.commonpath([whole, self._folder])).parts) > 2
        return Path(
            os.path.relpath(whole, self._folder)
            if is_near or whole.is_relative_to(self._folder)
            else whole
        ).as_posix()


@cache
def _without_roles(kind: type[Kind]) -> type[Source]:
    """Reads a file whose columns are not known yet, and names the kind's section in messages."""
    return type(kind.__name__, (Source,), {"kind": kind.kind, "__module__": __name__})


def _sample(
    kind: type[Kind], name: str, path: Path, layer: object = None
) -> tuple[Batch, Encoding | None]:
    encoding = encoding_of(path)
    keys = {"files": name, "layer": layer} | ({"encoding": encoding.name} if encoding else {})
    source = _without_roles(kind).model_validate(keys)
    try:
        batch = sample_batch(path, Request(source, every_column=True))
    except MixfuncError as error:
        raise MixfuncError(f"{name}: {error}") from None
    if batch is None or not len(batch.table):
        raise MixfuncError(f"{name} holds no rows.")
    return batch, encoding


def _thinned(table: pa.Table) -> pa.Table:
    rows = np.random.default_rng(0).permutation(len(table))[:_ROWS_FOR_ROLES]
    return table.take(np.sort(rows))


def _uses_columns(guess: Guess) -> bool:
    return any(role.endswith(("lon", "lat")) for role in guess.columns)
