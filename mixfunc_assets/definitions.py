"""What workspace.yaml loads: the city in `MIXFUNC_CITY`, or else the demo."""

import os
from pathlib import Path

from mixfunc_assets.orchestration.graph import build_definitions
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.settings import load_city
from mixfunc_assets.warehouse import owner
from mixfunc_assets.warehouse.folder import Warehouse


def _site() -> Site:
    root = Path(folder) if (folder := os.environ.get("MIXFUNC_WAREHOUSE")) else None
    if settings := os.environ.get("MIXFUNC_CITY"):
        city = load_city(settings)
    else:
        from mixfunc_assets.demo.city import demo_settings

        city = load_city(demo_settings(root or Path("warehouse")))
    warehouse = Warehouse.of(city, root)
    owner.check(city, warehouse)
    return Site(city, warehouse)


defs = build_definitions(_site())
