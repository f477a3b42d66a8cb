"""Which part of each zone lies in each district."""

from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.files import source_files
from mixfunc_assets.reading.formats.columns import ColumnError
from mixfunc_assets.reading.grid import Grid
from mixfunc_assets.reading.rows import read_rows
from mixfunc_assets.settings import Source
from mixfunc_assets.settings.districts import Level
from mixfunc_assets.settings.roles import Code
from mixfunc_assets.sources.zone_outlines import judge_rows, one_area
from mixfunc_assets.sources.zones import Zones

# A smaller overlap, as a part of the zone and of the district, is one border drawn twice.
_SLIVER = 0.001
# Long edges bend when they are projected.
_EDGE_DEGREES = 0.01


class _ZonesInDistricts(Zones, frozen=True):
    roles = {**Zones.roles, "district": Code()}


def parts(level: Level, settings: Zones, zones: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """One row per district and zone in it, with the zone's `part`, `part_km2` and outline."""
    shapes = shapely.from_wkb(zones["geometry"].to_numpy())
    outlines, grid = pd.Series(shapes, zones["zone_id"]), Grid.around(shapes, 1)
    try:
        if level.zone_column:
            found = _by_column(level, settings, grid, folder)
        else:
            found = _by_polygons(level, outlines, grid, folder)
    except MixfuncError as error:
        raise MixfuncError(f'[[districts]] "{level.name}": {error}') from None
    whole = pd.Series(_km2(shapes, grid), outlines.index)
    return found.assign(
        level=level.name,
        part=found["part_km2"] / found["zone_id"].map(whole),
        geometry=shapely.to_wkb(found["geometry"].to_numpy()),
    )


def outlines(parts: pd.DataFrame) -> pd.DataFrame:
    """One row per district, with the ground that its zones cover."""
    by_district = parts.groupby(["level", "district_id", "district"])["geometry"]
    return by_district.agg(lambda own: one_area(own).wkb).reset_index()


def _by_column(level: Level, settings: Zones, grid: Grid, folder: Path) -> pd.DataFrame:
    columns = settings.columns | {"district": level.zone_column}
    source = _ZonesInDistricts.model_construct(**dict(settings) | {"columns": columns})
    rows = _read(source, folder, "Set zone_column to one of these.")
    rows = judge_rows(rows, has_ids="id" in settings.columns)
    rows = rows[(rows["outcome"] == "kept") & rows["district"].notna()]
    if rows.empty:
        raise MixfuncError(
            f'the column "{level.zone_column}" is empty for every zone. Choose another zone_column.'
        )
    # The polygons of one zone may name different districts.
    pieces = rows.groupby(["district", "id"])["geometry"].agg(one_area).reset_index()
    found = pd.DataFrame(
        {
            "district_id": pieces["district"],
            "district": pieces["district"],
            "zone_id": pieces["id"],
            "geometry": pieces["geometry"],
            "part_km2": _km2(pieces["geometry"].to_numpy(), grid),
        }
    )
    return found.assign(area_km2=found.groupby("district")["part_km2"].transform("sum"))


def _by_polygons(level: Level, zones: pd.Series, grid: Grid, folder: Path) -> pd.DataFrame:
    districts = _polygons(level, folder)
    shapes, outlines = districts.pop("geometry").to_numpy(), zones.to_numpy()
    district, zone = shapely.STRtree(outlines).query(shapes, "intersects")
    found = districts.assign(area_km2=_km2(shapes, grid)).iloc[district]
    pieces = shapely.intersection(shapes[district], outlines[zone])
    found = found.assign(zone_id=zones.index[zone], geometry=pieces, part_km2=_km2(pieces, grid))
    smaller = np.minimum(found["area_km2"], _km2(outlines, grid)[zone])
    found = found[found["part_km2"] > _SLIVER * smaller]
    if found.empty:
        raise MixfuncError(
            f"no polygon of {', '.join(level.patterns)} overlaps a zone. Check files and crs."
        )
    return found.reset_index(drop=True)


def _polygons(level: Level, folder: Path) -> pd.DataFrame:
    """One row per district. Polygons with one id, or else with one name, are one district."""
    rows = _read(level, folder, "Check its columns.")
    names = rows["name"].str.strip()
    rows["name"] = names.where(names != "")
    if "id" not in level.columns:
        rows["id"] = rows["name"]
    rows = judge_rows(rows, has_ids=bool({"id", "name"} & set(level.columns)))
    by_id = rows[rows["outcome"] == "kept"].groupby("id", sort=False)
    if not by_id.ngroups:
        raise MixfuncError(
            f"{', '.join(level.patterns)} holds no polygon with an id or a name. "
            "Check files and columns."
        )
    found = by_id.agg(name=("name", "first"), geometry=("geometry", one_area)).reset_index()
    name = found["name"].fillna(found["id"]).astype(str)
    name = name.mask(name.duplicated(keep=False), name + " (" + found["id"] + ")")
    return pd.DataFrame(
        {"district_id": found["id"], "district": name, "geometry": found["geometry"]}
    )


def _read(source: Source, folder: Path, advice: str) -> pd.DataFrame:
    """`advice` is for a column that is not there."""
    tables = []
    for file in source_files(source, folder):
        try:
            tables += [rows.table.to_pandas() for rows in read_rows(file.path, source, "UTC")]
        except ColumnError as error:
            raise MixfuncError(f"{file.name}: {str(error).splitlines()[0]}\n{advice}") from None
        except MixfuncError as error:
            raise MixfuncError(f"{file.name}: {error}") from None
    if not tables:
        raise MixfuncError(f"{', '.join(source.patterns)} holds no rows. Check files.")
    return pd.concat(tables, ignore_index=True)


def _km2(shapes: np.ndarray, grid: Grid) -> np.ndarray:
    fine = shapely.segmentize(shapes, _EDGE_DEGREES)
    metres = shapely.transform(fine, grid.to_metres, interleaved=False)
    return np.asarray(shapely.area(metres) / 1e6)
