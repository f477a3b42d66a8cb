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
    # Model-labelled.
    class_words = {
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
    }

    @property
    def needs_columns(self) -> bool:
        return not all(pattern.lower().endswith((".tif", ".tiff")) for pattern in self.patterns)
