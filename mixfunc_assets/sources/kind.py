"""What a kind of source can say about itself, beyond what settings and readers need."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

import pydantic

from mixfunc_assets.guessing import names
from mixfunc_assets.guessing.verdict import Finding, Verdict
from mixfunc_assets.settings import Source
from mixfunc_assets.settings.roles import Code, Quantity

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from mixfunc_assets.guessing.guesser import Guesser
    from mixfunc_assets.guessing.sampling import Sample
    from mixfunc_assets.reading.geography import Geography


class Kind(Source, frozen=True):
    # The first tables that are empty without it.
    gives: ClassVar[tuple[str, ...]] = ()
    # For `init`, besides the option that has its name.
    other_options: ClassVar[tuple[str, ...]] = ()
    # Rows beyond a sample may well go beyond ASCII, so `init` writes the file's encoding down.
    holds_words: ClassVar[bool] = False
    # Whether `check` refuses times that are dates alone.
    needs_time_of_day: ClassVar[bool] = True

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

    def diagnose(self, sample: "Sample") -> Iterator[Finding]:
        """For `check`: what is wrong with one file, besides its times and places."""
        yield from ()

    def review(
        self, rows: "pd.DataFrame", samples: "list[Sample]", folder: Path, verdict: Verdict
    ) -> None:
        """For `check`: add to the verdict on all sampled rows. `folder` holds the settings."""


class Monthly(Kind, frozen=True):
    """A kind whose rows are located and partitioned by month, as `located_<kind>`."""

    @staticmethod
    def locate(rows: "pa.Table", geography: "Geography") -> "pa.Table":
        return geography.locate_points(rows)


class Undated(Kind, frozen=True):
    """A kind whose rows are judged all at once, as `<kind>_rows`."""


class Classed(Undated, frozen=True):
    """A kind whose rows may have classes that the settings map to functions."""

    # For `init`: the phrases that name each function's classes. One that starts with * holds
    # after any word, as in "Thai restaurant".
    class_words: ClassVar[dict[str, str]]

    classes: dict[str, list[str | int | float]] = {}

    @pydantic.model_validator(mode="after")
    def _each_class_has_one_function(self) -> Self:
        seen: dict[str, str] = {}
        for function, values in self.classes.items():
            for value in map(str, values):
                if seen.setdefault(value, function) != function:
                    raise ValueError(f'class "{value}" is under {seen[value]} and {function}.')
        return self

    def functions_of(self, classes: "pd.Series") -> "pd.Series":
        import pandas as pd

        from mixfunc_assets.reading.values import comparable_codes

        functions = {
            code: function
            for function, listed in self.classes.items()
            for code in comparable_codes([str(value) for value in listed])
        }
        return pd.Series(comparable_codes(classes), classes.index).map(functions)

    def review(
        self, rows: "pd.DataFrame", samples: "list[Sample]", folder: Path, verdict: Verdict
    ) -> None:
        rows["function"] = self.functions_of(rows["class"])
        if len(unmapped := rows.loc[rows["function"].isna(), "class"].value_counts()):
            verdict.facts.append(f"classes without a function: {', '.join(unmapped.index[:8])}")


class Layer(Classed, frozen=True):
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
    holds_words = True

    classes: dict[str, list[str | int | float]] = pydantic.Field(min_length=1)

    @classmethod
    def hint(cls, file: "Guesser") -> None:
        file.place()
        varied = file.varied() or file.free()
        file.require("class", names.best_named(cls.roles["class"].names, varied) or varied)
        numeric = file.numeric(file.varied())
        file.guess.take("weight", names.best_named(cls.roles["weight"].names, numeric))
