"""Bytes to blocks of whole lines."""

import io
from collections.abc import Iterator
from typing import IO

import chardet

from mixfunc_assets import limits
from mixfunc_assets.errors import MixfuncError

_SAMPLE_BYTES = 1_000_000
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
UNDECODABLE = "\ufffd"


def decode(file: IO[bytes], encoding: str | None) -> io.TextIOWrapper:
    encoding = (
        encoding
        or chardet.detect(
            file.read(_SAMPLE_BYTES), max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS
        )["encoding"]
    )
    file.seek(0)
    return io.TextIOWrapper(file, encoding or "utf-8", errors="replace")


def blocks(text: io.TextIOWrapper, characters: int) -> Iterator[str]:
    """About so many characters at a time, each block ending with a line end."""
    piece_size = min(characters, limits.LINE_CHARACTERS)
    while True:
        # Only a line that crosses the end of a piece can be too long.
        pieces = [_piece(text, piece_size) for _ in range(characters // piece_size)]
        if not (block := "".join(pieces)):
            return
        yield block


def _piece(text: io.TextIOWrapper, size: int) -> str:
    piece = text.read(size) + text.readline(limits.LINE_CHARACTERS + 1)
    if len(piece) - piece.rfind("\n", 0, -1) - 2 > limits.LINE_CHARACTERS:
        raise MixfuncError(f"a line is over the limit of {limits.LINE_CHARACTERS:,} characters.")
    return piece if piece.endswith("\n") or not piece else piece + "\n"
