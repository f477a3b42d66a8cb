"""A script that ends a child process and removes its folder, however the caller ends.

Its input closes when the caller is done or is killed. It is a process of its own because a child
that is busy in a library cannot watch for that.
"""

import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

_ATTEMPTS = 50


def keep(folder: Path) -> None:
    for child in map(int, sys.stdin.read().split()):
        # The one process of the group that outlives SIGTERM frees the workers' semaphores.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child, signal.SIGTERM)
            os.kill(child, signal.SIGKILL)
    # A dying process may still finish a write.
    for _ in range(_ATTEMPTS):
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return
        time.sleep(0.1)


if __name__ == "__main__":
    # A scheduler ends a job by signalling all of its processes.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    keep(Path(sys.argv[1]))
