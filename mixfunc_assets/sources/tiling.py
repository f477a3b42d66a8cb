"""Zones for a city that has none: squares or H3 hexagons over its boundary."""

import h3
import numpy as np
import pandas as pd
import shapely

from mixfunc_assets import limits
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading import antimeridian
from mixfunc_assets.reading.grid import Grid
from mixfunc_assets.sources.zones import Zones


def tile(boundary: shapely.Geometry, settings: Zones) -> pd.DataFrame:
    """`id` and `geometry` of each tile that overlaps the boundary, clipped to it."""
    area = np.array([boundary])
    grid = Grid.around(area, settings.size_metres)
    is_square = settings.grid == "square"
    each = (
        settings.size_metres**2
        if is_square
        else h3.average_hexagon_area(settings.h3_resolution, "m^2")
    )
    if (count := shapely.area(grid.project(area))[0] / each) > limits.ZONES:
        raise MixfuncError(
            f"The grid would have {count:,.0f} zones, over the limit of {limits.ZONES:,}.\n"
            f"{'Raise size_metres' if is_square else 'Lower h3_resolution'} under [zones]."
        )
    if is_square:
        squares = grid.cells_touching(area)
        ids, tiles = squares["cell_id"].tolist(), shapely.from_wkb(squares["geometry"].to_numpy())
    else:
        outline = h3.geo_to_h3shape(boundary)
        ids = sorted(
            set(h3.h3shape_to_cells_experimental(outline, settings.h3_resolution, "overlap"))
        )
        tiles = np.array([shapely.Polygon(np.fliplr(h3.cell_to_boundary(id_))) for id_ in ids])
        tiles = antimeridian.cut(antimeridian.joined(tiles))
    clipped = shapely.intersection(tiles, boundary)
    rows = pd.DataFrame({"id": ids, "name": None, "geometry": shapely.to_wkb(clipped)})
    return rows[shapely.area(clipped) > 1e-6 * shapely.area(tiles)]
