"""Zones for a city that has none: the blocks between its main roads."""

import heapq

import numpy as np
import pandas as pd
import shapely

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.grid import Grid
from mixfunc_assets.sources.maps.meanings import layers

# A road that ends this short of another still meets it: tiles cut roads, and ramps are left out.
_GAP_METRES = 25
# Narrower ground lies between the carriageways of one road.
_NARROW_METRES = 40


def blocks(boundary: shapely.Geometry, features: pd.DataFrame, min_hectares: float) -> pd.DataFrame:
    """`id` and `geometry` of each block, from north to south. Together they fill the boundary."""
    grid = Grid.around(np.array([boundary]), 1)
    [area] = grid.project(shapely.segmentize([boundary], 0.01))
    shapely.prepare(area)
    roads = shapely.from_wkb(features.loc[layers(features["tag"]) == "road", "geometry"])
    lines = shapely.get_parts(shapely.get_parts(grid.project(roads)))
    lines = lines[(shapely.get_dimensions(lines) == 1) & shapely.intersects(area, lines)]
    if not len(lines):
        raise MixfuncError(
            'grid = "roads" finds no main road within the boundary: no line of [[map_features]] '
            "has a tag from highway=motorway to highway=tertiary.\n"
            'Give an .osm.pbf that covers the city, or choose grid = "h3" under [zones].'
        )
    edges = shapely.union_all([*lines, *_bridges(lines), area.boundary])
    faces = shapely.get_parts(shapely.polygonize([edges]))
    faces = faces[shapely.contains(area, shapely.point_on_surface(faces))]
    groups = pd.Series(faces).groupby(_merged(faces, min_hectares * 10_000))
    merged = np.array([shapely.union_all(own.to_numpy()) for _, own in groups])
    x, y = shapely.get_coordinates(shapely.centroid(merged)).T
    shapes = grid.unproject(merged[np.lexsort((x, -y.round()))])
    shapes = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    ids = [f"B{number + 1}" for number in range(len(shapes))]
    return pd.DataFrame({"id": ids, "name": None, "geometry": shapely.to_wkb(shapes)})


def _bridges(lines: np.ndarray) -> np.ndarray:
    """Each loose end, carried straight on."""
    lines = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines)))
    tips, behind = (
        shapely.get_coordinates(shapely.get_point(lines, np.array(at)[:, None]).ravel())
        for at in ((0, -1), (1, -2))
    )
    _, same, counts = np.unique(tips, axis=0, return_inverse=True, return_counts=True)
    lengths = np.linalg.norm(tips - behind, axis=1)
    loose = (counts[same] == 1) & (lengths > 0)
    onward = (tips - behind)[loose] / lengths[loose, None] * _GAP_METRES
    return np.asarray(shapely.linestrings(np.stack([tips[loose], tips[loose] + onward], axis=1)))


def _merged(faces: np.ndarray, least_m2: float) -> np.ndarray:
    """The block of each face: the smallest joins the neighbour with which it shares most."""
    borders = _borders(faces)
    areas = shapely.area(faces)
    # A narrow face adds nothing to a block's size, so that a long median never becomes a block.
    sizes = np.where(2 * areas / shapely.length(faces) < _NARROW_METRES, 0, areas).tolist()
    joined, queue = np.arange(len(faces)), sorted(zip(sizes, range(len(faces)), strict=True))
    while queue and queue[0][0] < least_m2:
        size, face = heapq.heappop(queue)
        if size != sizes[face] or not (own := borders[face]):
            continue
        # Small neighbours go first, or the open country would swallow the town beside it.
        into = max(
            own,
            key=lambda other: (sizes[other] > 0, own[other] / max(sizes[other], least_m2) ** 0.5),
        )
        joined[face], borders[face] = into, {}
        for other, metres in own.items():
            del borders[other][face]
            if other != into:
                borders[into][other] = borders[other][into] = borders[into].get(other, 0) + metres
        sizes[into] += size
        heapq.heappush(queue, (sizes[into], into))
    while (joined != joined[joined]).any():
        joined = joined[joined]
    # An islet has no neighbour, and goes with the nearest block.
    is_small = np.bincount(joined, areas)[joined] < least_m2
    if not is_small.all():
        nearest = shapely.STRtree(faces[~is_small]).nearest(faces[is_small])
        joined[is_small] = joined[~is_small][nearest]
    return joined


def _borders(faces: np.ndarray) -> list[dict[int, float]]:
    """For each face, the metres that it shares with each neighbour."""
    rings, owners = shapely.get_rings(faces, return_index=True)
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    points, is_side = corners[:, 0] + 1j * corners[:, 1], ring[1:] == ring[:-1]
    # Faces come from one network of lines, so neighbours have the very same sides.
    ends = np.sort(np.c_[points[:-1], points[1:]][is_side], axis=1)
    sides = pd.DataFrame(ends.view(float), columns=["x0", "y0", "x1", "y1"])
    sides = sides.assign(face=owners[ring[1:]][is_side], metres=np.abs(ends[:, 1] - ends[:, 0]))
    pairs = sides.merge(sides.drop(columns="metres"), on=["x0", "y0", "x1", "y1"])
    shared = pairs[pairs["face_x"] != pairs["face_y"]].groupby(["face_x", "face_y"])["metres"].sum()
    borders: list[dict[int, float]] = [{} for _ in faces]
    for (one, other), metres in shared.items():
        borders[one][other] = metres
    return borders
