"""A file's encoding in the settings: written down where it matters, asked for where unsure."""

import pyarrow as pa

from mixfunc_assets.guessing import cells
from mixfunc_assets.guessing.guess import Guess
from mixfunc_assets.reading.formats import Guess as Encoding
from mixfunc_assets.settings.base import UNKNOWN

_USUAL = (
    '"gb18030" (China), "cp950" (Taiwan), "cp949" (Korea), "cp932" (Japan), "cp1250" (Central '
    'Europe), "cp1251" (Cyrillic), "cp1252" (Western Europe)'
)


def settle(guess: Guess, found: Encoding | None, table: pa.Table, may_hold_words: bool) -> None:
    """`may_hold_words`: rows outside the sample may go beyond ASCII in a column that is read."""
    if not found or found.name.startswith("utf"):
        return
    used = [name for own in guess.columns.values() for name in own]
    used = table.column_names if UNKNOWN in used else used
    words = (word for name in used for word in (name, *cells.text(table[name])))
    example = next((word for word in words if not word.isascii()), "")
    if found.is_sure and (example or may_hold_words):
        guess.keys["encoding"] = found.name
    elif example:
        guess.ask_key(
            "encoding",
            f'Its encoding is not certain. Give "{found.name}" if this reads well: '
            f"{example[:40]}. Others are {_USUAL}.",
        )
