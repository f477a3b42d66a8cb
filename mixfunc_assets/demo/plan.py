"""The synthetic city's zones, and the share of each function planted in them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import shapely

from mixfunc_assets.reading.grid import Grid

FUNCTIONS = ("residential", "commercial", "recreational", "transport", "outdoor")
# What people do there, as the cell method names it.
ACTIVITIES = ("rest", "work", "recreation", "traffic", "exercise")
_PREVALENCE = np.array([1.6, 1.1, 0.9, 0.7, 0.8])


@dataclass(frozen=True)
class Plan:
    """Outlines are in metres around `grid`'s origin. Arrays have a row per zone."""

    grid: Grid
    outlines: np.ndarray
    shares: np.ndarray
    busyness: np.ndarray
    chattiness: np.ndarray

    @classmethod
    def draw(
        cls,
        zones: int = 64,
        seed: int = 0,
        origin: tuple[float, float] = (-30.0, 45.0),
        zone_metres: float = 700,
    ) -> "Plan":
        """By default in the middle of the Atlantic, so that nobody takes it for a real place."""
        rng = np.random.default_rng(seed)
        side = int(np.ceil(np.sqrt(zones)))
        lattice = np.mgrid[:side, :side].reshape(2, -1).T[:zones]
        centres = (lattice + 0.5 + rng.uniform(-0.3, 0.3, lattice.shape)) * zone_metres
        # Just inside the grid's lines, so that no cell touches the city by its edge alone.
        limits = shapely.box(1, 1, *((lattice.max(axis=0) + 1) * zone_metres - 101))
        cells = shapely.voronoi_polygons(
            shapely.multipoints(centres), extend_to=limits, ordered=True
        )
        outlines = shapely.intersection(shapely.get_parts(cells), limits)

        # Districts give neighbours something in common; each zone then goes its own way.
        hubs = centres[rng.permutation(zones)[: max(10, zones // 4)]]
        nearness = np.exp(-((centres[:, None] - hubs) ** 2).sum(axis=2) / zone_metres**2)
        pull = nearness @ np.eye(len(FUNCTIONS))[np.arange(len(hubs)) % len(FUNCTIONS)]
        shares = np.array([rng.dirichlet(row) for row in (0.3 + 2.5 * pull) * _PREVALENCE])
        busyness, chattiness = rng.lognormal(0, [[0.6], [1.5]], (2, zones))
        return cls(Grid(*origin, 500), outlines, shares, busyness, chattiness)

    @property
    def zone_ids(self) -> list[str]:
        return [str(number + 1) for number in range(len(self.outlines))]

    @cached_property
    def centres(self) -> np.ndarray:
        return np.asarray(shapely.get_coordinates(shapely.centroid(self.outlines)))

    def truth(self) -> pd.DataFrame:
        return pd.DataFrame(self.shares, pd.Index(self.zone_ids, name="zone_id"), FUNCTIONS)

    def moved(self, zones: np.ndarray, amount: float) -> "Plan":
        """The city after these zones have given `amount` of their largest share to the smallest."""
        shares = self.shares.copy()
        shares[zones, self.shares[zones].argmax(axis=1)] -= amount
        shares[zones, self.shares[zones].argmin(axis=1)] += amount
        return replace(self, shares=shares)

    def scatter(self, zones: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A random longitude and latitude inside each of the given zones."""
        shapely.prepare(self.outlines)
        bounds = shapely.bounds(self.outlines)
        points = np.empty((len(zones), 2))
        open_ = np.arange(len(zones))
        while len(open_):
            box = bounds[zones[open_]]
            points[open_] = rng.uniform(box[:, :2], box[:, 2:])
            open_ = open_[~shapely.contains_xy(self.outlines[zones[open_]], *points[open_].T)]
        lon, lat = self.grid.to_degrees(*points.T)
        return lon.round(6), lat.round(6)


def choose(chances: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One column for each row, drawn in proportion to the row's values."""
    cumulative = chances.cumsum(axis=1)
    return np.asarray((cumulative < rng.random((len(chances), 1)) * cumulative[:, -1:]).sum(axis=1))
