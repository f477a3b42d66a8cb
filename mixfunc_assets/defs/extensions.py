"""The user's own assets and checks, from the Python files in the folder of `[extensions]`."""

import importlib
import importlib.machinery
import importlib.util
import sys
from collections import Counter
from types import ModuleType

import dagster as dg

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.fingerprints import folder_fingerprint
from mixfunc_assets.settings import City


def assets(city: City) -> list[dg.AssetsDefinition]:
    found = dg.load_assets_from_modules(_modules(city))
    return [asset for asset in found if isinstance(asset, dg.AssetsDefinition)]


def refuse_taken_names(graph: list[dg.AssetsDefinition]) -> None:
    names = Counter(key.path[-1].lower() for asset in graph for key in asset.keys)
    names.update(["about", "left_out", "published", "reasons", "built_months"])
    if taken := ", ".join(name for name, count in names.items() if count > 1):
        raise MixfuncError(f"mixfunc has {taken} already. Give yours in [extensions] another name.")


def _modules(city: City) -> list[ModuleType]:
    if not city.extensions:
        return []
    # As a package, so that the files can import each other and hide no installed module.
    folder = city.extensions.folder
    spec = importlib.machinery.ModuleSpec(f"own_{folder_fingerprint(folder)}", None)
    spec.submodule_search_locations = [str(folder)]
    sys.modules.setdefault(spec.name, importlib.util.module_from_spec(spec))
    files = sorted(folder.glob("[!._]*.py"))
    return [importlib.import_module(f"{spec.name}.{file.stem}") for file in files]
