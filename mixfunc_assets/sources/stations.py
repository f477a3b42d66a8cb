"""The places of the stations that trips and counts name by their ids."""

from mixfunc_assets.settings.roles import Code, Text
from mixfunc_assets.sources.kind import Undated


class Stations(Undated, frozen=True):
    kind = "stations"
    is_single = True
    roles = {
        "id": Code(
            required=True,
            names=(
                r"^(station|stop|dock|terminal)(id|code|no|num|number)$|^站点?(编号|代码|id)$",
                r"^(id|code|number|编号)$",
                r"(id|code)$",
                r"^(station|stop)(name)?$",
            ),
        ),
        "name": Text(names=(r"^(station|stop)?name$|^station$|站名|名称", r"name")),
    }
