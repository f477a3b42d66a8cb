"""What Dagster's UI shows of a table."""

import re
from typing import Any

import dagster as dg

from mixfunc_assets.store.database import Database
from mixfunc_assets.store.dictionary import identifier, published_tables

_PREVIEW_ROWS = 5


def describe(database: Database, table: str, is_view: bool = False) -> dict[str, Any]:
    """A view's rows are not counted, since that would compute it."""
    types = database.types(table)
    published = published_tables().get(table)
    meanings = {c.name: c.description for c in published.columns} if published else {}
    columns = [dg.TableColumn(name, type_, meanings.get(name)) for name, type_ in types.items()]
    facts: dict[str, Any] = {"dagster/column_schema": dg.TableSchema(columns)}
    if not is_view:
        counted = database.query(f"select count(*) from {identifier(table)}")
        facts["dagster/row_count"] = int(counted.iat[0, 0])
    # The run history outlives the data, so it shows only what may be published.
    if published:
        shown = [c.name for c in published.columns if c.data_type != "blob"]
        rows = database.query(
            f"select {', '.join(map(identifier, shown))} from {table} limit {_PREVIEW_ROWS}"
        ).to_numpy()
        lines = [map(_as_text, shown), ["---"] * len(shown), *(map(_as_text, row) for row in rows)]
        facts["preview"] = dg.MetadataValue.md("\n".join(f"|{'|'.join(x)}|" for x in lines))
    return facts


def _as_text(value: object) -> str:
    text = f"{value:.4g}" if isinstance(value, float) else " ".join(str(value).split())[:48]
    return re.sub(r"([^\w\s])", lambda sign: "\\" * sign[1].isascii() + sign[1], text)
