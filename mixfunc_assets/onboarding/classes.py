"""Matching the classes of land use and check-ins to functions."""

import re

# Model-written. A class is matched to a function only if its own name says so.
CLASS_WORDS = {
    "land_use": {
        "residential": "resid|housing|apartment|居住|住宅",
        "commercial": "commerc|retail|office|business|商业|商务|办公",
        "public": "public|school|educat|hospital|govern|公共|教育|医疗|行政",
        "outdoor": r"park\b|outdoor|forest|grass|garden|meadow|绿地|公园",
        "recreational": "recreational|leisure|entertain|娱乐",
        "transport": "transport|railway|airport|parking|交通",
        "industrial": "industr|factory|warehouse|工业|仓储",
    },
    "checkins": {
        "work": "office|professional|公司|办公",
        "study": "college|universit|school|education|学校|教育",
        "shopping": "shop|store|mall|购物|商场",
        "eating": "food|restaurant|dining|餐|美食",
        "recreation": "entertainment|nightlife|娱乐",
        "sightseeing": "touris|museum|景点|旅游",
        "exercise": r"outdoor|gym|\bsport|体育|运动",
        "rest": "residence|home|住宅",
        "traffic": "transport|station|交通",
        "health": "medic|hospital|医",
    },
}


def match_classes(kind: str, classes: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """The classes of each function, and those left over."""
    matched, left = {}, classes
    for function, words in CLASS_WORDS[kind].items():
        if own := [value for value in left if re.search(words, value.lower())]:
            matched[function] = own
            left = [value for value in left if value not in own]
    return matched, left
