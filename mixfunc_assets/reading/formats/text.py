"""Bytes to blocks of whole lines."""

import codecs
import io
import itertools
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

import chardet
import numpy as np

from mixfunc_assets import limits
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.formats.encodings import CANDIDATES, Guess, guess

_HEAD_BYTES = 4096
_EVIDENCE_BYTES = 2_000_000
_WITH_MARK_OR_WIDE = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Three digits in a row, in UTF-16 or UTF-32. Zeros alone can be padding.
_WIDE_DIGITS = re.compile(rb"\d(\0|\0{3})\d\1\d")
UNDECODABLE = "\ufffd"


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """The file is closed by whoever opened it."""


class Text:
    """A file as blocks of lines. Its encoding is judged where the first non-ASCII bytes come."""

    def __init__(
        self, file: IO[bytes], encoding: str | None, characters: int, by_lines: bool = True
    ) -> None:
        self.guess: Guess | None = None
        head = file.read(_HEAD_BYTES)
        file.seek(0)
        stated, encoding = (encoding, None) if encoding in CANDIDATES else (None, encoding)
        if not encoding and (head.startswith(_MARKS) or is_wide(head)):
            found = chardet.detect(
                head,
                include_encodings=_WITH_MARK_OR_WIDE,
                compat_names=False,
                no_match_encoding=None,
            )
            if encoding := found["encoding"]:
                self.guess = Guess(encoding, True)
        # Latin-1 hands every byte on as it is.
        text = _Borrowed(file, encoding or "latin-1", errors="replace")
        self.blocks = (_blocks if by_lines else _up_to_commas)(text, characters)
        if not encoding:
            self.blocks = self._decoded(self.blocks, stated)

    @property
    def doubt(self) -> Guess | None:
        return None if self.guess is None or self.guess.is_sure else self.guess

    def _decoded(self, blocks: Iterator[str], stated: str | None) -> Iterator[str]:
        for block in blocks:
            if block.isascii():
                yield block
                continue
            data = block.encode("latin-1")
            if self.guess is None:
                first = int(np.argmax(np.frombuffer(data, np.uint8) > 127))
                start = max(data.rfind(b"\n", 0, first), data.rfind(b",", 0, first)) + 1
                self.guess = guess(data[start : start + _EVIDENCE_BYTES], stated)
            yield data.decode(self.guess.name, "replace")


def _blocks(text: io.TextIOWrapper, characters: int) -> Iterator[str]:
    """About so many characters at a time, each block ending with a line end."""
    piece_size = min(characters, limits.LINE_CHARACTERS)
    # Only a line that crosses the end of a piece can be too long.
    pieces = iter(partial(_piece, text, piece_size), "")
    while block := "".join(itertools.islice(pieces, characters // piece_size)):
        yield block


def _piece(text: io.TextIOWrapper, size: int) -> str:
    piece = text.read(size) + text.readline(limits.LINE_CHARACTERS + 1)
    if len(piece) - piece.rfind("\n", 0, -1) - 2 > limits.LINE_CHARACTERS:
        raise _too_long("a line", limits.LINE_CHARACTERS)
    return piece if piece.endswith("\n") or not piece else piece + "\n"


def _up_to_commas(text: io.TextIOWrapper, characters: int) -> Iterator[str]:
    """JSON may be all one line. In none of the encodings is a comma part of another character."""
    rest = ""
    while piece := text.read(characters):
        block, comma, rest = (rest + piece).rpartition(",")
        if len(rest) > limits.RECORD_BYTES:
            raise _too_long("a value", limits.RECORD_BYTES)
        if comma:
            yield block + comma
    yield rest


def _too_long(what: str, limit: int) -> MixfuncError:
    return MixfuncError(
        f"{what} is over the limit of {limit:,} characters. "
        "Save its data as CSV with shorter rows, or as Parquet or GeoPackage."
    )


def is_wide(start: bytes) -> bool:
    return start.startswith(_MARKS[1:]) or bool(b"\0" in start and _WIDE_DIGITS.search(start))
