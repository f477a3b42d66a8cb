"""Zones and cells."""

import pandas as pd

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.ingest import zones as zone_files
from mixfunc_assets.ingest.geography import Geography
from mixfunc_assets.onboarding.checking import check_sources
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.orchestration.step import Steps
from mixfunc_assets.settings.model import Grid
from mixfunc_assets.settings.sources import Zones
from mixfunc_assets.warehouse import paths

steps = Steps("places")


@steps.add()
def zones_rows(zones_files: pd.DataFrame, zones: Zones, site: Site) -> pd.DataFrame:
    """One row per row of the zone files, kept or with the reason why not."""
    rows = site.ledger("zones").undated_rows(zones_files)
    return zone_files.judge_rows(rows, has_ids="id" in zones.columns)


@steps.add()
def zone_shapes(zones_rows: pd.DataFrame, zones: Zones, grid: Grid) -> pd.DataFrame:
    """One row per zone: its polygons as one valid shape in WGS84."""
    return zone_files.merge(zone_files.outlines(zones_rows, zones), grid.cell_metres)


@steps.add(always=True)
def source_findings(zone_shapes: pd.DataFrame, grid: Grid, site: Site) -> pd.DataFrame:
    """One row per doubt about a sample of the sources. An unmistakable fault stops the run."""
    verdicts = check_sources(site.city, Geography(zone_shapes, grid.cell_metres))
    findings = [finding for verdict in verdicts for finding in verdict.findings]
    for finding in findings:
        if finding.is_fatal:
            raise MixfuncError(finding.message)
    shorten = paths.shortener(site.city, site.warehouse.root)
    return pd.DataFrame({"finding": [shorten(found.message) for found in findings]}, dtype="str")


@steps.add()
def grid_cells(zone_shapes: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """One row per square cell that touches a zone."""
    geography = Geography(zone_shapes, grid.cell_metres)
    return geography.grid.cells_touching(geography.shapes)
