"""Which column plays which role, from its name and from its values. The names are model-written."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.ingest import places, values
from mixfunc_assets.ingest.formats.columns import plain
from mixfunc_assets.ingest.times import TimeReader
from mixfunc_assets.settings.base import UNKNOWN
from mixfunc_assets.settings.sources import Zones

# Searched in a name as `plain` gives it. Earlier patterns of a role win.
_NAMES = {
    "origin": [
        r"pickup|^pu|start|origin|^from|begin|depart|^[os](time|lon|lng|lat)|上车|起点|起始|出发|开始"
    ],
    "destination": [
        r"dropoff|^do(?!w)|end(?!or)|stop|dest|^to(?!t|l)|arriv|^[de](time|lon|lng|lat)|下车|终点|到达|结束|目的"
    ],
    "time": [r"created|发布|datetime", r"time|date|时间|日期|at$"],
    "lon": [r"lon|lng|经度|x$"],
    "lat": [r"lat|纬度|y$"],
    "zone": [r"locationid|zone|taz|region|小区|区域", r"area|tract|id$|区"],
    "distance_km": [r"km$|kilomet|公里|千米"],
    "text": [
        r"^(full|tweet|weibo)?text$|正文|文本|内容",
        r"text|content|tweet$|message|body|caption|微博$",
    ],
    "user": [
        r"^(user|author|u)(\.)?id(str)?$|用户id",
        r"^user(name)?$|^author$|screenname$|用户|昵称",
    ],
    "vehicle": [r"vehicle|taxi|cab|carid|plate|medallion|车牌|车辆|车号"],
    "occupied": [r"occup|passenger|hired|载客|空车", r"status|state|flag|状态"],
    "path": [r"file|path|image|img|photo|文件|图片|路径"],
    "point": [r"^(point|pano)(id)?$|^pid$|点位|采样点"],
    "heading": [r"heading|bearing|azimuth|direction|朝向|方向|角度"],
    "class": [r"landuse|用地|地类", r"class|category|type|^use$|类别|类型|分类"],
    "weight": [r"bldgarea|floorarea|checkins|^weight$|^count$|建筑面积|签到"],
    "id": [
        r"^(location|zone|taz|region)(id|code)$|^id$|^taz$|编号|代码",
        r"^(?!object|f).+id$|code$",
    ],
    "name": [r"^name$|^zone$|名称", r"name"],
}
_MOSTLY = 0.8


@dataclass
class Guess:
    """Columns by role. `doubts` are for the user to settle, and `notes` only to know."""

    columns: dict[str, str] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    needs: set[str] = field(default_factory=set)


def sample_times(column: pa.ChunkedArray, timezone: str) -> pd.Series | None:
    """None if day and month cannot be told apart."""
    try:
        return (
            TimeReader(Zones(files="sample"), timezone, lambda: iter([column]))
            .read(column)
            .to_pandas()
        )
    except MixfuncError:
        return None


class Guesser:
    """For one file's sample. `bounds` are the city's west, south, east and north."""

    def __init__(
        self, table: pa.Table, bounds: np.ndarray, zone_ids: list[str], timezone: str
    ) -> None:
        self._table, self._zone_ids, self._timezone = table, zone_ids, timezone
        self._bounds = bounds + np.array([-0.5, -0.5, 0.5, 0.5])
        self._names = [
            name for name in table.column_names if not pa.types.is_null(table[name].type)
        ]
        self.guess = Guess()
        self._read_times: dict[str, pd.Series] = {}

    def for_kind(self, kind: str) -> Guess:
        if kind == "zones":
            self._by_name("id", "name")
            self._take("geometry", self._shapes(), required=False)
        elif kind == "trips":
            self._trips()
        else:
            if kind in ("posts", "gps_traces"):
                times = self._times()
                self._take("time", self._named("time", times)[:1] or times)
            self._place("", lambda names: names)
        if kind == "posts":
            self._take("text", self._named("text")[:1] or self._prose())
            self._by_name("user")
        elif kind == "gps_traces":
            flags = [name for name in self._free() if self._is_flag(name)]
            self._take("occupied", self._named("occupied", flags)[:1] or flags)
            self._take("vehicle", self._named("vehicle")[:1] or self._free())
        elif kind == "street_images":
            self._take(
                "path", [n for n in self._free() if self._matches(n, r"(?i)\.(jpe?g|png|webp)$")]
            )
            self._by_name("point", "heading")
        elif kind in ("land_use", "checkins"):
            self._take("class", self._named("class")[:1] or self._free())
            self._by_name("weight")
        return self.guess

    def _trips(self) -> None:
        times = self._times()
        starts, ends = self._named("origin", times), self._named("destination", times)
        if not (starts or ends) and len(times) == 2:
            # Without names, the earlier of two times is the start.
            later = (self._read_times[times[1]] >= self._read_times[times[0]]).mean() > 0.5
            starts, ends = ([name] for name in (times if later else times[::-1]))
        self._take("start_time", starts or [name for name in times if name not in ends])
        self._take("end_time", ends, required=False)
        for end, other in (("origin", "destination"), ("destination", "origin")):

            def own(names: list[str], end: str = end, other: str = other) -> list[str]:
                unclaimed = [name for name in names if name not in self._named(other, names)]
                if named := self._named(end, unclaimed):
                    return named
                if len(unclaimed) == 2 and end == "origin":
                    self._note("Of two places in a row, the first is taken for the origin.")
                    return unclaimed[:1]
                return unclaimed

            zones = [
                name for name in self._named(end, self._named("zone")) if self._holds_zone_ids(name)
            ]
            self._place(f"{end}_", own, zones)
        self._by_name("distance_km")

    def _place(
        self, prefix: str, own: Callable[[list[str]], list[str]], zones: Sequence[str] = ()
    ) -> None:
        free = self._free()
        numbers = {name: self._numbers(name) for name in free}
        lons, lats = (own([n for n in free if self._is_near(numbers[n], axis)]) for axis in (0, 1))
        # Where a city's longitudes and latitudes overlap, only names tell them apart.
        if set(lons) & set(lats):
            lons, lats = self._named("lon", lons), self._named("lat", lats)
        pairs = {name: role for name in free if (role := self._pair(name))}
        if lons and lats:
            self._take(prefix + "lon", self._named("lon", lons) or lons)
            self._take(prefix + "lat", self._named("lat", lats) or lats)
            if self._named("lat", lons) and not self._named("lon", lons):
                self._note(
                    f'By their values, "{lons[0]}" holds longitudes and "{lats[0]}" latitudes.'
                )
        elif chosen := own(list(pairs)):
            self._take(prefix + pairs[chosen[0]], chosen)
        elif chosen := own(self._shapes()):
            self._take(prefix + "geometry", chosen)
        elif zones:
            self._take(prefix + "zone", list(zones)[:1])
        elif prefix or "geometry" not in self._table.column_names:
            numeric = [name for name in free if np.isfinite(numbers[name]).mean() > 0.5]
            for axis in ("lon", "lat"):
                self._take(prefix + axis, own(self._named(axis, numeric)))
            if self.guess.columns[prefix + "lon"] != UNKNOWN:
                self.guess.needs.add("crs")

    def _take(self, role: str, candidates: list[str], required: bool = True) -> None:
        if len(candidates) == 1:
            self.guess.columns[role] = candidates[0]
        elif required or candidates:
            self.guess.columns[role] = UNKNOWN
            self.guess.doubts.append(f"Choose {role} from: {', '.join(candidates or self._names)}")

    def _by_name(self, *roles: str) -> None:
        for role in roles:
            filled = [name for name in self._free() if self._text(name).nunique() > 1]
            self._take(role, self._named(role, filled)[:1], required=False)

    def _note(self, note: str) -> None:
        self.guess.notes += [note] * (note not in self.guess.notes)

    def _free(self) -> list[str]:
        return [
            name
            for name in self._names
            if name not in self.guess.columns.values() and len(self._text(name))
        ]

    def _named(self, role: str, among: list[str] | None = None) -> list[str]:
        names = self._free() if among is None else among
        return list(
            dict.fromkeys(
                n for pattern in _NAMES[role] for n in names if re.search(pattern, plain(n))
            )
        )

    def _text(self, name: str) -> pd.Series:
        """The column's filled cells as text; none if it holds bytes or structures."""
        try:
            return pd.Series(values.codes(self._table[name]).drop_null().to_pandas())
        except pa.ArrowException:
            return pd.Series([], dtype="str")

    def _matches(self, name: str, pattern: str) -> bool:
        return bool(
            self._text(name).map(lambda cell: bool(re.search(pattern, cell))).mean() > _MOSTLY
        )

    def _numbers(self, name: str) -> np.ndarray:
        return values.numbers(pa.array(self._text(name), pa.string()))

    def _is_near(self, numbers: np.ndarray, axis: int) -> bool:
        given = numbers[np.isfinite(numbers) & (numbers != 0)]
        near = given[(given >= self._bounds[axis]) & (given <= self._bounds[axis + 2])]
        # Crawls mix cities, so a tenth will do. Fares of 40.50 have too few decimals.
        return len(near) > len(given) / 10 and bool(
            np.mean(np.abs(near * 100 - (near * 100).round()) > 1e-3) > 0.5
        )

    def _pair(self, name: str) -> str | None:
        first, second = places.pairs(pa.array(self._text(name), pa.string()))
        if np.isfinite(first).mean() > _MOSTLY:
            for role, lon, lat in (("lon_lat", first, second), ("lat_lon", second, first)):
                if self._is_near(lon, 0) and self._is_near(lat, 1):
                    return role
        return None

    def _shapes(self) -> list[str]:
        return [
            name
            for name in self._free()
            if self._matches(name, r"(?i)^(multi)?(point|polygon) ?z? ?\(")
        ]

    def _times(self) -> list[str]:
        for name in self._free():
            if (times := sample_times(self._table[name], self._timezone)) is None:
                self.guess.needs.add("time_format")
                times = pd.to_datetime(self._text(name), format="mixed", errors="coerce")
            has_clock = (times.dropna() != times.dropna().dt.normalize()).any()
            # Ids pass for Unix times, but spread over decades.
            is_number = np.isfinite(self._numbers(name)).mean() > _MOSTLY
            is_id = (
                is_number
                and not self._named("time", [name])
                and (
                    not name.isdigit()
                    or times.quantile(0.9) - times.quantile(0.1) > pd.Timedelta(days=1500)
                )
            )
            if times.notna().mean() > _MOSTLY and has_clock and not is_id:
                self._read_times[name] = times
        return list(self._read_times)

    def _prose(self) -> list[str]:
        lengths = {n: self._text(n).str.count("[A-Za-z一-鿿]").mean() for n in self._free()}
        return [
            name for name, length in lengths.items() if length >= max(5, max(lengths.values()) / 2)
        ]

    def _is_flag(self, name: str) -> bool:
        flags = values.flags(pa.array(self._text(name), pa.string()))
        return bool(flags.null_count == 0 and len(flags.unique()) == 2)

    def _holds_zone_ids(self, name: str) -> bool:
        return bool(self._text(name).isin(self._zone_ids).mean() > 0.3)
