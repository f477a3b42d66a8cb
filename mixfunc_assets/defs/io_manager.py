"""Each asset's frame is the table of its name in the private database."""

from dataclasses import dataclass, field

import dagster as dg
import pandas as pd

from mixfunc_assets.defs.metadata import describe
from mixfunc_assets.store.database import LEFT_OUT, Database, left_out

# Nothing that reads these depends on their order, and sorting them would take seconds.
_ANY_ORDER = {"all_cell_hours", "all_zone_days", "common_verbs"}
_SMALL_ROWS = 10_000


@dataclass
class Tables(dg.IOManager):
    database: Database
    # Why each table is empty whose kind of source the city lacks.
    absent: dict[str, str]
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
                context.add_output_metadata(describe(self.database, name))


@dg.io_manager(required_resource_keys={"database", "absent"})
def tables(context: dg.InitResourceContext) -> Tables:
    given = context.resources
    return Tables(given.database, given.absent)
