"""`mixfunc init`: commented settings from the files. What is unknown is marked, not guessed."""

import json
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import shapely

from mixfunc_assets import months
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.ingest import datums, values
from mixfunc_assets.ingest.files import find_files, is_photo
from mixfunc_assets.ingest.formats import Batch, Request, sample_batch
from mixfunc_assets.ingest.geography import Geography
from mixfunc_assets.onboarding.checking import read_zones
from mixfunc_assets.onboarding.classes import CLASS_WORDS, match_classes
from mixfunc_assets.onboarding.groups import Group, patterns_for
from mixfunc_assets.onboarding.roles import Guess, Guesser, sample_times
from mixfunc_assets.settings.base import UNKNOWN
from mixfunc_assets.settings.loading import validated
from mixfunc_assets.settings.sources import Zones

_STRAY_SHARE = 0.02


class Draft:
    def __init__(self, target: Path, timezone: str | None) -> None:
        self._folder = target.resolve().parent
        self._timezone = timezone
        self._lines: list[str] = []
        self._months: set[str] = set()
        self._texts: list[str] = []
        self._geography: Geography | None = None
        self.todo: list[str] = []

    def add_zones(self, pattern: str | None, options: Mapping[str, object]) -> None:
        """`options` are further keys of `[zones]`, as the command line gave them."""
        keys: dict[str, object] = dict(options)
        self._lines += ["", "[zones]"]
        if pattern:
            keys["files"] = self._relative(pattern)
            name, path = next(iter(find_files(Zones(files=pattern), Path()).items()))
            batch = _sample(name, path, options.get("layer"))
            guess = Guesser(batch.table, shapely.bounds(None), [], "UTC").for_kind("zones")
            keys["columns"] = {
                r: c for r, c in guess.columns.items() if not options.get("grid") or r == "geometry"
            }
            if batch.crs == "":
                self._lines.append(
                    self._ask(f'{name} does not say its coordinate system, such as "EPSG:4326".')
                )
                keys["crs"] = UNKNOWN
        self._lines += [f"{key} = {_toml(value)}" for key, value in keys.items() if value]
        # Degrees can be told from metres, which is enough to recognise the other files' columns.
        readable = keys | ({"crs": "EPSG:4326"} if keys.get("crs") == UNKNOWN else {})
        try:
            self._geography = read_zones(validated(Zones, readable), self._folder)
        except MixfuncError:
            if keys.get("crs") != UNKNOWN:
                raise

    def add_source(self, kind: str, patterns: Sequence[str]) -> None:
        first = Path(patterns[0])
        if kind == "street_images" and (first.is_dir() or is_photo(first)):
            self._add_section(
                kind,
                [self._relative(p) for p in patterns],
                ["# Positions come from each photo's EXIF data."],
            )
            return
        files = find_files(Zones(files=list(patterns)), Path())
        groups: list[Group] = []
        guesses: dict[tuple[str, ...], Guess] = {}
        for name, path in files.items():
            batch = _sample(name, path)
            header = batch.table.column_names
            if tuple(header) not in guesses or header[0].isdigit():
                guesses[tuple(header)] = self._guess(kind, batch)
            guess = guesses[tuple(header)]
            self._note_months(batch, guess)
            if not any(group.admit(name, header, guess) for group in groups):
                groups.append(Group(guess, batch, {name: header}, {name: guess.columns}))
        for group in groups:
            own = list(patterns) if len(groups) == 1 else patterns_for(group.names, list(files))
            self._add_section(
                kind, [self._relative(pattern) for pattern in own], self._body(kind, group)
            )

    def text(self, name: str) -> str:
        sample = "".join(self._texts)
        is_chinese = len(re.findall("[一-鿿]", sample)) > len(re.findall("[A-Za-z]", sample)) / 4
        head = [
            f'# Written by mixfunc init. Settle each TODO and "{UNKNOWN}", then use mixfunc check.',
            "",
            "[city]",
            f"name = {_toml(name)}",
        ]
        if not self._timezone:
            head.append(self._ask('Give the city\'s time zone, such as "Asia/Shanghai".'))
        head += [
            f"timezone = {_toml(self._timezone or UNKNOWN)}",
            f"language = {_toml('zh' if is_chinese else 'en')}  # of the posts: en or zh",
        ]
        if not self._months:
            head.append(self._ask('Give the first month with data, such as "2016-08".'))
        head += [
            f"first_month = {_toml(min(self._months, default=UNKNOWN))}",
            "# Without last_month, later files are taken in as they arrive.",
            f"# last_month = {_toml(max(self._months, default='2016-09'))}",
        ]
        return "\n".join([*head, *self._lines, ""])

    def _guess(self, kind: str, batch: Batch) -> Guess:
        geography = self._geography
        bounds = shapely.total_bounds(geography.shapes) if geography else shapely.bounds(None)
        ids = geography.zones["zone_id"].tolist() if geography else []
        guess = Guesser(batch.table, bounds, ids, self._timezone or "UTC").for_kind(kind)
        if batch.crs == "":
            guess.needs.add("crs")
        if guess.columns.get("text", UNKNOWN) != UNKNOWN:
            self._texts += (
                values.texts(batch.table[guess.columns["text"]][:200]).drop_null().to_pylist()
            )
        return guess

    def _note_months(self, batch: Batch, guess: Guess) -> None:
        column = guess.columns.get("start_time") or guess.columns.get("time", UNKNOWN)
        if (
            column == UNKNOWN
            or (times := sample_times(batch.table[column], self._timezone or "UTC")) is None
        ):
            return
        shares = times.dt.strftime("%Y-%m").value_counts(normalize=True)
        usual = shares.index[(shares >= _STRAY_SHARE) | (shares == shares.max())]
        # Files spill into the months beside theirs; rows far from these have faulty clocks.
        self._months |= {months.shift(month, by) for month in usual for by in (-1, 0, 1)} & set(
            shares.index
        )

    def _body(self, kind: str, group: Group) -> list[str]:
        lines = [_comment(note) for note in group.guess.notes]
        questions = {
            "crs": "The coordinates are not degrees near the zones. Give their system, such as "
            '"EPSG:2263".',
            "time_format": 'Day and month cannot be told apart. Give a format such as "%d/%m/%Y '
            '%H:%M".',
        }
        for key in sorted(group.guess.needs):
            lines += [self._ask(f"{group.names[0]}: {questions[key]}"), f"{key} = {_toml(UNKNOWN)}"]
        grid = self._geography and self._geography.grid
        has_points = any(role.endswith(("lon", "lat")) for role in group.columns)
        if (
            grid
            and has_points
            and "crs" not in group.guess.needs
            and datums.is_in_china(grid.origin_lon, grid.origin_lat)
        ):
            datum = (
                'Read as WGS84. Weibo, Didi and Amap use "GCJ-02" and Baidu "BD-09", some 500 '
                "m off."
            )
            lines += [self._ask(f"{group.names[0]}: {datum}"), '# crs = "GCJ-02"']

        if group.columns:
            lines += [
                "",
                f"[{kind}.columns]",
                *(self._ask(f"{group.names[0]}: {doubt}") for doubt in group.guess.doubts),
            ]
        for role, names in group.columns.items():
            lines.append(
                f"{role} = {_toml(names if len(names) > 1 else _name_or_position(names[0]))}"
            )
        if kind in CLASS_WORDS:
            lines += [
                "",
                f"[{kind}.classes]",
                *self._classes(kind, group.sample.table, group.guess.columns["class"]),
            ]
        return lines

    def _classes(self, kind: str, table: pa.Table, column: str) -> list[str]:
        found = [] if column == UNKNOWN else values.codes(table[column]).to_pylist()
        matched, left = match_classes(
            kind, [value for value, _ in Counter(filter(None, found)).most_common()]
        )
        example = {next(iter(CLASS_WORDS[kind])): [UNKNOWN]}
        lines = [f"{function} = {_toml(own)}" for function, own in (matched or example).items()]
        if left:
            listed = ", ".join(left[:40])
            question = f"Give the {kind} classes their functions, or leave them out: {listed}"
            lines.insert(0, self._ask(question))
        return lines

    def _add_section(self, kind: str, patterns: list[str], body: list[str]) -> None:
        self._lines += [
            "",
            f"[[{kind}]]",
            f"files = {_toml(patterns if len(patterns) > 1 else patterns[0])}",
            *body,
        ]

    def _ask(self, question: str) -> str:
        self.todo.append(question)
        return _comment(f"TODO {question}")

    def _relative(self, pattern: str) -> str:
        """Relative to the settings where the two share more than the root, so both can move."""
        whole = Path(pattern).expanduser().absolute()
        is_near = len(Path(os.path.commonpath([whole, self._folder])).parts) > 2
        return Path(
            os.path.relpath(whole, self._folder)
            if is_near or whole.is_relative_to(self._folder)
            else whole
        ).as_posix()


def _sample(name: str, path: Path, layer: object = None) -> Batch:
    try:
        batch = sample_batch(
            path, Request(Zones(files=name, layer=layer), every_column=True), rows=1000
        )
    except MixfuncError as error:
        raise MixfuncError(f"{name}: {error}") from None
    if batch is None or not len(batch.table):
        raise MixfuncError(f"{name} holds no rows.")
    return batch


def _name_or_position(column: str) -> str | int:
    return int(column) if column.isdigit() else column


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _comment(text: str) -> str:
    return "# " + re.sub(r"[\x00-\x1f\x7f]", " ", text)
