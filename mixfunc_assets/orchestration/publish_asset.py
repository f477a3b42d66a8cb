"""The last asset: the file that users open."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import dagster as dg
import duckdb
import pandas as pd

import mixfunc_assets
from mixfunc_assets import atomic
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.orchestration.writer import WRITER
from mixfunc_assets.warehouse import freshness, paths, publishing, summary, swapping
from mixfunc_assets.warehouse.dictionary import published_tables
from mixfunc_assets.warehouse.folder import FORMAT_VERSION

_LIBRARIES = ("dagster", "dbt-core", "duckdb", "torch", "gensim", "pecanpy", "scikit-fuzzy")
_RESULTS = ("zone_functions", "cell_functions")


def publish_asset(
    site: Site, in_graph: Collection[str], lacking: dict[str, str]
) -> dg.AssetsDefinition:
    """`lacking` says why a table is not in the graph."""
    tables = [name for name in published_tables() if name in in_graph]

    @dg.asset(
        deps=tables, group_name="results", kinds={"duckdb"}, required_resource_keys=set(WRITER)
    )
    def published(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
        """`mixfunc.duckdb` and `report.html`, built anew and then renamed into place."""
        left_out = _skipped(site, tables) | {
            n: why for n, why in lacking.items() if n in published_tables()
        }
        if all(name in left_out for name in _RESULTS):
            reasons = dict.fromkeys(left_out[name] for name in _RESULTS)
            raise MixfuncError("\n".join(["Neither method has a result.", *reasons]))

        reasons_table = pd.DataFrame(
            left_out.items(), columns=["table_name", "reason"], dtype="str"
        )
        shorten = paths.shortener(site.city, site.warehouse.root)
        filled = [name for name in published_tables() if name not in left_out]
        with (
            atomic.replacing(site.warehouse.report) as report,
            swapping.next_version(site.warehouse.published) as (draft, notice),
            site.database.connect(),
        ):
            site.database.write("left_out", reasons_table.map(shorten))
            site.database.write("about", _about(site, left_out, notice).map(shorten))
            # Side by side, since drawing keeps only one core busy.
            with publishing.preview(site.database, filled) as results, ThreadPoolExecutor() as pool:
                building = pool.submit(publishing.build, site.database, filled, draft)
                report.write_text(_report(results), encoding="utf-8")
                building.result()
        if _covers_everything(context.run, in_graph):
            _mark_current(site, context.resources.writer)
        path = dg.MetadataValue.path(site.warehouse.published)
        return dg.MaterializeResult(
            metadata={
                "path": path,
                "report": dg.MetadataValue.path(site.warehouse.report),
                "tables_filled": len(filled),
            }
        )

    return published


def _report(results: duckdb.DuckDBPyConnection) -> str:
    from mixfunc_assets.report import page
    from mixfunc_assets.report.results import Results

    return page.render(Results(results), summary.warnings(results))


def _covers_everything(run: dg.DagsterRun, in_graph: Collection[str]) -> bool:
    """Only then is the published file sure to follow from the files as they are."""
    selected = {key.path[0] for key in run.asset_selection or ()}
    left = [
        name
        for name in in_graph
        if selected and name not in selected and not name.startswith("raw_")
    ]
    return not left and run.parent_run_id is None


def _mark_current(site: Site, inputs: str) -> None:
    images = pd.DataFrame(columns=["path", "outcome"])
    if site.city.street_images:
        images = site.database.query(
            "select path, outcome from street_images_rows "
            "where outcome in ('kept', 'no_weights') or outcome like '%_image'"
        )
    if not (images["outcome"] == "no_weights").any():
        freshness.mark_current(site.warehouse, inputs, images["path"].tolist())


def _skipped(site: Site, tables: list[str]) -> dict[str, str]:
    rows = site.database.query("from step_results where skipped_because is not null")
    return {
        name: why for name, why in rows[["name", "skipped_because"]].to_numpy() if name in tables
    }


def _fusion(site: Site, left_out: dict[str, str]) -> str:
    """What fills in for the verbs of sparse cells."""
    trust = site.database.query(
        "select max(image_weight / (1 - verb_weight)) from cell_functions where verb_weight < 1"
    ).iat[0, 0]
    if trust > 0:
        return (
            f"Sparse cells are filled from street images, which count {trust:.0%} against "
            "the surrounding verbs."
        )
    how = (
        "shrunk toward the verbs around them"
        if site.city.model.fusion.shrink
        else "left as they are"
    )
    why = left_out.get("validation_imagery", "The images showed no skill in held-out blocks.")
    if not site.city.street_images:
        why = "No street images were given."
    return f"Sparse cells are {how}, without imagery. {why}"


def _about(site: Site, left_out: dict[str, str], notice: str | None) -> pd.DataFrame:
    window = site.database.read("analysis_window").iloc[0]
    facts = {
        "format_version": FORMAT_VERSION,
        "product_version": mixfunc_assets.__version__,
        "libraries": ", ".join(f"{name} {version(name)}" for name in _LIBRARIES),
        "city": site.city.city.name,
        "window_first_month": window["first_month"],
        "window_last_month": window["last_month"],
        "settings": site.city.model_dump_json(exclude={"compute"}),
    }
    if notice:
        facts["notice"] = notice
    if "cell_functions" not in left_out:
        facts["fusion"] = _fusion(site, left_out)
    return pd.DataFrame({"key": list(facts), "value": list(map(str, facts.values()))})
