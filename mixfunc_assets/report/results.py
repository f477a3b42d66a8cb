"""The published tables, as the report and the exports need them."""

from collections.abc import Mapping
from functools import cached_property

import duckdb
import numpy as np
import pandas as pd
import shapely

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models.tables import wide
from mixfunc_assets.reading.grid import Grid
from mixfunc_assets.report import colours

SOUND = ("modelled", "from_imagery")
# Outlines are simplified to about so many points in all, which keeps the report small.
_POINTS = 150_000


class Results:
    """`aliases` name stand-ins for tables, for figures that are drawn before publishing."""

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, aliases: Mapping[str, str] = {}
    ) -> None:
        self._connection = connection
        self._aliases = aliases
        self._tables: dict[str, pd.DataFrame] = {}

    def table(self, name: str) -> pd.DataFrame:
        """Empty if it was left out."""
        if name not in self._tables:
            try:
                rows = self.query(f"from {self._aliases.get(name, name)} order by all")
            except duckdb.CatalogException:
                rows = pd.DataFrame(columns=["table_name", "reason", "function"])
            self._tables[name] = rows
        return self._tables[name]

    def need(self, name: str) -> pd.DataFrame:
        if self.table(name).empty:
            raise NoResultError(self.why_not(name))
        return self.table(name)

    def why_not(self, name: str) -> str:
        return str(
            self.table("left_out")
            .set_index("table_name")["reason"]
            .get(name, "There is no data for it.")
        )

    @cached_property
    def about(self) -> dict[str, str]:
        return dict(self.table("about").to_numpy())

    @property
    def credits(self) -> str:
        """For the map that the results rest on. Empty without one."""
        return self.about.get("credits", "")

    @cached_property
    def colours(self) -> dict[str, str]:
        tables = ("zone_functions", "verb_memberships", "zone_function_history")
        return colours.assign(*(self.table(name)["function"].unique() for name in tables))

    def shares(self, unit: str, value: str = "share") -> pd.DataFrame:
        """Places × functions, the largest function first."""
        rows = self.need(f"{unit}_functions")
        order = rows.groupby("function")["share"].mean().sort_values(ascending=False).index
        return wide(rows, f"{unit}_id", value)[order]

    def sound_shares(self, unit: str, value: str = "share") -> pd.DataFrame:
        """Only of the places that have enough evidence to be shown in colour."""
        shares = self.shares(unit, value)
        if unit == "zone":
            return shares
        cells = self.table("cells")
        return shares.loc[cells.loc[cells["status"].isin(SOUND), "cell_id"]]

    @cached_property
    def _grid(self) -> Grid:
        return Grid.around(shapely.from_wkb(self.table("zones")["geometry"].to_numpy()), 1)

    @cached_property
    def zone_outlines(self) -> pd.Series:
        """In metres, by zone."""
        outlines = self._outlines(self.table("zones"), "zone_id")
        exact, tolerance = outlines.to_numpy(), 2.0
        simple = shapely.simplify(exact, tolerance)
        while shapely.get_num_coordinates(simple).sum() > _POINTS and tolerance < 2000:
            simple = shapely.simplify(exact, tolerance := tolerance * 2)
        return pd.Series(simple, outlines.index)

    @cached_property
    def cell_outlines(self) -> pd.Series:
        """In metres, by cell. Cells without any evidence are not drawn."""
        cells, drawn = self.table("cells"), self.need("cell_functions")["cell_id"].unique()
        return self._outlines(cells[cells["cell_id"].isin(drawn)], "cell_id")

    def outlines(self, unit: str) -> pd.Series:
        return self.zone_outlines if unit == "zone" else self.cell_outlines

    def query(self, sql: str) -> pd.DataFrame:
        return pd.DataFrame(self._connection.sql(sql).to_arrow_table().to_pandas())

    def weeks(self, unit: str, places: pd.Index) -> np.ndarray:
        """Places × (departures, arrivals) × hours of the week."""
        flows, counts = self.table(f"{unit}_hourly_flows"), np.zeros((len(places), 2, 168))
        if len(flows):
            codes, ids = flows[f"{unit}_id"].factorize()
            rows = places.get_indexer(ids)[codes]
            flows, rows = flows[rows >= 0], rows[rows >= 0]
            counts[rows, :, flows["hour_of_week"].to_numpy()] = flows[["departures", "arrivals"]]
        return counts

    def _outlines(self, places: pd.DataFrame, key: str) -> pd.Series:
        return pd.Series(
            self._grid.project(shapely.from_wkb(places["geometry"].to_numpy())), places[key]
        )
