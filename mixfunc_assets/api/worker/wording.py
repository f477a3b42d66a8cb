"""Messages about a settings file, for a caller who has frames and arguments."""

import re
from collections.abc import Sequence
from pathlib import Path

from mixfunc_assets.api.request import Given
from mixfunc_assets.sources import KINDS

_KIND = f"({'|'.join(KINDS)})"
_TERMS = [
    (rf"\b[Uu]nder \[+{_KIND}\.(\w+)\]+", r"in \1=mixfunc.Source(..., \2={...})"),
    (rf"\b[Uu]nder \[+{_KIND}\]+", r"in \1=mixfunc.Source(...)"),
    (r"\b[Uu]nder \[city\]", "in run()"),
    (r"\b[Uu]nder \[(model|privacy|compute)\]", r"in \1={...}"),
    (r"\b[Uu]nder \[model\.(\w+)\]", r'in model={"\1": {...}}'),
    (rf"\[\[?{_KIND}\]\]?", r"\1="),
    (", or to a position from 1", ""),
    ("delete the line", "give None"),
    (r"with --warehouse \S*/frames/\S+\.(?=\s|$)", "with warehouse=."),
    (r"^city\.", ""),
]


def for_python(message: str, sources: Sequence[Given]) -> str:
    for given in sources:
        if given.is_frame and given.files:
            file = rf"(?:[^\s\"]*/)?{re.escape(Path(given.files).stem)}(?:-\w+)?\.parquet"
            message = re.sub(file, given.label, message.replace(given.files, given.label))
    for pattern, replacement in _TERMS:
        message = re.sub(pattern, replacement, message)
    return message
