"""What the caller sends to the child process."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pydantic


@dataclass(frozen=True)
class Given:
    """A source, with the caller's answers."""

    kind: str
    # What the caller knows it as: "trips", or "trips[1]" in a list.
    label: str
    files: str | None
    is_frame: bool
    columns: dict[str, Any]
    keys: dict[str, Any]


def plain(value: Any) -> Any:
    """A value as a settings file could hold it. None is left out, and paths become absolute."""
    if isinstance(value, pydantic.BaseModel):
        return plain(value.model_dump(exclude_unset=True, by_alias=True))
    if isinstance(value, Mapping):
        return {str(key): plain(own) for key, own in value.items() if own is not None}
    if isinstance(value, os.PathLike):
        return str(Path(value).expanduser().absolute())
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [plain(own) for own in (sorted(value, key=str) if isinstance(value, set) else value)]
    return value if isinstance(value, bool | int | float) else str(value)
