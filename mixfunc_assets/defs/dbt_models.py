"""The dbt models as assets, and their tests as asset checks."""

from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg
import dagster_dbt

from mixfunc_assets.defs.metadata import describe
from mixfunc_assets.defs.months import materialised_months
from mixfunc_assets.fingerprints import DBT_PROJECT, code_fingerprint
from mixfunc_assets.store import monthly
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.dbt import Dbt

_GROUPS = ("monthly", "pooled", "own")


class _Translator(dagster_dbt.DagsterDbtTranslator):
    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        return dg.AssetKey(dbt_resource_props["name"])

    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str | None:
        return next((group for group in _GROUPS if group in dbt_resource_props["fqn"]), "pooled")


def dbt_models(
    dbt: Dbt, months: dg.PartitionsDefinition
) -> Iterator[tuple[dg.AssetsDefinition, str]]:
    """Each set of models, with the version of its code."""
    built_in = code_fingerprint(DBT_PROJECT)
    # The views are partitioned too: a backfill loses its way at an unpartitioned asset in between.
    yield _models(dbt, "monthly", months), built_in
    yield _models(dbt, "pooled", None), built_in
    if any("own" in node["tags"] for node in dbt.manifest["nodes"].values()):
        yield _models(dbt, "own", None), dbt.project.name


def _models(dbt: Dbt, tag: str, months: dg.PartitionsDefinition | None) -> dg.AssetsDefinition:
    @dagster_dbt.dbt_assets(
        manifest=dbt.manifest,
        select=f"tag:{tag}",
        name=f"dbt_{tag}",
        dagster_dbt_translator=_Translator(),
        partitions_def=months,
        backfill_policy=dg.BackfillPolicy.single_run() if months else None,
    )
    def models(
        context: dg.AssetExecutionContext, database: dg.ResourceParam[Database]
    ) -> Iterator[Any]:
        names = sorted(key.path[0] for key in context.selected_asset_keys)
        checks = {key.name: key for key in context.selected_asset_check_keys}
        with database.connect():
            monthly.forget_if_distrusted(database)
            before = {name: monthly.recipes(database, name) for name in names if months}
            results = dbt.build([*names, *checks])
            # In dbt's order: Dagster refuses an asset that comes before its dependency.
            for node in (result.node for result in results if result.status == "success"):
                is_view = node.config.materialized == "view"
                metadata = describe(database, node.name, is_view)
                if months:
                    yield materialised_months(
                        context, database, node.name, before[node.name], metadata
                    )
                else:
                    version = None if is_view else dg.DataVersion(database.digest(node.name))
                    yield dg.MaterializeResult(
                        asset_key=node.name, metadata=metadata, data_version=version
                    )
        for test in (result for result in results if result.node.name in checks):
            yield dg.AssetCheckResult(
                asset_key=checks[test.node.name].asset_key,
                check_name=test.node.name,
                passed=test.status == "pass",
                severity=dg.AssetCheckSeverity(test.node.config.severity.upper()),
                metadata={"failing_rows": test.failures},
            )

    return models
