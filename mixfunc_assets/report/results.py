"""The published tables, as the report and the exports need them."""

import json
from functools import cached_property
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import shapely

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.models.tables import wide
from mixfunc_assets.reading.grid import Grid
from mixfunc_assets.report import colours
from mixfunc_assets.sources.maps.shapes import simplified
from mixfunc_assets.store.dictionary import published_tables

SOUND = ("modelled", "from_imagery")
# Outlines are simplified to about so many points in all, which keeps the report small.
_POINTS = 150_000
_GAP_METRES = 10


class Results:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._tables: dict[str, pd.DataFrame] = {}
        self._functions: dict[str, pd.Index] = {}

    def table(self, name: str) -> pd.DataFrame:
        """Empty if it was left out."""
        if name not in self._tables:
            try:
                rows = self.query(f"from {name} order by all")
            except duckdb.CatalogException:
                # An earlier release did not publish it.
                columns = published_tables()[name].columns if name in published_tables() else ()
                nulls = ", ".join(f'null::{c.data_type} as "{c.name}"' for c in columns)
                rows = self.query(f"select {nulls or 'null'} limit 0")
            self._tables[name] = rows
        return self._tables[name]

    def has(self, name: str) -> bool:
        """Whether it has rows, without reading them."""
        try:
            return len(self.query(f"from {name} limit 1")) > 0
        except duckdb.CatalogException:
            return False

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

    @cached_property
    def settings(self) -> dict[str, Any]:
        return dict(json.loads(self.about["settings"]))

    @property
    def credits(self) -> str:
        """For the map that the results rest on. Empty without one."""
        return self.about.get("credits", "")

    @cached_property
    def colours(self) -> dict[str, str]:
        tables = ("zone_functions", "verb_memberships", "cell_functions", "zone_function_history")
        return colours.assign(*(self.table(name)["function"].unique() for name in tables))

    def functions(self, unit: str) -> pd.Index:
        """The largest first."""
        if unit not in self._functions:
            rows = self.need(f"{unit}_functions")
            if unit == "cell" and len(self.sound_cells):
                rows = rows[rows["cell_id"].isin(self.sound_cells)]
            means = rows.groupby("function")["share"].mean()
            self._functions[unit] = means.sort_values(ascending=False).index
        return self._functions[unit]

    def shares(self, unit: str, value: str = "share") -> pd.DataFrame:
        """Places × functions."""
        return wide(self.need(f"{unit}_functions"), f"{unit}_id", value)[self.functions(unit)]

    @cached_property
    def sound_cells(self) -> pd.Series:
        """Those that have enough evidence to be shown in colour."""
        cells = self.table("cells")
        return cells.loc[cells["status"].isin(SOUND), "cell_id"]

    @cached_property
    def has_cells_of_images(self) -> bool:
        """Whether street images alone give the cells' shares, for want of posts."""
        return self.has("cell_functions") and not self.table("cell_functions")["verb_share"].count()

    def sound_shares(self, unit: str, value: str = "share") -> pd.DataFrame:
        shares = self.shares(unit, value)
        return shares if unit == "zone" else shares.loc[self.sound_cells]

    def spread(
        self, rows: pd.DataFrame, key: str, places: pd.Index, unit: str, value: str = "share"
    ) -> np.ndarray:
        """`places` × the functions of `unit`, with NaN where there is no row."""
        table = rows.pivot(index=key, columns="function", values=value)
        return table.reindex(index=places, columns=self.functions(unit)).to_numpy(float)

    @staticmethod
    def positions(ids: pd.Series, among: pd.Index) -> np.ndarray:
        """-1 for an id that is not among them. Each distinct id is looked up once."""
        codes, distinct = ids.factorize()
        return np.asarray(among.get_indexer(distinct)[codes])

    @cached_property
    def latest_changes(self) -> pd.DataFrame:
        changes = self.table("zone_function_changes")
        return changes[changes["as_of_month"] == changes["as_of_month"].max()]

    @cached_property
    def _grid(self) -> Grid:
        return Grid.around(shapely.from_wkb(self.table("zones")["geometry"].to_numpy()), 1)

    @cached_property
    def zone_outlines(self) -> pd.Series:
        """In metres, by zone."""
        return self._simple_outlines(self.table("zones"), "zone_id")

    @cached_property
    def district_outlines(self) -> dict[str, pd.Series]:
        """In metres, by level and district."""
        levels = self.table("district_outlines").groupby("level")
        if not self.has("district_functions"):
            return {}
        return {
            str(level): self._simple_outlines(own, "district").map(_without_slivers)
            for level, own in levels
        }

    @cached_property
    def base_map(self) -> pd.DataFrame:
        """In metres."""
        rows = self.table("base_map")
        return rows.assign(geometry=self._outlines(rows, "layer").to_numpy())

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
            rows = self.positions(flows[f"{unit}_id"], places)
            flows, rows = flows[rows >= 0], rows[rows >= 0]
            counts[rows, :, flows["hour_of_week"].to_numpy()] = flows[["departures", "arrivals"]]
        return counts

    def _simple_outlines(self, places: pd.DataFrame, key: str) -> pd.Series:
        exact = self._outlines(places, key)
        return pd.Series(simplified(exact.to_numpy(), _POINTS), exact.index)

    def _outlines(self, places: pd.DataFrame, key: str) -> pd.Series:
        return pd.Series(
            self._grid.project(shapely.from_wkb(places["geometry"].to_numpy())), places[key]
        )


def _without_slivers(district: shapely.Geometry) -> shapely.Geometry:
    """Zones seldom meet exactly, and each gap between them would be drawn as a border."""
    grown = district.buffer(_GAP_METRES, join_style="mitre")
    return grown.buffer(-_GAP_METRES, join_style="mitre")
