"""What Dagster's UI shows of a table."""

import re
from typing import Any

import dagster as dg
import duckdb

# What identifies a person stays out of the run history.
_PRIVATE = {"user", "user_key", "lon", "lat", "x_metres", "y_metres", "tokens", "verbs", "topics"}
_PREVIEW_ROWS = 5


def describe(
    connection: duckdb.DuckDBPyConnection, table: str, preview: bool = True
) -> dict[str, Any]:
    relation = connection.sql(f"from {table}")
    types = dict(zip(relation.columns, map(str, relation.types), strict=True))
    columns = [dg.TableColumn(name, type_) for name, type_ in types.items()]
    metadata = {
        "dagster/row_count": relation.shape[0],
        "dagster/column_schema": dg.TableSchema(columns),
    }
    if preview:
        shown = [name for name, type_ in types.items() if name not in _PRIVATE and type_ != "BLOB"]
        rows = relation.select(*shown).limit(_PREVIEW_ROWS).fetchall()
        lines = [map(_as_text, shown), ["---"] * len(shown), *(map(_as_text, row) for row in rows)]
        metadata["preview"] = dg.MetadataValue.md("\n".join(f"|{'|'.join(x)}|" for x in lines))
    return metadata


def _as_text(value: object) -> str:
    text = f"{value:.4g}" if isinstance(value, float) else " ".join(str(value).split())[:48]
    return re.sub(r"([^\w\s])", lambda sign: "\\" * sign[1].isascii() + sign[1], text)
