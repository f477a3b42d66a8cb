"""Reading a settings file."""

import tomllib
from pathlib import Path
from typing import TypeVar

import pydantic

from mixfunc_assets.errors import MixfuncError

S = TypeVar("S", bound=pydantic.BaseModel)


def load(settings: type[S], path: Path) -> S:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return settings.model_validate(values | {"path": path}, context={"folder": path.parent})
    except OSError as error:
        raise MixfuncError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise MixfuncError(f"{path}: not UTF-8. Save the settings as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise MixfuncError(f"{path}: not valid TOML: {error}.") from None
    except pydantic.ValidationError as error:
        raise MixfuncError(f"{path}: {_explain(error)}") from None


def validated(section: type[S], values: dict[str, object]) -> S:
    """A section from values that did not come from a file."""
    try:
        return section.model_validate(values)
    except pydantic.ValidationError as error:
        raise MixfuncError(_explain(error)) from None


def _explain(error: pydantic.ValidationError) -> str:
    first = error.errors()[0]
    # pydantic puts the type of each branch of a union into the location.
    parts = [part for part in first["loc"] if part not in ("str", "int") and "[" not in str(part)]
    where = "".join(f" {part + 1}" if isinstance(part, int) else f".{part}" for part in parts)[1:]
    if first["type"] == "missing":
        return f"{where} is missing."
    if first["type"] == "list_type" and len(parts) == 1:
        return f"write [[{where}]] with two pairs of brackets."
    message = first["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{where}: " * bool(where) + message + "." * (not message.endswith("?"))
