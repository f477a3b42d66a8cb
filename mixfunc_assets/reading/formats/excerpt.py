"""Lines from all over a large text file, since its first ones may cover only minutes."""

import io
from typing import IO

_HEAD_BYTES = 400_000
_PIECES, _PIECE_BYTES = 200, 8_000


def excerpt(file: IO[bytes], size: int) -> IO[bytes]:
    head = file.read(_HEAD_BYTES)
    # UTF-16 cannot be cut at a byte.
    if size < 2 * (_HEAD_BYTES + _PIECES * _PIECE_BYTES) or b"\0" in head:
        file.seek(0)
        return file
    lines = head.splitlines()[:-1]
    for number in range(1, _PIECES + 1):
        file.seek(_HEAD_BYTES + (size - _HEAD_BYTES - _PIECE_BYTES) * number // _PIECES)
        lines += file.read(_PIECE_BYTES).splitlines()[1:-1]
    return io.BytesIO(b"\n".join(lines))
