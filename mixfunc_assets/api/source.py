"""A source with the answers that its values do not give."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


class Source:
    """A frame, or a file or pattern, with any keys of its section in the settings.

    >>> Source(trips, columns={"start_time": "t0", "end_time": None}, crs=2263)
    >>> Source(lots, classes={"residential": [1, 2], "commercial": [5]})
    >>> Source(bbox=(13.1, 52.3, 13.8, 52.7), grid="h3")

    `columns` gives roles their columns; None leaves an optional role out. What is not given is
    found as by `mixfunc init`.
    """

    def __init__(
        self,
        data: "pd.DataFrame | str | os.PathLike[str] | None" = None,
        *,
        columns: Mapping[str, Any] | None = None,
        classes: Mapping[str, Any] | None = None,
        crs: Any = None,
        time_format: str | None = None,
        **keys: Any,
    ) -> None:
        self.data = data
        self.columns = dict(columns or {})
        keys |= {"classes": classes, "crs": crs, "time_format": time_format}
        self.keys = {key: value for key, value in keys.items() if value is not None}

    def __repr__(self) -> str:
        keys = "".join(f", {key}={value!r}" for key, value in self.keys.items())
        return f"Source({type(self.data).__name__}, columns={self.columns}{keys})"
