"""What the names of columns say. The patterns are model-labelled."""

import re
from collections.abc import Iterable

from mixfunc_assets.reading.formats.columns import plain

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
    "lon": [r"lon|lng|经度|x$"],
    "lat": [r"lat|纬度|y$"],
    "distance_km": [r"(?<!per)(?<!/)km\W?$|kilomet(er|re)s?\W?$|(?<!每)(公里|千米)数?\W?$"],
    "distance": [r"dist|length|里程|距离"],
    "speed": [r"speed|velocity|速度|车速"],
    "text": [
        r"(^|\.)(full|tweet|weibo|post|raw)?text$|正文|文本|内容",
        r"(?<!con)text|content$|tweet$|message$|body$|caption$|微博$",
        r"title$|description$|comment$|review$|标题",
    ],
    "user": [
        r"^(from)?(user|author|owner|account|u)\.?(ns)?id(str)?$|^(用户|作者|博主)(id|编号)$",
        r"^(from)?(user|author|owner)\.?((user|screen|nick)?name)?$|^(screen|nick)name$"
        r"|^(用户|作者|博主|发布者)(名|名称|昵称)?$|^昵称$",
    ],
    "vehicle": [
        r"^(vehicle|veh|taxi|cab|car)(id|no|num|number|code)?$|plate|medallion|车牌号?$|车辆(id|编号)?$|车号",
        r"(vehicle|taxi|cab).*id$",
    ],
    "hired": [r"occup|passenger|hired|busy|loaded|engaged|载客|重车|有客"],
    "vacant": [r"empty|vacan|free|avail|idle|forhire|cruis|空车|空载|空驶|无客"],
    "negated": [r"^(is)?(un|not?)|未|非|不"],
    "status": [r"status|state|flag|状态"],
    "point": [r"^(point|pano)(id)?$|^pid$|点位|采样点"],
    "heading": [r"heading|bearing|azimuth|direction|朝向|方向|角度"],
    "class": [r"landuse|用地|地类", r"class|category|type|^use$|类别|类型|分类"],
    "land_use_weight": [r"^weight$|bldgarea|floorarea|^gfa$|建筑面积"],
    "checkins_weight": [
        r"^weight$|^(n|num|numberof|total)?(checkin|visit)s?(num|number|count|cnt|total)?$"
        r"|^签到(总?数|次数|数量|量)?$",
        r"^count$",
    ],
    "count": [r"checkin|visit|count$|cnt$|num$|users|popular|签到|人数|次数"],
    "zone_id": [r"^((location|zone|taz|region)(id|code)|id|taz|(小区|区域)?(编号|代码))$"],
    "code": [r"(id|code|no|num|numbe|number)\d*$|编号|代码"],
    "row_number": [r"^(objectid|ogcfid|[fgo]id|cartodbid|index|row(id|num|number)?|unnamed:0)\d*$"],
    "measure": [r"^shape|^st(area|length)|area$|leng|perim|^pop|total|count$|面积|人口"],
    "name": [r"^name$|^zone$|名称", r"name"],
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|小区|区域|街道|站")
_SAYS_NOTHING = frozenset({"id", "code", "no", "num", "number", "name", "the", "of", "trip"})


def named(meaning: str, names: Iterable[str]) -> list[str]:
    """The names that have the meaning, the likeliest first."""
    names = list(names)
    found = (n for pattern in _PATTERNS[meaning] for n in names if re.search(pattern, plain(n)))
    return list(dict.fromkeys(found))


def best_named(meaning: str, names: Iterable[str]) -> list[str]:
    """Only the likeliest, which may be several."""
    names = list(names)
    tiers = ([n for n in names if re.search(p, plain(n))] for p in _PATTERNS[meaning])
    return next(filter(None, tiers), [])


def means(meaning: str, name: str) -> bool:
    return bool(named(meaning, [name]))


def name_the_same_thing(trips_column: str, zones_column: str) -> bool:
    """As `PULocationID` and `LocationID` do, or `Pickup Community Area` and `area_numbe`."""
    ours, theirs = (
        {word.lower() for word in _WORD.findall(name)} - _SAYS_NOTHING
        for name in (trips_column, zones_column)
    )
    stem = re.sub(r"(id|code)$", "", plain(zones_column))
    return bool(ours & theirs) or (len(stem) > 3 and bool(theirs) and stem in plain(trips_column))
