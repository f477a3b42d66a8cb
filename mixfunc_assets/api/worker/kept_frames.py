"""Frames and their settings as files in `derived/frames/`, which only its owner can enter."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from mixfunc_assets import atomic, settings
from mixfunc_assets.api.request import Given, plain
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.fingerprints import code_fingerprint, file_fingerprint, fingerprint
from mixfunc_assets.settings.loading import validated
from mixfunc_assets.sources import City, load_city
from mixfunc_assets.store import owner
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.freshness import observe


@contextmanager
def city(
    sources: list[Given], sections: dict[str, Any], warehouse: Warehouse
) -> Iterator[settings.City]:
    """The city that the sources make. The warehouse stays locked, so that its frames stay."""
    path = warehouse.derived / "frames" / "city.toml"
    content = [
        replace(given, files=file_fingerprint(Path(str(given.files)))) if given.is_frame else given
        for given in sources
    ]
    call = fingerprint(content, sections, Path.cwd(), code_fingerprint())
    heading = f"# Written by mixfunc.run() from frames, and replaced by its next call. {call}\n"
    # Files, unlike frames, may have changed under the same arguments.
    if path.exists() and all(given.is_frame or not given.files for given in sources):
        with warehouse.lock():
            if known := _written_before(path, heading):
                yield known
                return

    from mixfunc_assets.api.worker.settling import settle

    values = plain(settle(sources, sections))
    with warehouse.lock():
        before = set(path.parent.glob("*"))
        try:
            kept = {g.files: _keep(Path(str(g.files)), path.parent) for g in sources if g.is_frame}
            values = _with_files(values, kept)
            owner.check(validated(City, values | {"path": path}), warehouse)
        except MixfuncError:
            atomic.keep_only(before, among=path.parent.glob("*"))
            raise
        atomic.write_text(path, heading + tomlkit.dumps(values))
        atomic.keep_only([path, *kept.values()], among=path.parent.glob("*"))
        yield load_city(path)


def _written_before(path: Path, heading: str) -> settings.City | None:
    with suppress(MixfuncError):
        if path.read_text(encoding="utf-8").startswith(heading):
            observe(known := load_city(path))
            return known
    return None


def _keep(frame: Path, folder: Path) -> Path:
    """Named after its content, so that a frame that is the same keeps its file and its stamp."""
    target = folder / f"{frame.stem}-{file_fingerprint(frame)[:12]}.parquet"
    if not target.exists():
        with atomic.replacing(target) as draft:
            shutil.move(frame, draft)
    return target


def _with_files(value: Any, kept: dict[Any, Path]) -> Any:
    if isinstance(value, dict):
        return {key: _with_files(own, kept) for key, own in value.items()}
    if isinstance(value, list):
        return [_with_files(own, kept) for own in value]
    return kept[value].name if value in kept else value
