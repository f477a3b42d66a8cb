"""Street images: an index of files with their places, or a folder of geotagged photos."""

from typing import TYPE_CHECKING

from mixfunc_assets.settings.roles import Code, Quantity, Text
from mixfunc_assets.sources.kind import Undated

if TYPE_CHECKING:
    from mixfunc_assets.guessing.guesser import Guesser


class StreetImages(Undated, frozen=True):
    kind = "street_images"
    roles = {
        "path": Text(required=True),
        "point": Code(names=(r"^(point|pano)(id)?$|^pid$|点位|采样点",)),
        "heading": Quantity(
            measure="degrees", names=(r"heading|bearing|azimuth|direction|朝向|方向|角度",)
        ),
    }
    gives = ("street_images_rows",)

    @property
    def is_photo_folder(self) -> bool:
        return not self.columns

    @property
    def needs_columns(self) -> bool:
        return False

    def check_beside(self, kinds: list[str]) -> None:
        if "posts" not in kinds:
            raise ValueError("[[street_images]] are learned from verbs. Add [[posts]].")

    @classmethod
    def hint(cls, file: "Guesser") -> None:
        file.place()
        file.require("path", file.matching(r"(?i)\.(?:jpe?g|png|webp)$"))
        for role in ("point", "heading"):
            file.by_name(role, cls.roles[role].names)
