"""The last asset: the files that users open."""

import dagster as dg
from dagster import ResourceParam as Resource

from mixfunc_assets.export.release import publish
from mixfunc_assets.settings import City
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.dictionary import Column, Table, published_tables
from mixfunc_assets.store.folder import Warehouse


def publishing_asset(assets: list[dg.AssetsDefinition]) -> dg.AssetsDefinition:
    specs = {spec.key.path[-1]: spec for asset in assets for spec in asset.specs}
    read = {dep.asset_key for spec in specs.values() for dep in spec.deps}
    own = [s for n, s in specs.items() if "published" in s.tags and n not in published_tables()]
    # The ends of the graph too, so that publishing waits for every asset.
    deps = [
        s.key for n, s in specs.items() if n in published_tables() or s in own or s.key not in read
    ]

    @dg.asset(deps=deps, group_name="results", kinds={"duckdb"})
    def published(
        city: Resource[City],
        warehouse: Resource[Warehouse],
        database: Resource[Database],
        absent: Resource[dict],
    ) -> dg.MaterializeResult:
        """`mixfunc.duckdb` and `report.html`, built anew and then renamed into place."""
        publish(city, warehouse, database, absent, [_as_table(spec, database) for spec in own])
        files = {path.name: dg.MetadataValue.path(path) for path in warehouse.outputs}
        return dg.MaterializeResult(metadata=files)

    return published


def _as_table(spec: dg.AssetSpec, database: Database) -> Table:
    name, schema = spec.key.path[-1], spec.metadata.get("dagster/column_schema")
    meanings = {column.name: column.description for column in getattr(schema, "columns", ())}
    columns = (Column(c, type_, meanings.get(c) or "") for c, type_ in database.types(name).items())
    return Table(name, (spec.description or "").split("\n\n")[0], tuple(columns))
