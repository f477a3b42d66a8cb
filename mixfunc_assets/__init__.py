"""What each part of a city is used for, in what mixture, and how that changes.

`run` makes results from a settings file or from frames, and `load` opens those of a warehouse.
"""

import importlib

__version__ = "0.1.0"

# Imported on first use. Their types are in __init__.pyi: an import here, even one for type checkers
# alone, would make the interface part of every asset's code version.
_HOMES = {
    "MixfuncError": "errors",
    "Results": "api.results",
    "Source": "api.source",
    "activities": "api.texts",
    "load": "api.results",
    "run": "api.running",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
