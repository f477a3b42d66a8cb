"""Limits on what an archive may unpack to."""

import gzip
import zipfile
from pathlib import PurePosixPath
from typing import IO

from mixfunc_assets import limits
from mixfunc_assets.errors import MixfuncError

# Small files may be as repetitive as they like.
_ALWAYS_ALLOWED_BYTES = 100 * 2**20
_NOT_TABLES = {".pdf", ".md", ".html", ".xml", ".doc", ".docx", ".png", ".jpg"}


def refuse_oversized(unpacked: int, packed: int, most: int = limits.ARCHIVE_BYTES) -> None:
    if unpacked > min(most, max(_ALWAYS_ALLOWED_BYTES, packed * limits.ARCHIVE_RATIO)):
        raise MixfuncError(
            f"it unpacks to more than the limit of {most // 2**30} GB, or of "
            f"{limits.ARCHIVE_RATIO} times its size."
        )


def members(archive: zipfile.ZipFile) -> list[str]:
    """The files that may hold data, without what operating systems and publishers add."""
    entries = archive.infolist()
    if len(entries) > limits.ARCHIVE_MEMBERS:
        raise MixfuncError(f"it holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files.")
    if any(entry.flag_bits & 1 for entry in entries):
        raise MixfuncError("it is protected by a password. Unpack it first.")
    sizes = sum(entry.file_size for entry in entries), sum(entry.compress_size for entry in entries)
    # A workbook is read into memory whole.
    refuse_oversized(
        *sizes, limits.WORKBOOK_BYTES if is_workbook(archive) else limits.ARCHIVE_BYTES
    )
    paths = {
        entry.filename: PurePosixPath(entry.filename.lower())
        for entry in entries
        if not entry.is_dir()
    }
    return sorted(
        name
        for name, path in paths.items()
        if not path.name.startswith((".", "readme", "licen"))
        and "__macosx" not in path.parts
        and path.suffix not in _NOT_TABLES
    )


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return bool({"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()))


class Gzipped(gzip.GzipFile):
    """gzip does not say how large its content is, so that is checked while it is read."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(fileobj=file)
        self._packed = file

    def read1(self, size: int = -1) -> bytes:
        refuse_oversized(self.tell(), self._packed.tell())
        return super().read1(size)
