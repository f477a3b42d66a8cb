"""A map: OpenStreetMap, Overture's places, or any table or layer with a tag or a class."""

from typing import Self

import pydantic

from mixfunc_assets.settings.roles import Code, Quantity, Text
from mixfunc_assets.sources.kind import Classed
from mixfunc_assets.sources.maps.tags import known_function


class MapFeatures(Classed, frozen=True):
    kind = "map_features"
    is_activity = True
    roles = {
        "tag": Text(),
        "class": Code(),
        "name": Text(),
        "weight": Quantity(measure="weight"),
    }
    has_shapes = True
    holds_words = True
    gives = ("zone_map_space",)

    @pydantic.model_validator(mode="after")
    def _says_what_features_are(self) -> Self:
        if self.columns and ("tag" in self.columns) == ("class" in self.columns):
            raise ValueError('columns needs either "tag" or "class".')
        if bool(self.classes) != ("class" in self.columns):
            raise ValueError('"class" in columns and [map_features.classes] go together.')
        for function in self.classes:
            known_function(function)
        return self
