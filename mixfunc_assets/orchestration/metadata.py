"""What Dagster's UI shows of a table."""

import re
from contextlib import suppress
from typing import Any

import dagster as dg
import duckdb

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.warehouse.database import identifier
from mixfunc_assets.warehouse.dictionary import published_tables

_PREVIEW_ROWS = 5
_FIGURES = {
    "zone_functions": "zone_shares",
    "zone_mixture": "dominant_function_and_mixture",
    "validation_k_curve": "number_of_clusters",
    "validation_cell_functions": "verb_clouds",
    "cells": "verbs_imagery_and_fusion",
}


def describe(connection: duckdb.DuckDBPyConnection, table: str) -> dict[str, Any]:
    relation = connection.sql(f"from {table}")
    types = dict(zip(relation.columns, map(str, relation.types), strict=True))
    published = published_tables().get(table)
    meanings = {c.name: c.description for c in published.columns} if published else {}
    columns = [dg.TableColumn(name, type_, meanings.get(name)) for name, type_ in types.items()]
    facts = {
        "dagster/row_count": relation.shape[0],
        "dagster/column_schema": dg.TableSchema(columns),
    }
    # The run history outlives the data, so it shows only what may be published.
    if published:
        shown = [c.name for c in published.columns if c.data_type != "blob"]
        rows = relation.select(*map(identifier, shown)).limit(_PREVIEW_ROWS).fetchall()
        lines = [map(_as_text, shown), ["---"] * len(shown), *(map(_as_text, row) for row in rows)]
        facts["preview"] = dg.MetadataValue.md("\n".join(f"|{'|'.join(x)}|" for x in lines))
    return facts


def _as_text(value: object) -> str:
    text = f"{value:.4g}" if isinstance(value, float) else " ".join(str(value).split())[:48]
    return re.sub(r"([^\w\s])", lambda sign: "\\" * sign[1].isascii() + sign[1], text)


def figure(connection: duckdb.DuckDBPyConnection, table: str) -> dict[str, Any]:
    """The report's figure of a key asset."""
    if table not in _FIGURES:
        return {}
    from mixfunc_assets.report import cell_figures, drawing, zone_figures
    from mixfunc_assets.report.results import Results

    draw = {f.__name__: f for f in (*zone_figures.FIGURES, *cell_figures.FIGURES)}[_FIGURES[table]]
    with drawing.style(), suppress(NoResultError):
        url = drawing.as_data_url(draw(Results(connection, {"zones": "zone_shapes"})), "png")
        return {"figure": dg.MetadataValue.md(f"![{table}]({url})")}
    return {}
