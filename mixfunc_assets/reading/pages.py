"""Downloads from an ArcGIS server, which gives a large layer in pages of a few thousand rows."""

import mmap
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mixfunc_assets.errors import MixfuncError

_PAGE = re.compile(rb'"features"\s*:\s*\[')
# Every page but the last says this, before its rows or after them.
_MORE_FOLLOW = re.compile(rb'"exceededTransferLimit"\s*:\s*true')
_ENDS_BYTES = 200_000


def refuse_without_last_page(name: str, paths: Iterable[Path]) -> None:
    """A first page is a valid file, and would pass for the whole city."""
    if all(map(_has_no_last_page, paths)):
        raise MixfuncError(
            f"{name}: the ArcGIS server gave only a part of the layer "
            "(exceededTransferLimit).\nDownload it whole, or save every page up to the one that "
            "no longer says so, and name them all in files."
        )


def _has_no_last_page(path: Path) -> bool:
    if not path.is_file():
        return False
    # Reading reports a file that cannot be opened. The results can be used without it.
    with suppress(OSError), path.open("rb") as file:
        if re.match(rb"[^\w{]*\{", start := file.read(_ENDS_BYTES)):
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                is_marked = bool(_MORE_FOLLOW.search(start + data[-_ENDS_BYTES:]))
                return is_marked and len(_MORE_FOLLOW.findall(data)) >= len(_PAGE.findall(data))
    return False
