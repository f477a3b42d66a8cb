"""From users' files to located rows by month."""

from collections.abc import Iterator

import dagster as dg

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.ingest.geography import Geography
from mixfunc_assets.orchestration.metadata import describe
from mixfunc_assets.orchestration.months import report_months
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.orchestration.writer import WRITER
from mixfunc_assets.warehouse import parts, traced_trips, window
from mixfunc_assets.warehouse.monthly import MonthlyTables

TIMED_KINDS = ("trips", "posts")


def ingest_assets(site: Site) -> Iterator[dg.AssetsDefinition | dg.AssetSpec]:
    for kind in site.city.kinds:
        patterns = [
            p for source in site.city.sources if source.kind == kind for p in source.patterns
        ]
        if patterns:
            yield dg.AssetSpec(
                f"raw_{kind}",
                group_name=_group(kind),
                kinds={"file"},
                description=f"Your files of {kind.replace('_', ' ')}.",
                metadata={"files": ", ".join(patterns)},
            )
        yield _files_asset(site, kind, has_files=bool(patterns))
        if kind in TIMED_KINDS:
            yield _located_asset(site, kind)
    yield _window_asset(site)


def _group(kind: str) -> str:
    # The zones come before the other sources, which are checked against them.
    return "places" if kind == "zones" else "sources"


def _files_asset(site: Site, kind: str, has_files: bool) -> dg.AssetsDefinition:
    has_traces = kind == "trips" and bool(site.city.gps_traces)

    @dg.asset(
        name=f"{kind}_files",
        # A sample of every source is checked before time is spent on reading them whole.
        deps=[f"raw_{kind}"] * has_files
        + ["gps_traces_files"] * has_traces
        + ["source_findings"] * (kind != "zones"),
        group_name=_group(kind),
        kinds={"python", "parquet"},
        required_resource_keys=set(WRITER),
    )
    def files() -> dg.MaterializeResult:
        """One row per file, month and outcome. Only new and changed files are read."""
        ledger, derived = site.ledger(kind), None
        if has_traces:
            trace_files = site.database.read("gps_traces_files")
            derived = traced_trips.derive(site.ledger("gps_traces"), trace_files, ledger)
        rows, just_read = ledger.update(derived)
        with site.database.connect() as connection:
            site.database.write(f"{kind}_files", rows)
            metadata = describe(connection, f"{kind}_files")
        return dg.MaterializeResult(metadata=metadata | {"files_read": len(just_read)})

    return files


def _located_asset(site: Site, kind: str) -> dg.AssetsDefinition:
    name = f"located_{kind}"

    @dg.asset(
        name=name,
        deps=[f"{kind}_files", "zone_shapes"],
        description=f"One row per {kind[:-1]}, with its zone and cell. Whichever months are asked "
        "for, exactly those whose files or settings changed are rebuilt.",
        group_name="monthly",
        kinds={"python", "parquet"},
        partitions_def=site.partitions,
        backfill_policy=dg.BackfillPolicy.single_run(),
        required_resource_keys=set(WRITER),
    )
    def located(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
        with site.database.connect() as connection:
            changed = MonthlyTables(site.database).register(name, _locate(site, kind))
            _refuse_rows_outside_every_zone(site, kind)
            metadata = describe(connection, name)
        return report_months(context, name, changed, metadata)

    return located


def _locate(site: Site, kind: str) -> list[parts.Part]:
    geography = Geography(site.database.read("zone_shapes"), site.city.model.grid.cell_metres)
    rows = site.ledger(kind).parts(site.database.read(f"{kind}_files"))
    derived = site.warehouse.derived
    if kind == "posts":
        rows = parts.tokenise(rows, site.word_lists, derived / "tokenised", site.city.compute)
    locate = geography.locate_points if kind == "posts" else geography.locate_trips
    return parts.locate(rows, locate, geography.key, derived / "located" / kind, site.city.compute)


def _refuse_rows_outside_every_zone(site: Site, kind: str) -> None:
    zone = (
        "zone_number"
        if kind == "posts"
        else "coalesce(origin_zone_number, destination_zone_number)"
    )
    inside = site.database.query(f"select 1 from located_{kind} where {zone} is not null limit 1")
    if inside.empty:
        raise MixfuncError(
            f"None of the {kind} lies inside any zone.\n"
            f"Check the columns and crs under [{kind}] and [zones]."
        )


def _window_asset(site: Site) -> dg.AssetsDefinition:
    ledgers = [f"{kind}_files" for kind in TIMED_KINDS if kind in site.city.kinds]

    @dg.asset(
        deps=ledgers, group_name="pooled", kinds={"python"}, required_resource_keys=set(WRITER)
    )
    def analysis_window() -> dg.MaterializeResult:
        """One row: the months to pool, and the settings that the dbt models need."""
        with site.database.connect() as connection:
            files = [site.database.read(ledger) for ledger in ledgers]
            last = window.last_month_with_data(files, rolling=bool(site.city.model.window_months))
            site.database.write("analysis_window", window.analysis_row(site.city, last))
            return dg.MaterializeResult(metadata=describe(connection, "analysis_window"))

    return analysis_window
