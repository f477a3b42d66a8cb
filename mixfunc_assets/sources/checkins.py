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

    @classmethod
    def hint(cls, file: "Guesser") -> None:
        super().hint(file)
        counts = names.named(_COUNT, file.numeric(file.varied()))
        counts = [name for name in counts if name.lower()[-2:] != "id"]
        if counts and "weight" not in file.guess.columns:
            file.guess.ask_column("weight", counts, True, "Without a weight, each row counts once.")
