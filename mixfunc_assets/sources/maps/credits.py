"""Whom to credit for a map."""

from mixfunc_assets.settings import City
from mixfunc_assets.store.database import Database

_OPENSTREETMAP = "© OpenStreetMap contributors (openstreetmap.org/copyright)"
_OVERTURE = "Overture Maps Foundation (overturemaps.org)"


def credits(city: City, database: Database) -> str:
    """Empty without a map. Tags are taken to be OpenStreetMap's, and classes to be the user's."""
    sources: list = [source for source in city.sources if source.kind == "map_features"]
    if not sources:
        return ""
    used = database.query(
        "select distinct source_number, starts_with(tag, 'overture=') "
        "from map_features_rows where outcome = 'kept' order by all"
    ).fillna(False)
    found = []
    for number, is_overture in used.itertuples(index=False):
        source = sources[number]
        usual = "" if source.classes else _OVERTURE if is_overture else _OPENSTREETMAP
        found.append(usual if source.credit is None else source.credit)
    named = "; ".join(filter(None, dict.fromkeys(found)))
    return named and f"Map data: {named}"
