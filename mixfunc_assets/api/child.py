"""Calling a function in a child process that cannot outlive the caller."""

import codecs
import os
import pickle
import selectors
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from mixfunc_assets.errors import MixfuncError

_WORKER = f"{__package__}.worker"
_KEEPER = Path(__file__).with_name("keeper.py")
_CHARACTERS_OF_LAST_WORDS = 2000


class Child:
    """`folder` is private, and is removed with all that is in it."""

    def __init__(self, folder: Path, keeper: IO[bytes]) -> None:
        self.folder = folder
        self._keeper = keeper
        self.process: subprocess.Popen[bytes] | None = None

    def call(self, function: str, *arguments: object, progress: bool = False) -> Any:
        """`function` is a "module:name" in `worker`. With `progress`, its output is shown."""
        (self.folder / "call").write_bytes(pickle.dumps((f"{_WORKER}.{function}", arguments)))
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
            "PYTHONIOENCODING": "utf-8",
            "PYTHONUNBUFFERED": "1",
            "TMPDIR": str(self.folder),
            # A notebook names a backend that needs its kernel.
            "MPLBACKEND": "agg",
        }
        self.process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", _WORKER, self.folder],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            start_new_session=True,
        )
        self._keeper.write(b"%d\n" % process.pid)
        last_words = _relay(process, progress)
        if not (path := self.folder / "answer").exists():
            cause = "was killed, perhaps for lack of memory" if process.wait() < 0 else "failed"
            raise MixfuncError(f"mixfunc's process {cause}. Its last output:\n{last_words}")
        with path.open("rb") as file:
            answer = pickle.load(file)
        if isinstance(answer, MixfuncError):
            raise answer
        return answer


@contextmanager
def child() -> Iterator[Child]:
    folder = Path(tempfile.mkdtemp(prefix="mixfunc-")).resolve()
    # In a session of its own, Ctrl-C does not reach it.
    keeper = subprocess.Popen(
        [sys.executable, "-I", "-S", _KEEPER, folder],
        stdin=subprocess.PIPE,
        bufsize=0,
        start_new_session=True,
    )
    assert keeper.stdin
    own = Child(folder, keeper.stdin)
    try:
        yield own
    finally:
        keeper.communicate()
        if own.process:
            with own.process:
                own.process.kill()


def _relay(process: subprocess.Popen[bytes], progress: bool) -> str:
    """Pass the output to `sys.stderr`, which a notebook shows. Returns the end of it."""
    assert process.stdout
    output, last_words = process.stdout.fileno(), ""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    # Workers of a child that has died may keep the pipe open, so its end is not waited for.
    with selectors.DefaultSelector() as selector:
        selector.register(output, selectors.EVENT_READ)
        while True:
            if selector.select(timeout=0.2):
                if not (piece := os.read(output, 65536)):
                    break
                text = decoder.decode(piece)
                last_words = (last_words + text)[-_CHARACTERS_OF_LAST_WORDS:]
                if progress:
                    print(text, end="", file=sys.stderr, flush=True)
            elif process.poll() is not None:
                break
    return last_words
