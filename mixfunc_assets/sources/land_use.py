"""Land use: parcels, buildings or a raster, each with a class."""

from mixfunc_assets.settings.roles import Quantity
from mixfunc_assets.sources.kind import Layer


class LandUse(Layer, frozen=True):
    kind = "land_use"
    roles = {
        **Layer.roles,
        "weight": Quantity(
            measure="weight", names=(r"^weight$|bldgarea|floorarea|^gfa$|建筑面积",)
        ),
    }
    gives = ("land_use_shares",)

    @property
    def needs_columns(self) -> bool:
        return not all(pattern.lower().endswith((".tif", ".tiff")) for pattern in self.patterns)
