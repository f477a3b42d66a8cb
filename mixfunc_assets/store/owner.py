"""Which city a warehouse belongs to.

A city is its settings file. Since that can be renamed, moved or rewritten, the warehouse also
remembers the city's name, files and ground. The ground is read only when something has changed.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.fingerprints import fingerprint
from mixfunc_assets.reading.files import city_files
from mixfunc_assets.settings import City
from mixfunc_assets.store.folder import Warehouse

# Of the smaller ground. Corrected zones keep more than this; a neighbouring city shares less.
_OVERLAP_OF_ONE_CITY = 0.25
# Of the larger ground, for settings with another name in another file.
_OVERLAP_OF_SAME_GROUND = 0.8


@dataclass(frozen=True)
class Owner:
    name: str
    months: list[str | None]
    files: list[str]
    # The settings file, from the warehouse. The first release did not record it.
    settings: str | None = None
    # Changes whenever the zones may have.
    zones_stamp: str | None = None
    # The convex hull of the zones, as WKT.
    ground: str | None = None

    @classmethod
    def described_by(cls, settings: dict[str, Any]) -> "Owner":
        about = settings["city"]
        sources = [s for kind in settings.values() if isinstance(kind, list) for s in kind]
        files = [source.get("files", []) for source in sources]
        patterns = {p for given in files for p in ([given] if isinstance(given, str) else given)}
        return cls(about["name"], [about["first_month"], about["last_month"]], sorted(patterns))

    def likeness(self, other: "Owner") -> tuple[bool, int, bool]:
        differing_files = len(set(self.files) ^ set(other.files))
        return self.name == other.name, -differing_files, self.months == other.months


def check(city: City, warehouse: Warehouse) -> Owner:
    """Refuse a warehouse with another city's results. Returns what it should remember."""
    noted = warehouse.facts().get("city")
    old, new = Owner(**noted) if noted else None, _as_owner(city, warehouse)
    is_known_ground = old and new.zones_stamp in (old.zones_stamp, None)
    new = replace(new, ground=old.ground if old and is_known_ground else _ground(city))
    if new == old or not (warehouse.published.exists() or any(warehouse.history.glob("*.parquet"))):
        return new
    if not (old := old or _of_published_file(warehouse)):
        return new

    is_same_file = bool(old.settings) and _is_one_file(
        warehouse.root / str(old.settings), city.path
    )
    way_out = f"Give this city a warehouse of its own, with --warehouse {_own_folder(city)}."
    held = f'{warehouse.root} holds the results of another city, "{old.name}"'
    if not is_same_file and (rival := next(_rivals(city, warehouse, old, new), None)):
        raise MixfuncError(
            f"{held} in {rival}.\n{way_out} If {city.path} replaces that file, remove that file."
        )
    if old.ground and new.ground and old.ground != new.ground:
        from mixfunc_assets.store.ground import overlaps

        of_smaller, of_larger = overlaps(old.ground, new.ground)
    else:
        of_smaller = of_larger = 1.0
    if of_smaller < _OVERLAP_OF_ONE_CITY:
        raise MixfuncError(
            f"{held}: the zones of {city.path} do not lie inside its area.\n"
            f"{way_out} If it is the same city, check files and crs under [zones]."
        )
    is_renamed = of_larger >= _OVERLAP_OF_SAME_GROUND and set(old.files) & set(new.files)
    if not (is_same_file or old.name == new.name or is_renamed):
        raise MixfuncError(
            f"{held}.\n{way_out} If it is the same city, run it once under its old name."
        )
    return replace(new, ground=new.ground or old.ground)


def claim(city: City, warehouse: Warehouse) -> None:
    """Make the warehouse the city's, or refuse it untouched."""
    owner = asdict(check(city, warehouse))
    warehouse.create()
    if owner != warehouse.facts().get("city"):
        warehouse.note(city=owner)


def _as_owner(city: City, warehouse: Warehouse) -> Owner:
    stamp = None
    # The sources need not be at hand to read results.
    with suppress(MixfuncError):
        files = [file.stamp for file in city_files(city, "zones") or city_files(city, "stations")]
        stamp = fingerprint(city.zones.model_dump(), files)
    path = os.path.relpath(city.path.parent.resolve() / city.path.name, warehouse.root.resolve())
    return replace(Owner.described_by(city.model_dump()), settings=path, zones_stamp=stamp)


def _ground(city: City) -> str | None:
    from mixfunc_assets.store import ground

    # A run says what is wrong with zones that cannot be read, and publishes nothing.
    with suppress(MixfuncError):
        return ground.hull(ground.city_outlines(city))
    return None


def _of_published_file(warehouse: Warehouse) -> Owner | None:
    from mixfunc_assets.store import ground
    from mixfunc_assets.store.results import open_results

    if not (outlines := list(ground.published_outlines(warehouse).values())):
        return None
    with open_results(warehouse.published) as results:
        about = dict(results.sql("select key, value from about").fetchall())
    return replace(Owner.described_by(json.loads(about["settings"])), ground=ground.hull(outlines))


def _rivals(city: City, warehouse: Warehouse, old: Owner, new: Owner) -> Iterator[Path]:
    """Other settings files with a better right to the warehouse."""
    noted = [warehouse.root / old.settings] if old.settings else []
    folders = (city.path.parent, warehouse.root.parent, warehouse.root)
    for path in (*noted, *(path for folder in folders for path in sorted(folder.glob("*.toml")))):
        if not path.is_file() or _is_one_file(path, city.path):
            continue
        try:
            likeness = old.likeness(Owner.described_by(city.load(path).model_dump()))
        except MixfuncError:
            # A slip in the owner's settings does not free its warehouse.
            is_better = path in noted
        else:
            is_named_alike = path.name == Path(old.settings or "").name != city.path.name
            has_it_now = path in noted and (likeness[0] or old.name != new.name)
            is_better = has_it_now or (likeness, is_named_alike) > (old.likeness(new), False)
        if is_better:
            yield path.resolve()


def _is_one_file(one: Path, other: Path) -> bool:
    """Patterns start beside the settings, so a link from another folder is another city."""
    return one.exists() and one.samefile(other) and one.parent.samefile(other.parent)


def _own_folder(city: City) -> Path:
    return city.path.with_name(f"warehouse_{city.path.stem}")
