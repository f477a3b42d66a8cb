"""Bringing a warehouse up to date for `run`."""

import sys
from pathlib import Path
from typing import Any

from mixfunc_assets import runs, settings
from mixfunc_assets.api.request import Given, plain
from mixfunc_assets.api.results import Results
from mixfunc_assets.api.worker import kept_frames, snapshot, wording
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.settings.loading import validated
from mixfunc_assets.sources import City, load_city
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.terminal import step_printer

_show = step_printer()


def run(given: Path | list[Given], sections: dict[str, Any], root: Path, is_kept: bool) -> Results:
    if isinstance(given, Path):
        city = load_city(given)
        if any(sections.values()):
            city = validated(City, _merged(plain(city), sections) | {"path": city.path})
        return _refresh(city, Warehouse.of(city, root), is_kept)
    try:
        with kept_frames.city(given, sections, warehouse := Warehouse(root.resolve())) as city:
            return _refresh(city, warehouse, is_kept)
    except MixfuncError as error:
        raise MixfuncError(wording.for_python(str(error), given)) from None


def _refresh(city: settings.City, warehouse: Warehouse, is_kept: bool) -> Results:
    if not runs.refresh(city, warehouse, _show):
        print("Nothing has changed since the last run.", file=sys.stderr)
    return snapshot.take(warehouse, is_kept)


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}
