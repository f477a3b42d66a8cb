"""`run`: the command's pipeline, from a settings file or from frames."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mixfunc_assets.api.child import child
from mixfunc_assets.api.request import Given, plain
from mixfunc_assets.api.results import Results
from mixfunc_assets.api.source import Source
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.settings.base import suggest
from mixfunc_assets.settings.city import About
from mixfunc_assets.sources import KINDS, City


def run(
    settings: str | os.PathLike[str] | None = None,
    *,
    warehouse: str | os.PathLike[str] | None = None,
    timezone: str | None = None,
    name: str | None = None,
    language: str | None = None,
    first_month: str | None = None,
    last_month: str | None = None,
    model: Mapping[str, Any] | None = None,
    privacy: Mapping[str, Any] | None = None,
    progress: bool = True,
    **sources: Any,
) -> Results:
    """Run a city, and return its results.

    >>> run("city.toml", warehouse="out")
    >>> run(zones=zones, trips=trips, timezone="Europe/Berlin", model={"clustering": {"k": 5}})

    Give a settings file, or sources by their kind: `zones`, `trips`, `posts` and so on. A source is
    a frame, a path, a `Source` that says more about one, or a list of these. The other arguments
    are keys of `[city]` and sections of the settings, and go before those of a settings file.

    Without `warehouse`, nothing is left on disk. With it, only what has changed is redone.
    Raises `MixfuncError`, which names the cause and the way out.
    """
    about = {
        "name": name,
        "timezone": timezone,
        "language": language,
        "first_month": first_month,
        "last_month": last_month,
    }
    sections: dict[str, Any] = {"city": about, "model": model, "privacy": privacy}
    known = sorted({*KINDS, *About.model_fields, *City.model_fields} - {"city", "path"})
    for key in set(sources) - set(KINDS):
        if key not in known:
            raise MixfuncError(f'run() has no argument "{key}". {suggest(key, known)}')
        (about if key in About.model_fields else sections)[key] = sources.pop(key)
    sources = {kind: sources[kind] for kind in KINDS if sources.get(kind) is not None}
    if not isinstance(settings, str | os.PathLike | None) or bool(settings) == bool(sources):
        raise MixfuncError(
            'Give either a settings file, as in run("city.toml"), or sources by name, as in '
            'run(zones=zones, trips=trips, timezone="Europe/Berlin").'
        )

    with child() as process:
        results: Results = process.call(
            "pipeline:run",
            Path(settings).expanduser() if settings else list(as_files(sources, process.folder)),
            plain(sections),
            Path(process.folder / "warehouse" if warehouse is None else warehouse).expanduser(),
            warehouse is not None,
            progress=progress,
        )
    return results


def as_files(sources: dict[str, Any], folder: Path) -> Iterator[Given]:
    """The sources, with their frames written into the folder."""
    for kind, value in sources.items():
        several = isinstance(value, list | tuple)
        for number, own in enumerate(value if several else [value]):
            source = own if isinstance(own, Source) else Source(own)
            label, keys = f"{kind}[{number}]" if several else kind, plain(source.keys)
            if isinstance(source.data, str | os.PathLike | None):
                files = plain(Path(source.data)) if source.data else None
                yield Given(kind, label, files, False, source.columns, keys)
            else:
                from mixfunc_assets.api import frames

                path = folder / f"{kind}-{number}.parquet"
                columns = frames.write(source, label, "" in KINDS[kind].places, path)
                yield Given(kind, label, str(path), True, columns, keys)
