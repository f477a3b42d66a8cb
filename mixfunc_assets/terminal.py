"""Text for a terminal."""

import re
import shutil
import textwrap
from collections.abc import Sequence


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
