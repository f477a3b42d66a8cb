"""Zones and cells as one row each, with a column per function."""

from pathlib import Path

import geopandas as gpd
import pandas as pd

from mixfunc_assets import atomic
from mixfunc_assets.export import geopackages
from mixfunc_assets.export.spreadsheets import as_csv, write_workbook
from mixfunc_assets.report.results import Results

ENDINGS = (".gpkg", ".parquet", ".geoparquet", ".geojson", ".csv", ".xlsx")
_RESERVED = {"fid", "geom"}


def targets(out: Path) -> dict[str, Path]:
    """Where each layer goes. A format that holds one layer gets a second file for the cells."""
    holds_both = out.suffix.lower() in (".gpkg", ".xlsx")
    return {"zones": out, "cells": out if holds_both else out.with_stem(f"{out.stem}_cells")}


def write(results: Results, out: Path) -> None:
    layers = {f"{unit}s": layer(results, unit) for unit in ("zone", "cell")}
    ending = out.suffix.lower()
    described = {"DESCRIPTION": results.credits} if results.credits else {}
    if ending == ".xlsx":
        with atomic.replacing(out) as draft:
            write_workbook(
                {name: _without_outlines(rows) for name, rows in layers.items()},
                draft,
                results.credits,
            )
    elif ending == ".gpkg":
        geopackages.write(layers, out, results.credits)
    else:
        for name, path in targets(out).items():
            with atomic.replacing(path) as draft:
                if ending == ".csv":
                    # Excel needs the byte-order mark to show Chinese.
                    draft.write_bytes(as_csv(_without_outlines(layers[name])).encode("utf-8-sig"))
                elif ending == ".geojson":
                    layers[name].to_file(
                        draft, layer=name, driver="GeoJSON", RFC7946="YES", **described
                    )
                else:
                    layers[name].attrs = {"credits": results.credits} if results.credits else {}
                    layers[name].to_parquet(draft)


def layer(results: Results, unit: str) -> gpd.GeoDataFrame:
    key = f"{unit}_id"
    rows = results.table(f"{unit}s")
    if unit == "zone":
        rows = rows.merge(results.table("zone_mixture"), how="left")
    if len(results.table(f"{unit}_functions")):
        columns: dict[str, pd.Series] = {}
        for value, suffix in (("share", ""), ("share_low", "_low"), ("share_high", "_high")):
            for function, shares in results.shares(unit, value).items():
                name = f"{function}{suffix}"
                while name.lower() in {*_RESERVED, *map(str.lower, (*rows, *columns))}:
                    name += "_share"
                columns[name] = rows[key].map(shares)
        rows = pd.concat([rows, pd.DataFrame(columns)], axis=1)
    return gpd.GeoDataFrame(
        rows.drop(columns="geometry"), geometry=gpd.GeoSeries.from_wkb(rows["geometry"]), crs=4326
    )


def _without_outlines(rows: gpd.GeoDataFrame) -> pd.DataFrame:
    """An outline can outgrow a spreadsheet's cell, so a point inside it stands in."""
    inside = rows.representative_point()
    return pd.DataFrame(rows.drop(columns="geometry")).assign(
        lon=inside.x.round(6), lat=inside.y.round(6)
    )
