"""What workspace.yaml loads: the city in `MIXFUNC_CITY`, or else the demo."""

import os
from pathlib import Path

from dagster import Definitions

from mixfunc_assets import garbage
from mixfunc_assets.sources import load_city
from mixfunc_assets.store import owner
from mixfunc_assets.store.folder import Warehouse


def _definitions() -> Definitions:
    garbage.collect_rarely()
    from mixfunc_assets.defs import graph

    root = Path(folder) if (folder := os.environ.get("MIXFUNC_WAREHOUSE")) else None
    if settings := os.environ.get("MIXFUNC_CITY"):
        city = load_city(settings)
    else:
        from mixfunc_assets.demo.city import demo_settings

        city = load_city(demo_settings(root or Path("warehouse")))
    warehouse = Warehouse.of(city, root)
    owner.check(city, warehouse)
    return graph.build(city, warehouse).definitions


defs = _definitions()
