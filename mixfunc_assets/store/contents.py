"""Knowing files by their content, without going through the unchanged ones again."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from mixfunc_assets import atomic
from mixfunc_assets.compute import run_all
from mixfunc_assets.fingerprints import file_fingerprint, fingerprint
from mixfunc_assets.reading.files import is_dataset_folder, parts_of, stamp
from mixfunc_assets.settings import Compute

_MOST_HANDOVERS = 100


def content_keys(paths: Sequence[Path], memory: Path, compute: Compute) -> list[str]:
    known = json.loads(memory.read_text()) if memory.exists() else {}
    versions = [fingerprint(str(path), stamp(path)) for path in paths]
    new = {
        version: path for version, path in zip(versions, paths, strict=True) if version not in known
    }
    tasks = [partial(_content, path) for path in new.values()]
    here, each = Compute(workers=compute.workers), 1 + len(tasks) // _MOST_HANDOVERS
    known.update(zip(new, run_all(tasks, here, "comparing files", "threads", each), strict=True))
    keys = [known[version] for version in versions]
    atomic.write_text(memory, json.dumps(dict(zip(versions, keys, strict=True))))
    return keys


def _content(path: Path) -> str:
    if path.is_dir() and not is_dataset_folder(path):
        # Only the photos' EXIF data is read here, which is quicker than going through them all.
        return fingerprint(
            path.name, [str(p.relative_to(path)) for p in parts_of(path)], stamp(path)
        )
    return fingerprint(*map(file_fingerprint, parts_of(path)))
