"""Whether a run has anything to do. Answered from file stamps, without importing Dagster."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mixfunc_assets import atomic
from mixfunc_assets.fingerprints import code_fingerprint, fingerprint
from mixfunc_assets.ingest.files import city_files, stamp
from mixfunc_assets.settings import City
from mixfunc_assets.warehouse.folder import Warehouse


def inputs(city: City) -> str:
    """Changes with the product and its libraries, the settings and any file that they name."""
    files = [(file.name, file.stamp) for kind in city.kinds for file in city_files(city, kind)]
    settings = city.model_dump(exclude={"compute"})
    named = _stamps(named_files(city))
    return fingerprint(code_fingerprint(), settings, city.city.months, files, named)


def named_files(city: City) -> list[Path]:
    """The inputs that belong to no source: word lists and weights."""
    own = [*city.model.words.model_dump().values(), city.model.imagery.weights]
    return [file for path in own if path for file in (path, *sorted(path.glob("*")))]


def used_images(warehouse: Warehouse) -> list[Path]:
    # Another account may export results, and cannot look into derived/.
    with suppress(PermissionError):
        return [Path(image) for image in _record(warehouse).get("images", ())]
    return []


def state(city: City, warehouse: Warehouse) -> str:
    """The inputs, and the images that the last complete run used."""
    return fingerprint(inputs(city), _stamps(used_images(warehouse)))


def is_current(city: City, warehouse: Warehouse) -> bool:
    now = state(city, warehouse)
    return _record(warehouse).get("state") == now and all(p.exists() for p in warehouse.outputs)


def mark_current(warehouse: Warehouse, inputs_at_start: str, images: list[str]) -> None:
    done = fingerprint(inputs_at_start, _stamps(map(Path, images)))
    atomic.write_text(_path(warehouse), json.dumps({"state": done, "images": images}))


def mark_stale(warehouse: Warehouse) -> None:
    if record := _record(warehouse):
        atomic.write_text(_path(warehouse), json.dumps(record | {"state": None}))


def _stamps(paths: Iterable[Path]) -> list[object]:
    return [stamp(path) if os.path.isfile(path) else None for path in paths]  # noqa: PTH113


def _path(warehouse: Warehouse) -> Path:
    return warehouse.derived / "last_run.json"


def _record(warehouse: Warehouse) -> dict:
    return dict(json.loads(_path(warehouse).read_text())) if _path(warehouse).exists() else {}
