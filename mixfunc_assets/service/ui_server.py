"""The process behind `mixfunc ui`: Dagster's webserver and daemon, sharing one code server.

`dagster dev` has no place for a check of requests, and starts five processes where two will do.
"""

import os
import signal
import socket
import sys
import threading
import time
from pathlib import Path

_CHECK_SECONDS = 1
_REFRESH_SECONDS = 60
_LOCATION = "mixfunc"


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def _serve(listener: socket.socket) -> None:
    import uvicorn
    from dagster import __version__
    from dagster._core.workspace.context import WorkspaceProcessContext
    from dagster._core.workspace.load_target import ModuleTarget
    from dagster._daemon.controller import DagsterDaemonController, create_daemons_from_instance
    from dagster._utils.log import configure_loggers
    from dagster_webserver.app import create_app_from_workspace_process_context

    from mixfunc_assets.defs.instance import open_instance
    from mixfunc_assets.service.ui_guard import local_only
    from mixfunc_assets.sources import load_city
    from mixfunc_assets.store.folder import Warehouse

    city = load_city(os.environ["MIXFUNC_CITY"])
    warehouse = Warehouse.of(city, Path(os.environ["MIXFUNC_WAREHOUSE"]))
    instance = open_instance(warehouse)
    # Dagster imports from the working directory, where a user's scripts must not hide modules.
    os.chdir(warehouse.dagster_home)
    configure_loggers(log_level="WARNING")
    target = ModuleTarget("mixfunc_assets.definitions", None, None, _LOCATION)
    workspace = WorkspaceProcessContext(
        instance, target, __version__, code_server_log_level="WARNING"
    )

    app = local_only(create_app_from_workspace_process_context(workspace))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False))
    webserver = threading.Thread(target=server.run, args=([listener],), daemon=True)
    webserver.start()
    daemon = DagsterDaemonController(workspace, create_daemons_from_instance(instance))

    refreshed = time.monotonic()
    while webserver.is_alive():
        webserver.join(_CHECK_SECONDS)
        daemon.check_daemon_threads()
        if time.monotonic() - refreshed > _REFRESH_SECONDS:
            workspace.refresh_workspace()
            # The code server has died, or could not load the settings.
            if workspace.has_code_location_error(_LOCATION):
                workspace.reload_workspace()
            refreshed = time.monotonic()


if __name__ == "__main__":
    # Before the slow imports, so that a stop during start-up is not missed.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        _serve(socket.socket(fileno=int(sys.argv[1])))
    except Exception:
        sys.excepthook(*sys.exc_info())
    # Python would wait for the daemon's thread pools.
    os._exit(1)
