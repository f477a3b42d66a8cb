"""One module per kind of source."""

from mixfunc_assets.settings import City, Source, load_city
from mixfunc_assets.settings import sources as kinds
from mixfunc_assets.settings.sources import ClassifiedSource as Layer
from mixfunc_assets.settings.sources import Monthly, Undated

__all__ = ["KINDS", "Layer", "Monthly", "Undated", "absent_tables", "load_city"]

KINDS: dict[str, type[Source]] = {
    kind.kind: kind
    for kind in (
        kinds.Zones,
        kinds.Trips,
        kinds.GpsTraces,
        kinds.Posts,
        kinds.StreetImages,
        kinds.LandUse,
        kinds.Checkins,
    )
}


def absent_tables(city: City) -> dict[str, str]:
    """Why each table is empty that only kinds of source give which the city lacks."""
    given = {table for kind in city.kinds for table in KINDS[kind].gives}
    return {
        table: f"The settings have no [[{name}]]."
        for name, kind in reversed(KINDS.items())
        for table in kind.gives
        if table not in given
    }
