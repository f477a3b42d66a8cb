"""From street images to a vector for each street point."""

import pandas as pd

from mixfunc_assets.embeddings.street_views import join_headings
from mixfunc_assets.embeddings.weights import find_weights
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.ingest import street_images
from mixfunc_assets.ingest.geography import Geography
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.orchestration.step import Steps
from mixfunc_assets.settings.model import Grid, Imagery
from mixfunc_assets.warehouse.image_store import ImageStore

steps = Steps("cell_method")


# Always run: an image can change while its index does not.
@steps.add("pytorch", always=True)
def street_images_rows(
    street_images_files: pd.DataFrame,
    zone_shapes: pd.DataFrame,
    grid_cells: pd.DataFrame,
    grid: Grid,
    imagery: Imagery,
    site: Site,
) -> pd.DataFrame:
    """One row per listed image: encoded by ResNet-18, or with the reason why not."""
    rows = street_images.judge_rows(
        site.ledger("street_images").undated_rows(street_images_files),
        site.city.path.parent,
        Geography(zone_shapes, grid.cell_metres),
        grid_cells,
        imagery.points_per_cell,
    )
    wanted = rows["outcome"] == "kept"
    try:
        store = ImageStore(site.warehouse, find_weights(imagery.weights))
    except NoResultError:
        # The verbs go on without images, and `street_points` says why.
        return rows.assign(outcome=rows["outcome"].mask(wanted, "no_weights"))
    encoded = store.update(rows.loc[wanted, "path"], site.city.compute)
    outcome = rows["outcome"].mask(wanted, encoded["outcome"])
    return rows.assign(outcome=outcome, image_key=encoded["image_key"], store=store.name)


@steps.add()
def street_points(street_images_rows: pd.DataFrame, imagery: Imagery, site: Site) -> pd.DataFrame:
    """One row per street point: the features of its four views, reduced by SVD and joined."""
    store = ImageStore(site.warehouse, find_weights(imagery.weights))
    kept = street_images_rows[street_images_rows["outcome"] == "kept"]
    if kept.empty:
        raise NoResultError("No street image is both inside the zones and readable.")
    return join_headings(kept, store.features(kept["image_key"]), imagery.components)
