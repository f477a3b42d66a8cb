"""Which column plays which role, from its name and from its values."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd
import pyarrow as pa

from mixfunc_assets.guessing import cells, names
from mixfunc_assets.guessing.guess import Guess
from mixfunc_assets.guessing.time_roles import Times
from mixfunc_assets.guessing.zone_ids import ZoneIds
from mixfunc_assets.reading import places, values

_CRS_QUESTION = (
    'The coordinates are not degrees near the zones. Give their system, such as "EPSG:2263".'
)


class Guesser:
    """For one file's sample. `bounds` are the city's west, south, east and north."""

    def __init__(
        self,
        table: pa.Table,
        bounds: np.ndarray,
        zone_ids: ZoneIds,
        timezone: str | None,
        station_ids: Collection[str] = (),
    ) -> None:
        self.table, self._zone_ids, self._timezone = table, zone_ids, timezone
        self._station_ids = set(values.comparable_codes(list(station_ids)))
        self._bounds = bounds + np.array([-0.5, -0.5, 0.5, 0.5])
        texts = {name: cells.text(table[name]) for name in table.column_names}
        # The filled cells of each column that has any, as text.
        self.cells = {name: text for name, text in texts.items() if len(text)}
        self._times: list[str] = []
        self.guess = Guess()
        # Some of the file's prose, by which the city's language is told.
        self.prose: list[str] = []

    def moment(self, role: str) -> None:
        times = Times(self.table, self._timezone)
        times.choose_moment(self.guess, role)
        self._times = times.columns

    def start_and_end(self, start: str, end: str) -> None:
        times = Times(self.table, self._timezone)
        times.choose_start_and_end(self.guess, start, end)
        self._times = times.columns

    def place(
        self,
        prefix: str = "",
        own: Callable[[list[str]], list[str]] = list,
        takes_ids: bool = False,
    ) -> None:
        """`own` picks, from columns that could hold a place, those that belong to this one.

        With `takes_ids`, the id of a station or a zone may stand for it.
        """
        free = self.free()
        numbers = {name: cells.numbers(self.cells[name]) for name in free}
        lons, lats = (own([n for n in free if self._is_near(numbers[n], axis)]) for axis in (0, 1))
        # Where a city's longitudes and latitudes overlap, only names tell them apart.
        if set(lons) & set(lats):
            lons, lats = names.named("lon", lons), names.named("lat", lats)
        pairs = {name: role for name in free if (role := self._pair(name))}
        numeric = [name for name in free if np.isfinite(numbers[name]).mean() > 0.5]
        xs, ys = (own(names.named(axis, numeric)) for axis in ("lon", "lat"))
        if lons and lats:
            self.require(prefix + "lon", names.named("lon", lons) or lons)
            self.require(prefix + "lat", names.named("lat", lats) or lats)
            if names.named("lat", lons) and not names.named("lon", lons):
                note = f'By their values, "{lons[0]}" holds longitudes and "{lats[0]}" latitudes.'
                self.guess.notes[prefix + "lon"] = note
        elif chosen := own(list(pairs)):
            if self._are_one_place(chosen, pairs):
                chosen = [max(chosen, key=lambda name: len(self.cells[name]))]
            role = pairs[chosen[0]]
            self.require(prefix + role, chosen)
            if len(chosen) > 1:
                self.guess.questions[prefix + role] += f". Its order must be {role}."
        elif chosen := own(self.shapes()):
            self.require(prefix + "geometry", chosen)
        elif takes_ids and (
            self._join_stations(prefix) or self._join_zones(prefix, has_coordinates=bool(xs and ys))
        ):
            return
        elif prefix or "geometry" not in self.table.column_names:
            self.require(prefix + "lon", xs)
            self.require(prefix + "lat", ys)
            if xs and ys:
                self.guess.ask_key("crs", _CRS_QUESTION)

    def _ids_of(self, prefix: str) -> dict[str, pd.Series]:
        own = names.named(prefix[:-1], self.free()) if prefix else self.free()
        return {name: self.cells[name] for name in own}

    def _join_stations(self, prefix: str) -> bool:
        found = [
            name
            for name, ids in self._ids_of(prefix).items()
            if pd.Series(values.comparable_codes(ids)).isin(self._station_ids).mean() > 0.5
        ]
        if found:
            self.require(prefix + "station", names.named("station", found) or found)
        return bool(found)

    def _join_zones(self, prefix: str, has_coordinates: bool) -> bool:
        columns = self._ids_of(prefix)
        if has_coordinates and not self._zone_ids.proven(columns):
            return False
        return self._zone_ids.join(self.guess, prefix + "zone", columns)

    def _are_one_place(self, columns: list[str], roles: dict[str, str]) -> bool:
        """As a tweet's `geo` and `coordinates` are, in opposite orders."""
        points = []
        for name in columns:
            pair = places.pairs(pa.array(self.cells[name], pa.string()))
            axes = dict(zip(roles[name].split("_"), pair, strict=True))
            points.append(pd.DataFrame(axes, self.cells[name].index))
        return all((point - points[0]).abs().max().max() < 1e-5 for point in points)

    def require(self, role: str, candidates: list[str]) -> None:
        self.guess.take(role, candidates, otherwise=list(self.cells))

    def by_name(self, role: str, patterns: names.Meaning) -> None:
        """An optional role, for the likeliest column that has such a name and says something."""
        self.guess.take(role, names.named(patterns, self.varied())[:1])

    def tell_language_by(self, role: str) -> None:
        if column := self.guess.column(role):
            self.prose += cells.text(self.table[column][:200]).tolist()

    def numeric(self, columns: list[str]) -> list[str]:
        return [name for name in columns if cells.are_numbers(self.cells[name])]

    def free(self) -> list[str]:
        """The columns that have no role yet, and hold no times."""
        taken = [name for own in self.guess.columns.values() for name in own]
        return [name for name in self.cells if name not in taken + self._times]

    def varied(self) -> list[str]:
        return [name for name in self.free() if self.cells[name].nunique() > 1]

    def matching(self, pattern: str) -> list[str]:
        return [name for name in self.free() if cells.match(self.cells[name], pattern)]

    def shapes(self) -> list[str]:
        return self.matching(r"(?i)^(?:multi)?(?:point|polygon) ?z? ?\(")

    def has_points(self) -> bool:
        """Whether a column without a role holds places near the city."""
        return bool(self.shapes()) or any(
            self._pair(name) or self._is_near(cells.numbers(self.cells[name]), 0)
            for name in self.free()
        )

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
        first, second = places.pairs(pa.array(self.cells[name], pa.string()))
        if np.isfinite(first).mean() > cells.MOSTLY:
            for role, lon, lat in (("lon_lat", first, second), ("lat_lon", second, first)):
                if self._is_near(lon, 0) and self._is_near(lat, 1):
                    return role
        return None
