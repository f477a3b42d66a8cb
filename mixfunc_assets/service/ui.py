"""Starting and stopping Dagster's UI and daemon for one city."""

import errno
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.settings import City
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.terminal import harmless

_POLL_SECONDS = 0.2


def serve(city: City, warehouse: Warehouse, port: int) -> None:
    """Serve until a signal asks to stop, and leave no process behind."""
    with (
        _stop_requests() as requests,
        _listen(port) as listener,
        tempfile.TemporaryDirectory(prefix="mixfunc-", ignore_cleanup_errors=True) as scratch,
    ):
        warehouse.create()
        print(
            harmless(f"Starting http://127.0.0.1:{port} for {city.city.name}. Stop with Ctrl-C."),
            flush=True,
        )
        environment = os.environ | {
            "DAGSTER_HOME": str(warehouse.dagster_home),
            "MIXFUNC_CITY": str(city.path),
            "MIXFUNC_WAREHOUSE": str(warehouse.root),
            # Killed processes leave their temporary files.
            "TMPDIR": scratch,
        }
        module = "mixfunc_assets.service.ui_server"
        with subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(listener.fileno())],
            env=environment,
            pass_fds=[listener.fileno()],
            # The server stops when this pipe closes, as it does however this process ends.
            stdin=subprocess.PIPE,
            # One process group then holds the server, the code server and the runs.
            start_new_session=True,
        ) as server:
            while not requests and server.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    server.wait(_POLL_SECONDS)
            # A kill harms no result, and the sensor repeats a killed run at the next start. An
            # interrupted run would count as failed, and wait hours for its retry.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(server.pid, signal.SIGKILL)
        if not requests:
            raise MixfuncError(
                f"The UI's server ended with status {server.returncode}. "
                "See above for the cause, then start it again."
            )


@contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """Collect the signals that ask to stop. Children inherit none of them as ignored."""
    requests: list[int] = []
    numbers = [signal.SIGINT, signal.SIGTERM]
    # Under nohup, the user wants it to outlive the terminal.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    before = {n: signal.signal(n, lambda number, _: requests.append(number)) for n in numbers}
    try:
        yield requests
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _listen(port: int) -> socket.socket:
    if not 0 < port < 2**16:
        raise MixfuncError(f"--port takes a number from 1 to 65535, not {port}.")
    try:
        # The UI has no login, so it stays on loopback.
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = (
            "is in use, perhaps by another mixfunc ui"
            if error.errno == errno.EADDRINUSE
            else f"cannot be used ({os.strerror(error.errno or 0)})"
        )
        raise MixfuncError(f"Port {port} {cause}. Choose another with --port.") from None
