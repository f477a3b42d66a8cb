"""What the names of columns say. The patterns are model-labelled."""

import re
from collections.abc import Iterable

from mixfunc_assets.reading.column_names import plain

# Patterns, or the name of some that several kinds of source share.
Meaning = str | tuple[str, ...]

# Searched in a name as `plain` gives it. Earlier patterns of a meaning win.
_PATTERNS = {
    "origin": [
        r"pickup|^pu(?!b|r)|start|origin|^from|begin|depart|unlock|^[os](time|lon|lng|lat)"
        r"|上车|借车|起点|起始|出发|开始"
    ],
    "destination": [
        r"dropoff|^do(?!w|c)|end(?!or|er)|stop|dest|^to(?!t|l)|arriv|return|finish"
        r"|^[de](time|lon|lng|lat)|下车|还车|终点|到达|结束|目的"
    ],
    "time": [r"created|发布|datetime", r"time|date|taken|时间|日期|at$"],
    # When a record was handled, or a thing was planned, rather than when it happened.
    "bookkeeping": [
        r"upload|(?<!pick)update|modif|edited|crawl|scrap|collect|fetch|retriev|receiv|insert"
        r"|import|ingest|export|server|regist|joined|signup|since|request|book|schedul|planned"
        r"|payment|paid|上传|更新|爬取|抓取|采集|接收|入库|注册|下单|预约|支付"
    ],
    # Of a post's author, its place or another post.
    "not_the_post": [
        r"^(user|author|owner|account|profile|place|venue)|retweet|quote|reply|entities|^用户|转发|原微博"
    ],
    "hour": [r"hour|^hr$|^hh$|小时"],
    "station": [r"station|stop|dock|terminal|站"],
    "lon": [r"lon|lng|经度|x$"],
    "lat": [r"lat|纬度|y$"],
    "zone_id": [r"^((location|zone|taz|region)(id|code)|id|taz|(小区|区域)?(编号|代码))$"],
    "code": [r"(id|code|no|num|numbe|number)\d*$|编号|代码"],
    "row_number": [r"^(objectid|ogcfid|[fgo]id|cartodbid|index|row(id|num|number)?|unnamed:0)\d*$"],
    "measure": [r"^shape|^st(area|length)|area$|leng|perim|^pop|total|count$|面积|人口"],
    "name": [r"^name$|^zone$|名称", r"name"],
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|小区|区域|街道|站")
_SAYS_NOTHING = frozenset({"id", "code", "no", "num", "number", "name", "the", "of", "trip"})


def named(meaning: Meaning, names: Iterable[str]) -> list[str]:
    """The names that have the meaning, the likeliest first."""
    names = list(names)
    found = (n for pattern in _patterns(meaning) for n in names if re.search(pattern, plain(n)))
    return list(dict.fromkeys(found))


def best_named(meaning: Meaning, names: Iterable[str]) -> list[str]:
    """Only the likeliest, which may be several."""
    names = list(names)
    tiers = ([n for n in names if re.search(p, plain(n))] for p in _patterns(meaning))
    return next(filter(None, tiers), [])


def means(meaning: Meaning, name: str) -> bool:
    return bool(named(meaning, [name]))


def name_the_same_thing(trips_column: str, zones_column: str) -> bool:
    """As `PULocationID` and `LocationID` do, or `Pickup Community Area` and `area_numbe`."""
    ours, theirs = (
        {word.lower() for word in _WORD.findall(name)} - _SAYS_NOTHING
        for name in (trips_column, zones_column)
    )
    stem = re.sub(r"(id|code)$", "", plain(zones_column))
    return bool(ours & theirs) or (len(stem) > 3 and bool(theirs) and stem in plain(trips_column))


def _patterns(meaning: Meaning) -> Iterable[str]:
    return _PATTERNS[meaning] if isinstance(meaning, str) else meaning
