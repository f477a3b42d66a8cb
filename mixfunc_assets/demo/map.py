"""The synthetic city's map. Like a real one, it shows some things well and others hardly."""

import numpy as np
import pandas as pd
import shapely

from mixfunc_assets.demo.plan import FUNCTIONS, Plan

# The places of a well-mapped zone that has only this function, and the tags that they have.
_PLACES = {
    "commercial": (90, ("shop=clothes", "shop=convenience", "amenity=cafe", "office=company")),
    "recreational": (70, ("amenity=bar", "amenity=pub", "amenity=nightclub", "amenity=theatre")),
    "residential": (6, ("shop=convenience", "leisure=playground")),
}
# From which share a zone has such an area, the chance that it is mapped, its tag and its name.
_AREAS = {
    "outdoor": (0.15, 0.85, "leisure=park", "{} Park"),
    "transport": (0.3, 0.8, "landuse=railway", "{} Station"),
    "residential": (0.4, 0.4, "landuse=residential", "{} Estate"),
}
_SYLLABLES = (
    ("Ash", "Bram", "Cold", "Dun", "Elm", "Fern", "Glen", "Hol", "Kings", "Lang", "Mar", "Nor"),
    ("bury", "combe", "field", "gate", "ham", "ley", "mead", "stow", "ton", "wick", "worth"),
)
_ZONES_PER_SCHOOL, _ZONES_PER_QUARTER = 12, 4
_METRES_BETWEEN_ROADS = 900

Feature = tuple[str, str, shapely.Geometry]


def draw_features(plan: Plan, rng: np.random.Generator) -> pd.DataFrame:
    """`tag`, `name` and `geometry` as WKT."""
    features = [*_areas(plan, rng), *_places(plan, rng), *_background(plan, rng)]
    rows = pd.DataFrame(features, columns=["tag", "name", "geometry"])
    shapes = plan.grid.unproject(rows["geometry"].to_numpy())
    return rows.assign(geometry=shapely.to_wkt(shapes, rounding_precision=6))


def _areas(plan: Plan, rng: np.random.Generator) -> list[Feature]:
    """Strips of a zone, side by side. Their ground follows the share only roughly."""
    found = []
    for outline, shares in zip(plan.outlines, plan.shares, strict=True):
        west, south, east, north = outline.bounds
        inner, width = outline.buffer(-20, join_style="mitre"), east - west
        for function, (least, chance, tag, name) in _AREAS.items():
            if (share := shares[FUNCTIONS.index(function)]) >= least and rng.random() < chance:
                edge = west + width * share * rng.lognormal(0, 0.25)
                if (strip := inner & shapely.box(west, south, edge, north)).area:
                    found.append((tag, name.format(_name(rng)), strip))
                west = edge
    return found


def _places(plan: Plan, rng: np.random.Generator) -> list[Feature]:
    zones = np.arange(len(plan.shares))
    # Mappers have been through some zones far more thoroughly than through others.
    care = rng.beta(3, 2, len(zones))
    found = _points(
        plan, rng.choice(zones, len(zones) // _ZONES_PER_SCHOOL), ("amenity=school",), rng
    )
    for function, (count, tags) in _PLACES.items():
        counts = rng.poisson(count * care * plan.shares[:, FUNCTIONS.index(function)])
        found += _points(plan, np.repeat(zones, counts), tags, rng)
    return found


def _background(plan: Plan, rng: np.random.Generator) -> list[Feature]:
    """Main roads, a river and the names of quarters."""
    west, south, east, north = shapely.total_bounds(plan.outlines)
    corner, size = np.array([west, south]), np.array([east - west, north - south])
    along, found = np.linspace(0, 1, 9), []
    for axis in (0, 1):
        count = max(round(size[axis] / _METRES_BETWEEN_ROADS), 2)
        for number in range(1, count):
            across = (number + rng.normal(0, 0.05, len(along))) / count
            line = shapely.LineString(corner + size * np.roll(np.c_[across, along], axis, axis=1))
            found.append(
                (f"highway={('primary', 'secondary')[number % 2]}", f"{_name(rng)} Road", line)
            )
    along = np.linspace(0, 1, 40)
    river = shapely.LineString(corner + size * np.c_[along, 0.42 + 0.08 * np.sin(7 * along)])
    found.append(("natural=water", f"River {_name(rng)}", river.buffer(25, cap_style="flat")))
    quarters = np.arange(0, len(plan.shares), _ZONES_PER_QUARTER + 1)
    return found + _points(plan, quarters, ("place=suburb",), rng)


def _points(
    plan: Plan, zones: np.ndarray, tags: tuple[str, ...], rng: np.random.Generator
) -> list[Feature]:
    points = shapely.points(*plan.grid.to_metres(*plan.scatter(zones, rng)))
    chances = 0.5 ** np.arange(len(tags))
    drawn = rng.choice(tags, len(zones), p=chances / chances.sum())
    return [(str(tag), _name(rng), point) for tag, point in zip(drawn, points, strict=True)]


def _name(rng: np.random.Generator) -> str:
    return "".join(rng.choice(own) for own in _SYLLABLES)
