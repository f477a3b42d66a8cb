"""Check-ins, or venues with their number of check-ins, each with a class."""

from typing import TYPE_CHECKING

from mixfunc_assets.guessing import names
from mixfunc_assets.settings.roles import Quantity
from mixfunc_assets.sources.kind import Layer

if TYPE_CHECKING:
    from mixfunc_assets.guessing.guesser import Guesser


_COUNT = (r"checkin|visit|count$|cnt$|num$|users|popular|签到|人数|次数",)


class Checkins(Layer, frozen=True):
    kind = "checkins"
    roles = {
        **Layer.roles,
        "weight": Quantity(
            measure="weight",
            names=(
                r"^weight$|^(n|num|numberof|total)?(checkin|visit)s?(num|number|count|cnt|total)?$"
                r"|^签到(总?数|次数|数量|量)?$",
                r"^count$",
            ),
        ),
    }
    gives = ("checkin_shares",)
    # Model-labelled.
    class_words = {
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
    }

    @classmethod
    def hint(cls, file: "Guesser") -> None:
        super().hint(file)
        counts = names.named(_COUNT, file.numeric(file.varied()))
        counts = [name for name in counts if name.lower()[-2:] != "id"]
        if counts and "weight" not in file.guess.columns:
            file.guess.ask_column("weight", counts, True, "Without a weight, each row counts once.")
