"""What `check` has to say about a source."""

import textwrap
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Finding:
    message: str
    # Beyond doubt, so that a run stops.
    is_fatal: bool = False


@dataclass
class Verdict:
    title: str
    facts: list[str] = field(default_factory=list)
    rows: "pd.DataFrame | None" = None
    findings: list[Finding] = field(default_factory=list)

    def __str__(self) -> str:
        lines = list(self.facts)
        if self.rows is not None:
            lines += self.rows.to_string(index=False, max_colwidth=48).splitlines()
        lines += [("ERROR " if f.is_fatal else "WARNING ") + f.message for f in self.findings]
        return "\n".join([self.title, textwrap.indent("\n".join(lines), "  ")])
