"""`mixfunc ui` as a script starts it."""

import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from helpers import COMMAND


def wait_for(condition, seconds=400):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if found := condition():
                return found
        time.sleep(0.25)
    pytest.fail("timed out")


@contextmanager
def in_background(settings, hang_up=signal.SIG_DFL):
    """Yields the process and its port. Like a shell's `&`, it starts with SIGINT ignored."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def set_signals():
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, hang_up)

    command = [*COMMAND, "ui", settings, "--port", str(port)]
    with subprocess.Popen(command, preexec_fn=set_signals) as ui:
        try:
            yield ui, port
        finally:
            ui.terminate()


def descendants(ui):
    return psutil.Process(ui.pid).children(recursive=True)


def stop(ui, number):
    """Send the signal, and wait until the process and all its descendants have ended."""
    children = descendants(ui)
    ui.send_signal(number)
    assert ui.wait(20) == (-number if number == signal.SIGKILL else 0)
    wait_for(lambda: not any(map(is_alive, children)), 20)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
