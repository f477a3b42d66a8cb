"""The maps and plots that the UI shows beside the key assets. No run waits for them."""

from contextlib import suppress

import dagster as dg

from mixfunc_assets.errors import MixfuncError, NoResultError
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.results import open_results


def show(context: dg.SensorEvaluationContext, warehouse: Warehouse) -> None:
    """Draw the published results, and attach each picture to its asset."""
    from mixfunc_assets.report import cell_figures, drawing, zone_figures
    from mixfunc_assets.report.results import Results

    figures = {
        "zone_functions": zone_figures.zone_shares,
        "zone_mixture": zone_figures.dominant_function_and_mixture,
        "validation_k_curve": zone_figures.number_of_clusters,
        "validation_cell_functions": cell_figures.verb_clouds,
        "cells": cell_figures.verbs_imagery_and_fusion,
    }
    with suppress(MixfuncError), open_results(warehouse.published) as connection, drawing.style():
        results = Results(connection)
        for asset, draw in figures.items():
            try:
                picture = dg.MetadataValue.md(f"![]({drawing.as_data_url(draw(results), 'png')})")
                seen = dg.AssetObservation(asset, metadata={"figure": picture})
                context.instance.report_runless_asset_event(seen)
            except NoResultError:
                continue
            # A picture is not worth a refresh, which the same tick may have to start.
            except Exception:
                context.log.exception(f"The picture of {asset} could not be drawn.")
