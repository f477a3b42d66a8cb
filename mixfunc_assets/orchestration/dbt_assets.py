"""The dbt models as assets, and their tests as asset checks."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg
import dagster_dbt

from mixfunc_assets.orchestration.dbt_runner import Dbt
from mixfunc_assets.orchestration.metadata import describe
from mixfunc_assets.orchestration.months import report_months
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.orchestration.writer import WRITER
from mixfunc_assets.warehouse.monthly import MonthlyTables

_GROUPS = {"staging": "monthly", "monthly": "monthly", "pooled": "pooled"}


class _Translator(dagster_dbt.DagsterDbtTranslator):
    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        return dg.AssetKey(dbt_resource_props["name"])

    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str | None:
        return next((_GROUPS[tag] for tag in dbt_resource_props["tags"] if tag in _GROUPS), None)


def dbt_assets(site: Site) -> list[dg.AssetsDefinition]:
    dbt = Dbt(site)
    manifest = json.loads(dbt.manifest_path().read_text(encoding="utf-8"))
    return [_layer(site, dbt, manifest, tag) for tag in _GROUPS]


def _layer(site: Site, dbt: Dbt, manifest: dict[str, Any], tag: str) -> dg.AssetsDefinition:
    is_monthly = tag == "monthly"

    @dagster_dbt.dbt_assets(
        manifest=manifest,
        select=f"tag:{tag}",
        name=f"dbt_{tag}",
        dagster_dbt_translator=_Translator(),
        partitions_def=site.partitions if is_monthly else None,
        backfill_policy=dg.BackfillPolicy.single_run() if is_monthly else None,
        required_resource_keys=set(WRITER),
    )
    def layer(context: dg.AssetExecutionContext) -> Iterator[Any]:
        models = sorted(key.path[0] for key in context.selected_asset_keys)
        checks = {key.name: key for key in context.selected_asset_check_keys}
        sources = {
            model: "located_posts" if model.endswith("posts") else "located_trips"
            for model in models
            if is_monthly
        }
        with site.database.connect() as connection:
            with MonthlyTables(site.database).rebuilding(sources) as stale:
                results = dbt.run("build", [*models, *checks])
            # In dbt's order: Dagster refuses an asset that comes before its dependency.
            built = [result.node.name for result in results if result.status == "success"]
            described = {model: describe(connection, model) for model in built if model in models}
        for model, metadata in described.items():
            if is_monthly:
                yield report_months(context, model, stale[model], metadata)
            else:
                yield dg.MaterializeResult(asset_key=model, metadata=metadata)
        for test in (result for result in results if result.node.name in checks):
            yield dg.AssetCheckResult(
                asset_key=checks[test.node.name].asset_key,
                check_name=test.node.name,
                passed=test.status == "pass",
                severity=dg.AssetCheckSeverity(test.node.config.severity.upper()),
                metadata={"failing_rows": test.failures},
            )

    return layer
