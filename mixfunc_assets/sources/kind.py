"""What a kind of source can say about itself, beyond what settings and readers need."""

from typing import TYPE_CHECKING, ClassVar, Self

import pydantic

from mixfunc_assets.guessing import names
from mixfunc_assets.settings import Source
from mixfunc_assets.settings.roles import Code, Quantity

if TYPE_CHECKING:
    import pyarrow as pa

    from mixfunc_assets.guessing.guesser import Guesser
    from mixfunc_assets.reading.geography import Geography


class Kind(Source, frozen=True):
    # The first tables that are empty without it.
    gives: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def hint(cls, file: "Guesser") -> None:
        """For `init`: find the time and the places by their values, and the rest by name."""
        if cls.time_role:
            file.moment(cls.time_role)
        for prefix in cls.places:
            file.place(prefix)
        for name, role in cls.roles.items():
            if name in file.guess.columns:
                continue
            if role.required:
                file.require(name, names.best_named(role.names, file.free()))
            else:
                file.by_name(name, role.names)


class Monthly(Kind, frozen=True):
    """A kind whose rows are located and partitioned by month, as `located_<kind>`."""

    @staticmethod
    def locate(rows: "pa.Table", geography: "Geography") -> "pa.Table":
        return geography.locate_points(rows)


class Undated(Kind, frozen=True):
    """A kind whose rows are judged all at once, as `<kind>_rows`."""


class Layer(Undated, frozen=True):
    """A reference layer whose classes are mapped to functions."""

    roles = {
        "class": Code(
            required=True,
            names=(
                r"landuse|用地|地类",
                r"class|category|type|^use$|类别|类型|分类",
            ),
        ),
        "weight": Quantity(measure="weight"),
    }
    has_shapes = True
    keys_after_reading = ("classes",)

    classes: dict[str, list[str | int | float]] = pydantic.Field(min_length=1)

    @pydantic.model_validator(mode="after")
    def _each_class_has_one_function(self) -> Self:
        seen: dict[str, str] = {}
        for function, values in self.classes.items():
            for value in map(str, values):
                if seen.setdefault(value, function) != function:
                    raise ValueError(f'class "{value}" is under {seen[value]} and {function}.')
        return self

    @classmethod
    def hint(cls, file: "Guesser") -> None:
        file.place()
        varied = file.varied() or file.free()
        file.require("class", names.best_named(cls.roles["class"].names, varied) or varied)
        numeric = file.numeric(file.varied())
        file.guess.take("weight", names.best_named(cls.roles["weight"].names, numeric))
