"""A frame as the Parquet file that the pipeline reads. The frame itself is never changed."""

import json
from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyproj
import shapely

from mixfunc_assets.api.source import Source
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.settings.base import suggest

_LINE = shapely.GeometryType.LINESTRING


def write(source: Source, label: str, has_one_place: bool, path: Path) -> dict[str, Any]:
    """Returns the source's `columns` under the names that they have in the file."""
    frame = source.data.to_frame() if isinstance(source.data, pd.Series) else source.data
    if not isinstance(frame, pd.DataFrame):
        raise MixfuncError(
            f"{label} is a {type(frame).__name__}. Give a pandas DataFrame, a GeoDataFrame, a "
            "path, or one of these in mixfunc.Source()."
        )
    if not len(frame):
        raise MixfuncError(f"{label} holds no rows.")
    roles = {role: _names(given) for role, given in source.columns.items()}
    wanted = [name for names in roles.values() for name in names]
    columns: dict[str, pd.Series] = {}
    for name, column in _columns(frame, wanted):
        while name in columns:
            name += "_again"
        columns[name] = column

    shapes = {name: gpd.GeoSeries(own) for name, own in columns.items() if _holds_shapes(own)}
    metadata = {}
    if shapes and has_one_place:
        active = _name(frame.active_geometry_name) if isinstance(frame, gpd.GeoDataFrame) else ""
        name = next(n for n in (*roles.get("geometry", ()), active, *shapes) if n in shapes)
        # Other shapes, such as the centres of zones, must not be taken for the rows' own.
        columns = {n: own for n, own in columns.items() if n not in shapes and n != "geometry"}
        columns["geometry"] = shapes[name].to_wkb()
        metadata["geo"] = _geo_metadata(source.keys.get("crs"), shapes[name].crs)
        if roles.get("geometry") == [name]:
            roles["geometry"] = ["geometry"]
    else:
        for name, own in shapes.items():
            del columns[name]
            columns |= _as_wkt(
                name, own if "crs" in source.keys or not own.crs else own.to_crs(4326)
            )

    for role, names in roles.items():
        if missing := [name for name in names if name not in columns]:
            raise MixfuncError(
                f'{label} has no column "{missing[0]}" for {role}. {suggest(missing[0], columns)}'
            )
    table = pa.table({name: _as_arrow(own) for name, own in columns.items()}, metadata=metadata)
    pq.write_table(table, path)
    return {role: names[0] if len(names) == 1 else names or None for role, names in roles.items()}


def _name(label: Hashable) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    name = "_".join(filter(None, (str(part).strip() for part in parts)))
    # In the settings, a number is a position.
    return f"column_{name}" if name.isdigit() or not name else name


def _names(given: Any) -> list[str]:
    return [] if given is None else [*map(_name, given if isinstance(given, list) else [given])]


def _columns(frame: pd.DataFrame, wanted: list[str]) -> Iterator[tuple[str, pd.Series]]:
    """The columns, then the levels of the index that say something."""
    own = {_name(label): column for label, column in frame.items()}
    yield from ((_name(label), column) for label, column in frame.items())
    for level, label in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if label is not None:
            name = _name(label)
        elif "index" in wanted or pd.api.types.is_integer_dtype(values):
            # These may be the row numbers of a larger frame, so only evidence makes them ids.
            name = "index"
            if "index" not in wanted and values.equals(pd.RangeIndex(len(values))):
                continue
        else:
            name = "time" if isinstance(values, pd.DatetimeIndex | pd.PeriodIndex) else "id"
        if not (name in own and values.equals(pd.Index(own[name]))):
            yield name, pd.Series(values)


def _holds_shapes(column: pd.Series) -> bool:
    if column.dtype == object:
        filled = column.dropna()
        return bool(len(filled) and shapely.is_geometry(filled.to_numpy()).all())
    return isinstance(column.dtype, gpd.array.GeometryDtype)


def _geo_metadata(given: Any, own: pyproj.CRS | None) -> str:
    # pyproj does not know China's offset datums. They are degrees, as the frame says.
    with suppress(pyproj.exceptions.CRSError):
        own = pyproj.CRS(given) if given else own
    column: dict[str, Any] = {"encoding": "WKB", "geometry_types": []}
    column["crs"] = own.to_json_dict() if own else None
    about = {"version": "1.0.0", "primary_column": "geometry", "columns": {"geometry": column}}
    return json.dumps(about)


def _as_wkt(name: str, shapes: gpd.GeoSeries) -> dict[str, pd.Series]:
    """A trip's line gives both of its ends."""
    ends = {name: shapes.to_numpy()}
    if (shapely.get_type_id(ends[name]) == _LINE).any():
        ends = {
            f"{end}_of_{name}": shapely.get_point(shapes.to_numpy(), position)
            for end, position in (("origin", 0), ("destination", -1))
        }
    return {end: pd.Series(shapely.to_wkt(own, rounding_precision=-1)) for end, own in ends.items()}


def _as_arrow(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        return _as_arrow(pd.Series(column.cat.categories)).take(pa.array(codes, mask=codes < 0))
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    # Among times that have a zone, Arrow would take one without for UTC.
    if column.dtype != object or pd.api.types.infer_dtype(column) != "datetime":
        with suppress(pa.ArrowException, OverflowError, TypeError, UnicodeError):
            typed = pa.array(column, from_pandas=True)
            if not isinstance(typed.type, pa.StructType | pa.BaseExtensionType):
                return typed
    texts = [str(value).encode(errors="replace") for value in column]
    return pa.array(texts, pa.large_string(), mask=column.isna().to_numpy(bool))
