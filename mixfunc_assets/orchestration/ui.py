"""Dagster's UI and daemon for one city."""

import os
import sys
from typing import NoReturn

from mixfunc_assets import atomic
from mixfunc_assets.orchestration.instance import open_instance
from mixfunc_assets.settings import City
from mixfunc_assets.warehouse.folder import Warehouse

_WORKSPACE = """\
load_from:
  - python_module:
      module_name: mixfunc_assets.definitions
      location_name: mixfunc
"""


def serve(city: City, warehouse: Warehouse, port: int) -> NoReturn:
    """Become `dagster dev`, so that signals reach it directly."""
    open_instance(warehouse).dispose()
    workspace = warehouse.dagster_home / "workspace.yaml"
    atomic.write_text(workspace, _WORKSPACE)
    environment = os.environ | {
        "DAGSTER_HOME": str(warehouse.dagster_home),
        "MIXFUNC_CITY": str(city.path),
        "MIXFUNC_WAREHOUSE": str(warehouse.root),
        # `dagster dev` suggests `dg dev`, which works only in a checkout.
        "PYTHONWARNINGS": "ignore",
    }
    # The UI has no login, so it stays on loopback.
    options = ["--workspace", str(workspace), "--host", "127.0.0.1", "--port", str(port)]
    command = [sys.executable, "-m", "dagster", "dev", "--log-level", "warning", *options]
    os.chdir(warehouse.dagster_home)
    os.execve(sys.executable, command, environment)
