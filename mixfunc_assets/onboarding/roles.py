"""Which column plays which role, from its name and from its values."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa

from mixfunc_assets.onboarding import cells, flags, names
from mixfunc_assets.onboarding.guess import Guess
from mixfunc_assets.onboarding.time_roles import Times
from mixfunc_assets.onboarding.zone_ids import ZoneIds
from mixfunc_assets.reading import places

_LETTER = r"[\p{L}]"
_CRS_QUESTION = (
    'The coordinates are not degrees near the zones. Give their system, such as "EPSG:2263".'
)


class Guesser:
    """For one file's sample. `bounds` are the city's west, south, east and north."""

    def __init__(
        self, table: pa.Table, bounds: np.ndarray, zone_ids: ZoneIds, timezone: str | None
    ) -> None:
        self._table, self._zone_ids, self._timezone = table, zone_ids, timezone
        self._bounds = bounds + np.array([-0.5, -0.5, 0.5, 0.5])
        texts = {name: cells.text(table[name]) for name in table.column_names}
        self._cells = {name: text for name, text in texts.items() if len(text)}
        self._times: list[str] = []
        self.guess = Guess()

    def for_kind(self, kind: str) -> Guess:
        if kind == "zones":
            self._by_name("name")
            self.guess.take("geometry", self._shapes())
            return self.guess
        if kind in ("trips", "posts", "gps_traces"):
            times = Times(self._table, self._timezone)
            (times.choose_start_and_end if kind == "trips" else times.choose_moment)(self.guess)
            self._times = times.columns
        if kind == "trips":
            self._trip_end("origin", "destination")
            self._trip_end("destination", "origin")
            self._distance()
            return self.guess
        self._place("", lambda columns: columns)
        if kind == "posts":
            self._text()
            self._by_name("user")
        elif kind == "gps_traces":
            self._require("occupied", flags.candidates({n: self._cells[n] for n in self._free()}))
            self._require("vehicle", names.named("vehicle", self._free())[:1] or self._free())
            flags.settle(self.guess, self._table)
        elif kind == "street_images":
            self._require("path", self._matching(r"(?i)\.(?:jpe?g|png|webp)$"))
            self._by_name("point", "heading")
        else:
            varied = self._varied() or self._free()
            self._require("class", names.best_named("class", varied) or varied)
            self._weight(kind)
        return self.guess

    def _trip_end(self, end: str, other: str) -> None:
        def own(columns: list[str]) -> list[str]:
            unclaimed = [name for name in columns if not names.means(other, name)]
            if named := names.named(end, unclaimed):
                return named
            if len(unclaimed) == 2 and end == "origin":
                note = "Of two places in a row, the first is taken for the origin."
                self.guess.notes["start_time"] = note
                return unclaimed[:1]
            return unclaimed

        self._place(f"{end}_", own)

    def _place(self, prefix: str, own: Callable[[list[str]], list[str]]) -> None:
        free = self._free()
        numbers = {name: cells.numbers(self._cells[name]) for name in free}
        lons, lats = (own([n for n in free if self._is_near(numbers[n], axis)]) for axis in (0, 1))
        # Where a city's longitudes and latitudes overlap, only names tell them apart.
        if set(lons) & set(lats):
            lons, lats = names.named("lon", lons), names.named("lat", lats)
        pairs = {name: role for name in free if (role := self._pair(name))}
        numeric = [name for name in free if np.isfinite(numbers[name]).mean() > 0.5]
        xs, ys = (own(names.named(axis, numeric)) for axis in ("lon", "lat"))
        if lons and lats:
            self._require(prefix + "lon", names.named("lon", lons) or lons)
            self._require(prefix + "lat", names.named("lat", lats) or lats)
            if names.named("lat", lons) and not names.named("lon", lons):
                note = f'By their values, "{lons[0]}" holds longitudes and "{lats[0]}" latitudes.'
                self.guess.notes[prefix + "lon"] = note
        elif chosen := own(list(pairs)):
            if self._are_one_place(chosen, pairs):
                chosen = [max(chosen, key=lambda name: len(self._cells[name]))]
            role = pairs[chosen[0]]
            self._require(prefix + role, chosen)
            if len(chosen) > 1:
                self.guess.questions[prefix + role] += f". Its order must be {role}."
        elif chosen := own(self._shapes()):
            self._require(prefix + "geometry", chosen)
        elif prefix and self._join_zones(prefix, has_coordinates=bool(xs and ys)):
            return
        elif prefix or "geometry" not in self._table.column_names:
            self._require(prefix + "lon", xs)
            self._require(prefix + "lat", ys)
            if xs and ys:
                self.guess.ask_key("crs", _CRS_QUESTION)

    def _join_zones(self, prefix: str, has_coordinates: bool) -> bool:
        columns = {name: self._cells[name] for name in names.named(prefix[:-1], self._free())}
        if has_coordinates and not self._zone_ids.proven(columns):
            return False
        return self._zone_ids.join(self.guess, prefix + "zone", columns)

    def _are_one_place(self, columns: list[str], roles: dict[str, str]) -> bool:
        """As a tweet's `geo` and `coordinates` are, in opposite orders."""
        points = []
        for name in columns:
            pair = places.pairs(pa.array(self._cells[name], pa.string()))
            axes = dict(zip(roles[name].split("_"), pair, strict=True))
            points.append(pd.DataFrame(axes, self._cells[name].index))
        return all((point - points[0]).abs().max().max() < 1e-5 for point in points)

    def _distance(self) -> None:
        in_km = self._matching(r"(?i)^[\d.,]+\s*km$")
        numeric = [name for name in self._free() if cells.are_numbers(self._cells[name])]
        found = list(dict.fromkeys(in_km + names.named("distance_km", numeric)))
        self.guess.take("distance_km", names.named("distance", found) or found)

    def _text(self) -> None:
        letters = {
            name: self._cells[name].str.replace(r"https?://\S+", "", regex=True).str.count(_LETTER)
            for name in self._free()
            if not names.means("not_the_post", name)
        }
        lengths = {name: count.mean() for name, count in letters.items() if count.mean() >= 2}
        if found := names.best_named("text", lengths):
            found.sort(key=lambda name: len(self._cells[name]))
            if len(found) == 2 and (whole := self._whole_then_cut(*found)):
                self.guess.columns["text"] = whole
                self.guess.notes["text"] = "Each row takes the first of these that has a value."
                return
        prose = [name for name, n in lengths.items() if n >= max(5, max(lengths.values()) / 2)]
        self._require("text", found or prose)

    def _whole_then_cut(self, *columns: str) -> list[str]:
        """The two columns, if one holds in full what the other cuts short or leaves out."""
        both = pd.DataFrame({name: self._cells[name] for name in columns}).dropna()
        if not len(both):
            return list(columns)
        whole, cut = sorted(columns, key=lambda name: -both[name].str.len().sum())
        begins_alike = [a.startswith(b[: len(b) // 2]) for a, b in both[[whole, cut]].to_numpy()]
        return [whole, cut] if np.mean(begins_alike) > cells.MOSTLY else []

    def _weight(self, kind: str) -> None:
        numeric = [name for name in self._varied() if cells.are_numbers(self._cells[name])]
        counts = [name for name in names.named("count", numeric) if name.lower()[-2:] != "id"]
        if found := names.best_named(f"{kind}_weight", numeric):
            self.guess.take("weight", found)
        elif kind == "checkins" and counts:
            self.guess.ask_column("weight", counts, True, "Without a weight, each row counts once.")

    def _require(self, role: str, candidates: list[str]) -> None:
        self.guess.take(role, candidates, otherwise=list(self._cells))

    def _by_name(self, *roles: str) -> None:
        for role in roles:
            self.guess.take(role, names.named(role, self._varied())[:1])

    def _free(self) -> list[str]:
        taken = [name for own in self.guess.columns.values() for name in own]
        return [name for name in self._cells if name not in taken + self._times]

    def _varied(self) -> list[str]:
        return [name for name in self._free() if self._cells[name].nunique() > 1]

    def _matching(self, pattern: str) -> list[str]:
        return [name for name in self._free() if cells.match(self._cells[name], pattern)]

    def _shapes(self) -> list[str]:
        return self._matching(r"(?i)^(?:multi)?(?:point|polygon) ?z? ?\(")

    def _is_near(self, numbers: np.ndarray, axis: int) -> bool:
        given = numbers[np.isfinite(numbers) & (numbers != 0)]
        low, high = self._bounds[axis], self._bounds[axis + 2]
        # Longitudes go round, and a city may lie across 180°.
        is_near = (
            (given - low) % 360 <= high - low if axis == 0 else (given >= low) & (given <= high)
        )
        near = given[is_near & (np.abs(given) <= 360)]
        # Crawls mix cities, so a tenth will do. Fares of 40.50 have too few decimals.
        return len(near) > len(given) / 10 and bool(
            np.mean(np.abs(near * 100 - (near * 100).round()) > 1e-3) > 0.5
        )

    def _pair(self, name: str) -> str | None:
        first, second = places.pairs(pa.array(self._cells[name], pa.string()))
        if np.isfinite(first).mean() > cells.MOSTLY:
            for role, lon, lat in (("lon_lat", first, second), ("lat_lon", second, first)):
                if self._is_near(lon, 0) and self._is_near(lat, 1):
                    return role
        return None
