"""The warehouse's own Dagster instance, which keeps the history of runs."""

import dagster as dg

from mixfunc_assets import atomic
from mixfunc_assets.warehouse.folder import Warehouse

_CONFIG = """\
telemetry:
  enabled: false
nux:
  enabled: false
"""


def open_instance(warehouse: Warehouse) -> dg.DagsterInstance:
    warehouse.create()
    config = warehouse.dagster_home / "dagster.yaml"
    if not config.exists():
        atomic.write_text(config, _CONFIG)
    return dg.DagsterInstance.from_config(str(warehouse.dagster_home))
