"""Telling Dagster which monthly partitions a run rebuilt."""

from typing import Any

import dagster as dg


def report_months(
    context: dg.AssetExecutionContext, name: str, rebuilt: list[str], metadata: dict[str, Any]
) -> dg.MaterializeResult:
    """A file's months are known only once it is read, so no run can ask for them beforehand."""
    has_range = context.has_partition_key or context.has_partition_key_range
    asked_for = set(context.partition_keys) if has_range else set()
    for month in sorted(set(rebuilt) - asked_for):
        context.log_event(dg.AssetMaterialization(name, partition=month))
    return dg.MaterializeResult(
        asset_key=name, metadata=metadata | {"months_rebuilt": len(rebuilt)}
    )
