"""Users' files as observed assets, so that the UI shows what is made from changed ones as stale."""

from collections.abc import Iterator

import dagster as dg

from mixfunc_assets.settings import City
from mixfunc_assets.settings.districts import Level
from mixfunc_assets.sources import KINDS
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.freshness import Freshness

_FILED = (*KINDS, Level.kind)


def raw_files(city: City, warehouse: Warehouse) -> dg.AssetsDefinition:
    @dg.multi_observable_source_asset(specs=[_spec(city, kind) for kind in _FILED], can_subset=True)
    def observe_files(context: dg.AssetExecutionContext) -> Iterator[dg.ObserveResult]:
        versions = _versions(Freshness(city, warehouse))
        for key in context.selected_asset_keys:
            yield dg.ObserveResult(asset_key=key, data_version=dg.DataVersion(versions[key]))

    return observe_files


def report_files(instance: dg.DagsterInstance, freshness: Freshness) -> None:
    """Observe the files that have changed, without a run."""
    for key, version in _versions(freshness).items():
        tags = {"dagster/data_version": version}
        last = instance.fetch_observations(key, limit=1).records
        if not (last and last[0].asset_observation and last[0].asset_observation.tags == tags):
            instance.report_runless_asset_event(dg.AssetObservation(key, tags=tags))


def _versions(freshness: Freshness) -> dict[dg.AssetKey, str]:
    return {dg.AssetKey(f"raw_{kind}"): freshness.raw.get(f"raw_{kind}", "none") for kind in _FILED}


def _spec(city: City, kind: str) -> dg.AssetSpec:
    patterns = [p for source in city.inputs if source.kind == kind for p in source.patterns]
    return dg.AssetSpec(
        f"raw_{kind}",
        group_name="files",
        kinds={"file"},
        description=f"Your files of {kind.replace('_', ' ')}.",
        metadata={"files": ", ".join(patterns) or "none"},
    )
