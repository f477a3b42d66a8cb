"""Located rows as a view, with the recipe of each month. dbt's monthly models compare theirs."""

from collections import defaultdict

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.fingerprints import fingerprint
from mixfunc_assets.store.database import Database, literal
from mixfunc_assets.store.parts import Part


def register(database: Database, name: str, parts: list[Part]) -> None:
    """Make the parts the view `name`."""
    names = defaultdict(list)
    for part in parts:
        if part.row_count:
            names[part.month].append(part.path.name)
    files = ", ".join(literal(part.path) for part in parts)
    with database.connect() as connection:
        connection.begin()
        connection.execute(
            f"create or replace view {name} as from read_parquet([{files}], "
            "hive_partitioning = true, hive_types = {'month': varchar})"
        )
        connection.execute("delete from built_months where name = ?", [name])
        connection.execute(
            "insert into built_months select ?, unnest(?), unnest(?)",
            [name, list(names), [fingerprint(sorted(own)) for own in names.values()]],
        )
        connection.commit()
        inside = (
            f"from (select greatest(*columns('zone_number$')) z from {name}) where z >= 0 limit 1"
        )
        if names and not connection.sql(inside).fetchall():
            kind = name.removeprefix("located_")
            raise MixfuncError(
                f"None of the {kind} lies inside any zone.\n"
                f"Check the columns and crs under [{kind}] and [zones]."
            )


def recipes(database: Database, name: str) -> dict[str, str]:
    """By month."""
    rows = database.query("select month, inputs from built_months where name = ?", name)
    return dict(rows.to_numpy())


def distrust(database: Database) -> None:
    """Before dbt runs with options of the user's, under which a month may come out incomplete."""
    with database.connect() as connection:
        connection.execute("insert into built_months (name) values ('distrusted')")


def forget_if_distrusted(database: Database) -> None:
    with database.connect() as connection:
        connection.execute("""
            update built_months set inputs = 'unknown'
            where name not like 'located_%' and 'distrusted' in (select name from built_months);
            delete from built_months where name = 'distrusted'
        """)
