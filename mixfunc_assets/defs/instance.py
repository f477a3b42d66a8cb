"""The warehouse's own Dagster instance, which keeps the history of runs."""

import dagster as dg

from mixfunc_assets import atomic
from mixfunc_assets.store import old_previews
from mixfunc_assets.store.folder import Warehouse

_CONFIG = """\
telemetry:
  enabled: false
nux:
  enabled: false
"""
_NO_OUTPUT = {
    "module": "dagster._core.storage.noop_compute_log_manager",
    "class": "NoOpComputeLogManager",
}


def open_instance(warehouse: Warehouse, keeps_output: bool = True) -> dg.DagsterInstance:
    """To keep what steps print, Dagster takes the terminal from them and copies files to it."""
    warehouse.create()
    if not warehouse.dagster_home.exists():
        # Its databases are set up in many steps, which a kill must not leave half done.
        with atomic.replacing(warehouse.dagster_home) as draft:
            draft.mkdir(mode=0o700)
            (draft / "dagster.yaml").write_text(_CONFIG)
            with dg.DagsterInstance.from_config(str(draft)) as instance:
                instance.get_runs(), instance.all_asset_keys(), instance.all_instigator_state()
    old_previews.remove_once(warehouse.dagster_home)
    events = {"base_dir": str(warehouse.dagster_home / "history/runs")}
    log = {"module": f"{__package__}.event_log", "class": "OpenEventLog", "config": events}
    overrides = {"event_log_storage": log} | ({} if keeps_output else {"compute_logs": _NO_OUTPUT})
    return dg.DagsterInstance.local_temp(str(warehouse.dagster_home), overrides)
