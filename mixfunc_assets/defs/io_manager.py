"""Each asset's frame is the table of its name in the private database."""

from contextlib import suppress
from dataclasses import dataclass, field

import dagster as dg
import pandas as pd

from mixfunc_assets.defs.metadata import describe
from mixfunc_assets.store.database import LEFT_OUT, Database, left_out

# Nothing that reads these depends on their order, and sorting them would take seconds.
_ANY_ORDER = {"all_cell_hours", "all_zone_days", "common_verbs"}
_SMALL_ROWS = 10_000
_FIGURES = {
    "zone_functions": "zone_shares",
    "zone_mixture": "dominant_function_and_mixture",
    "validation_k_curve": "number_of_clusters",
    "validation_cell_functions": "verb_clouds",
    "cells": "verbs_imagery_and_fusion",
}


@dataclass
class Tables(dg.IOManager):
    database: Database
    # Why each table is empty whose kind of source the city lacks.
    absent: dict[str, str]
    draws_figures: bool
    # Many assets of a run read the same few.
    _small: dict[tuple, pd.DataFrame] = field(default_factory=dict)

    def load_input(self, context: dg.InputContext) -> pd.DataFrame | None:
        name = context.asset_key.path[-1]
        key = name, *(context.definition_metadata or {}).get("columns", ())
        if key in self._small:
            return self._small[key].copy()
        if reason := (self.absent | self.database.reasons()).get(name):
            is_optional = context.dagster_type.typing_type == pd.DataFrame | None
            return None if is_optional else left_out(reason, self.database.read(name))
        rows = self.database.read(name, name in _ANY_ORDER, key[1:])
        if len(rows) <= _SMALL_ROWS:
            self._small[key] = rows.copy()
        else:
            self.database.free_memory()
        return rows

    def handle_output(self, context: dg.OutputContext, rows: pd.DataFrame) -> None:
        name = context.asset_key.path[-1]
        with self.database.connect():
            self.database.write(name, rows)
            version = dg.DataVersion(self.database.digest(name))
            dg.OpExecutionContext.get().set_data_version(context.asset_key, version)
            if LEFT_OUT in rows.attrs:
                context.add_output_metadata({"left_out_because": rows.attrs[LEFT_OUT]})
            else:
                context.add_output_metadata(describe(self.database, name) | self._figure(name))

    def _figure(self, table: str) -> dict[str, dg.MetadataValue]:
        """The report's figure of a key asset."""
        if not (self.draws_figures and table in _FIGURES):
            return {}
        from mixfunc_assets.report import cell_figures, drawing, zone_figures
        from mixfunc_assets.report.results import Results

        figures = {draw.__name__: draw for draw in (*zone_figures.FIGURES, *cell_figures.FIGURES)}
        # A picture in the UI is not worth a result.
        with self.database.connect() as connection, drawing.style(), suppress(Exception):
            figure = figures[_FIGURES[table]](Results(connection, {"zones": "zone_shapes"}))
            return {"figure": dg.MetadataValue.md(f"![]({drawing.as_data_url(figure, 'png')})")}
        return {}


@dg.io_manager(required_resource_keys={"database", "absent", "draws_figures"})
def tables(context: dg.InitResourceContext) -> Tables:
    given = context.resources
    return Tables(given.database, given.absent, given.draws_figures)
