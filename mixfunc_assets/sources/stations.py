"""The places of the stations that trips and counts name by their ids."""

from pathlib import Path
from typing import TYPE_CHECKING

from mixfunc_assets.guessing.verdict import Finding, Verdict
from mixfunc_assets.settings.roles import Code, Text
from mixfunc_assets.sources.kind import Undated

if TYPE_CHECKING:
    import pandas as pd

    from mixfunc_assets.guessing.sampling import Sample


class Stations(Undated, frozen=True):
    kind = "stations"
    is_single = True
    holds_words = True
    roles = {
        "id": Code(
            required=True,
            names=(
                r"^(station|stop|dock|terminal)(id|code|no|num|number)$|^站点?(编号|代码|id)$",
                r"^(id|code|number|编号)$",
                r"(id|code)$",
                r"^(station|stop)(name)?$",
            ),
        ),
        "name": Text(names=(r"^(station|stop)?name$|^station$|站名|名称", r"name")),
    }

    def review(
        self, rows: "pd.DataFrame", samples: "list[Sample]", folder: Path, verdict: Verdict
    ) -> None:
        from mixfunc_assets.sources.station_places import judge_rows

        judged = judge_rows(rows)
        if len(ids := judged.loc[judged["outcome"] == "conflicting_places", "id"].unique()):
            message = (
                f"stations {', '.join(ids[:8])} are each listed at places far apart, so they count "
                "as unknown. Keep one place for each id."
            )
            verdict.findings.append(Finding(f"{samples[0].file.name}: {message}"))
