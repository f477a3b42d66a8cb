"""Text for a terminal."""

import re
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Sequence


def harmless(text: str) -> str:
    """Without control characters, so that a name in a file cannot steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def print_pairs(lines: Sequence[tuple[str, str]]) -> None:
    indent = max(len(label) for label, _ in lines) + 2
    width = shutil.get_terminal_size((160, 0)).columns
    for label, text in lines:
        wrapped = textwrap.fill(
            harmless(text),
            max(width, indent + 20),
            initial_indent=label.ljust(indent),
            subsequent_indent=" " * indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
        print(wrapped)


def step_printer() -> Callable[[str], None]:
    """Prints each step's name after the time since this call."""
    began = time.monotonic()

    def show(step: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - began), 60)
        print(f"{minutes:3d}:{seconds:02d}  {step.replace('_', ' ')}", file=sys.stderr, flush=True)

    return show
