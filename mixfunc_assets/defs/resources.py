"""What an asset can take besides tables, each by the name of its parameter."""

from collections.abc import Iterator

import dagster as dg

from mixfunc_assets.features.text.word_lists import WordLists
from mixfunc_assets.models.scenes import Scenes
from mixfunc_assets.settings import City
from mixfunc_assets.sources import KINDS, absent_tables
from mixfunc_assets.sources.maps.tags import TagTable
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.image_store import ImageStore
from mixfunc_assets.store.ledger import Ledger
from mixfunc_assets.store.window import Pooling

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def settings_of(city: City) -> dict[str, object]:
    """An asset is stale when one of these that it takes has changed."""
    return dict(city.model) | {
        "city": city,
        "periods": city.periods,
        "privacy": city.privacy,
        "map_tags": TagTable.load(city.model.map_tags),
        "scenes": Scenes.load(city.model.imagery.prompts),
        "given": [kind for kind in ("posts", "street_images") if kind in city.kinds],
        "weekend": city.city.weekend,
        "pooling": Pooling.of(city),
        "word_lists": WordLists.of(city),
        "zone_model": city.model.zone_model,
    }


def store_of(city: City, warehouse: Warehouse) -> dict[str, object]:
    @dg.resource(required_resource_keys={"freshness"})
    def database() -> Iterator[Database]:
        """The private DuckDB file. Whoever has it holds the warehouse's lock."""
        with Database.of(warehouse).connect():
            yield Database.of(warehouse)

    return {
        "absent": absent_tables(city),
        "database": database,
        "device": city.compute.device,
        "images": ImageStore(warehouse, city.model.imagery, city.compute),
        "ledgers": {kind: Ledger(city, warehouse, kind) for kind in KINDS},
        "warehouse": warehouse,
    }
