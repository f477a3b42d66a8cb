"""Ending a command quietly on Ctrl-C."""

import atexit
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# DuckDB may first finish a long task. A run that is ended before that needs no repair.
_SECONDS_TO_TIDY = 5


@contextmanager
def ending_quietly() -> Iterator[None]:
    """After Ctrl-C or SIGTERM, whatever the block raises ends the process with the shell's status.

    The error does not tell: Dagster puts in handlers of its own, and DuckDB and dbt replace what
    those raise. But Python writes each signal to its wakeup file, whichever handler is in place.
    """
    heard, told = os.pipe()
    os.set_blocking(told, False)
    signal.set_wakeup_fd(told)
    os.register_at_fork(after_in_child=lambda: signal.set_wakeup_fd(-1))
    status, failed = 0, False

    def listen() -> None:
        nonlocal status
        while number := os.read(heard, 1)[0]:
            if number in (signal.SIGINT, signal.SIGTERM):
                status = 128 + number
                threading.Timer(_SECONDS_TO_TIDY, os._exit, [status]).start()
                return

    # Registered first, it runs after every library's tidying. A thread of dbt's that is still
    # inside DuckDB would abort the rest of Python's shutdown.
    @atexit.register
    def end_early() -> None:
        if status and failed:
            os._exit(status)

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    try:
        yield
    except BaseException as error:
        os.write(told, b"\0")
        listener.join()
        failed = not isinstance(error, SystemExit) or bool(error.code)
        if status and failed:
            raise SystemExit(status) from None
        raise
