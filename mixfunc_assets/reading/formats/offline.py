"""Handing a vector file to GDAL so that it follows no link in it."""

import codecs
import io
import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, cast
from xml.parsers import expat

import pyogrio
import pyproj.network

from mixfunc_assets.errors import MixfuncError

# A file's CRS can name a grid to download, and PROJ_NETWORK=ON would allow it.
pyproj.network.set_network_enabled(False)
# With this module, a table of an SQLite file can stand for any address.
pyogrio.set_gdal_config_options({"OGR_SQLITE_STATIC_VIRTUAL_OGR": False})

# Any `crs` but the usual one, and escapes that could spell it.
_UNUSUAL_CRS = re.compile(
    rb"""crs["'\\](?!\s*:\s*\{\s*"type"\s*:\s*"name"\s*,\s*"properties"\s*:\s*"""
    rb"""\{\s*"name"\s*:\s*"(urn|epsg):[\w:.]*"\s*\}\s*\})|\\u00[4-7]""",
    re.IGNORECASE,
)
_LINK = re.compile(r'"(link|url)|://(?!(www\.)?opengis\.net/def/crs)', re.IGNORECASE)


@contextmanager
def without_links(file: IO[bytes], address: str) -> Iterator[tuple[str, bool]]:
    """The address for GDAL, and whether the file's CRS was a link and so is unknown.

    GDAL chooses a driver by words near the start, and some drivers exist to follow links.
    """
    start = file.read(4096)
    file.seek(0)
    # Its search for those words ends at the first zero, which every binary format has early.
    if b"\0" in start[:16]:
        yield address, False
    elif not re.match(rb"[^\w<]*\{", start):
        _refuse_all_but_kml(file)
        yield address, False
    else:
        content = _whole(file)
        is_esri = b'"Feature' not in content and b'"attributes"' in content
        driver = "ESRIJSON" if is_esri else "GeoJSON"
        if not _UNUSUAL_CRS.search(content) or (unlinked := _unlinked(content)) is None:
            yield f"{driver}:{address}", False
            return
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, Path(address).name)
            copy.write_bytes(unlinked)
            yield f"{driver}:{copy}", True


def _whole(file: IO[bytes]) -> bytes:
    """In pieces, between which gzip's limit on unpacking is checked."""
    return b"".join(iter(partial(cast(io.BufferedIOBase, file).read1, 2**20), b""))


def _unlinked(content: bytes) -> bytes | None:
    """The JSON without each `crs` that is a link: any geometry can have one. None if none is."""
    links = []

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = [
            key
            for key, value in pairs
            if key.lower().partition("\0")[0] == "crs"
            and isinstance(value, dict)
            and _LINK.search(json.dumps(value))
        ]
        links.extend(found)
        return {key: value for key, value in pairs if key not in found}

    try:
        text = content.decode("utf-8-sig", "surrogateescape")
        parsed = json.loads(text, object_pairs_hook=members, strict=False)
    except (ValueError, RecursionError) as error:
        raise MixfuncError(f"it is not valid JSON ({error}). Export it again.") from None
    if not links:
        return None
    return json.dumps(parsed, ensure_ascii=False).encode(errors="replace")


def _refuse_all_but_kml(file: IO[bytes]) -> None:
    """KML's own links are not followed, but a second document after it could be."""
    try:
        expat.ParserCreate("ISO-8859-1").Parse(_whole(file).removeprefix(codecs.BOM_UTF8), True)
    except expat.ExpatError as error:
        raise MixfuncError(f"it is not valid KML ({error}). Export it again.") from None
