"""How names of columns are compared."""

import re
import unicodedata


def plain(name: str) -> str:
    """A column's name without what people vary freely: case, spaces and separators."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", unicodedata.normalize("NFKC", name)).casefold()
