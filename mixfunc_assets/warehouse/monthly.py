"""Which months of which table are current."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from mixfunc_assets.fingerprints import fingerprint
from mixfunc_assets.warehouse.database import Database, literal, replace_table
from mixfunc_assets.warehouse.parts import Part


class MonthlyTables:
    def __init__(self, database: Database) -> None:
        self._database = database

    def register(self, name: str, parts: list[Part]) -> list[str]:
        """Make the parts the view `name`. Returns the months that differ from the last time."""
        names = defaultdict(list)
        for part in parts:
            names[part.month].append(part.path.name)
        inputs = {month: fingerprint(sorted(names[month])) for month in sorted(names)}
        before = self.inputs(name)
        files = ", ".join(literal(part.path) for part in parts)
        with self._database.connect() as connection:
            connection.begin()
            connection.execute(
                f"create or replace view {name} as from read_parquet([{files}], "
                "hive_partitioning = true, hive_types = {'month': varchar})"
            )
            connection.execute("delete from built_months where name = ?", [name])
            connection.execute(
                "insert into built_months select ?, unnest(?), unnest(?)",
                [name, list(inputs), list(inputs.values())],
            )
            connection.commit()
        return _differing(before, inputs)

    def inputs(self, name: str) -> dict[str, str]:
        rows = self._database.query("select month, inputs from built_months where name = ?", name)
        return dict(rows.to_numpy())

    @contextmanager
    def rebuilding(self, sources: dict[str, str]) -> Iterator[dict[str, list[str]]]:
        """List in `stale_months` where each dbt model differs from its source view.

        The months count as built only if the block succeeds.
        """
        stale = {}
        for model, source in sources.items():
            wanted, built = self.inputs(source), self.inputs(model)
            stale[model] = _differing(built, wanted)
        rows = [(model, month) for model, months in stale.items() for month in months]
        with self._database.connect() as connection:
            replace_table(
                connection,
                "stale_months",
                pd.DataFrame(rows, columns=["name", "month"], dtype="str"),
            )
            connection.execute(
                "insert or replace into built_months select *, 'unknown' from stale_months"
            )
        yield stale
        with self._database.connect() as connection:
            connection.begin()
            for model, source in sources.items():
                connection.execute("delete from built_months where name = ?", [model])
                connection.execute(
                    "insert into built_months "
                    "select ?, month, inputs from built_months where name = ?",
                    [model, source],
                )
            connection.commit()


def _differing(old: dict[str, str], new: dict[str, str]) -> list[str]:
    return sorted(month for month in old | new if old.get(month) != new.get(month))
