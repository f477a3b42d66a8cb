"""The published tables. One set of descriptions serves the database, Dagster and the docs."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from mixfunc_assets.fingerprints import DBT_PROJECT


@dataclass(frozen=True)
class Column:
    name: str
    data_type: str
    description: str


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]


@cache
def published_tables() -> dict[str, Table]:
    """The marts that dbt tags as published, and the tables that Python makes."""
    tables = []
    for path in sorted((Path(__file__).parent / "tables").glob("*.yml")):
        for name, table in _load(path).items():
            columns = tuple(Column(column, *about) for column, about in table["columns"].items())
            tables.append(Table(name, table["description"].strip(), columns))
    for path in sorted((DBT_PROJECT / "models" / "marts").glob("*.yml")):
        for model in _load(path)["models"]:
            if "published" in model.get("config", {}).get("tags", ()):
                columns = tuple(
                    Column(column["name"], column["data_type"], column["description"])
                    for column in model["columns"]
                )
                tables.append(Table(model["name"], model["description"].strip(), columns))
    return {table.name: table for table in sorted(tables, key=lambda table: table.name)}


def _load(path: Path) -> dict:
    return dict(yaml.safe_load(path.read_text(encoding="utf-8")))
