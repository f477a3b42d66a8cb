"""Matching the classes of land use and check-ins to functions. The words are model-labelled.

A class is matched only if its whole name speaks of one function. The others are left for the user.
"""

import re
import unicodedata

# Phrases by function. One that starts with * holds after any word, as in "Thai restaurant".
CLASS_WORDS = {
    "land_use": {
        "residential": "*residential, *housing, *apartment, residence, dwelling, "
        "居住, *住宅, 宅基地",
        "commercial": "*commercial, *retail, office, business, commerce, business park, "
        "office park, retail park, shopping, 商业, 商务, 商服, 办公",
        "public": "public facility, public facilities, public service, institution, "
        "institutional, *school, education, educational, university, hospital, government, civic, "
        "公共管理, 公共服务, 教育, 科研, 医疗, 卫生, 行政, 行政办公",
        "outdoor": "park, outdoor, outdoor recreation, open space, green space, forest, grass, "
        "garden, meadow, recreation ground, 绿地, 公园, 广场",
        "recreational": "recreational, leisure, entertainment, amusement park, theme park, 娱乐",
        "transport": "*transport, *transportation, railway, *airport, *parking, car park, "
        "parking lot, park and ride, 交通, 道路, 运输, 停车场",
        "industrial": "*industrial, industry, industrial park, industrial estate, *manufacturing, "
        "*factory, *warehouse, 工业, 工业园, 仓储, 物流",
    },
    "checkins": {
        "work": "office, professional, coworking space, 公司, 企业, 办公, 写字楼",
        "study": "*college, *university, *school, education, library, *学校, 教育, *院校, *大学, "
        "*中学, *小学, 图书馆",
        "shopping": "shop, shopping, *store, *mall, *supermarket, *bookstore, gift shop, "
        "购物, 商场, *超市, 便利店",
        "eating": "food, *restaurant, dining, *cafe, *café, *diner, *bakery, food court, food "
        "truck, fast food, coffee shop, sandwich shop, "
        "*餐厅, *餐馆, 餐饮, 美食, 快餐, 咖啡厅, 咖啡馆",
        "recreation": "entertainment, art, nightlife, bar, pub, sports bar, *nightclub, *cinema, "
        "movie theater, 娱乐, 休闲, 酒吧, *电影院",
        "sightseeing": "tourism, tourist attraction, *museum, monument, "
        "*景点, 旅游, 风景名胜, *博物馆",
        "exercise": "outdoor, outdoors and recreation, *gym, fitness, sport, "
        "体育, 运动, 健身, 健身房",
        "rest": "residence, residential, home, apartment, 住宅",
        "traffic": "transport, transportation, travel and transport, *airport, bus stop, bus "
        "station, train station, railway station, subway, subway station, metro station, 交通, "
        "公交, 公交站, 车站, 地铁站, 火车站, *机场",
        "health": "medical, *hospital, *clinic, doctor's office, dentist's office, "
        "医疗, *医院, *诊所",
    },
}
# Words that change no function.
_NEUTRAL = (
    "and, or, other, general, public, private, area, zone, district, land, use, building, "
    "facility, facilities, place, spot, service, center, centre, low, medium, high, density, "
    "light, heavy, urban, "
    "用地, 区, 与, 和, 及, 设施, 服务, 场所, 中心, 一类, 二类, 三类, 城镇, 农村"
)
# Words after which a name no longer says what a place is used for.
_DOUBTFUL = (
    "non, not, no, except, excluding, without, other than, mixed, mix, former, vacant, abandoned, "
    "disused, derelict, closed, proposed, planned, future, animal, pet, veterinary, "
    "非, 无, 除, 混合, 废弃, 规划, 宠物"
)

Words = tuple[str, ...]


def match_classes(kind: str, classes: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """The classes of each function, and those left over."""
    meanings = {_words(phrase): "" for phrase in _NEUTRAL.split(", ")}
    meanings |= {_words(phrase): "doubt" for phrase in _DOUBTFUL.split(", ")}
    heads = set()
    for function, phrases in CLASS_WORDS[kind].items():
        meanings |= {_words(phrase): function for phrase in phrases.split(", ")}
        heads |= {_words(phrase) for phrase in phrases.split(", ") if phrase.startswith("*")}
    found = {name: _function(_words(name), meanings, heads) for name in classes}
    matched = {f: [name for name in classes if found[name] == f] for f in CLASS_WORDS[kind]}
    left = [name for name in classes if found[name] not in matched]
    return {function: own for function, own in matched.items() if own}, left


def _function(words: Words, meanings: dict[Words, str], heads: set[Words]) -> str | None:
    functions, is_understood = set(), True
    while words:
        # The longest phrase wins, so that a car park is no park.
        starts = (words[:length] for length in range(len(words), 0, -1))
        phrase = next((start for start in starts if start in meanings), None)
        if phrase and meanings[phrase]:
            functions.add(meanings[phrase])
        is_understood = phrase in heads or (is_understood and phrase is not None)
        words = words[len(phrase) if phrase else 1 :]
    return functions.pop() if is_understood and len(functions) == 1 else None


def _words(name: str) -> Words:
    """Singular words without numbers. Each Chinese character is one."""
    name = unicodedata.normalize("NFKC", name).casefold().replace("&", " and ")
    words = re.findall(r"[一-鿿]|[^\W\d_一-鿿]+", re.sub(r"['\u2019]", "", name))
    return tuple(word.removesuffix("s") for word in words)
