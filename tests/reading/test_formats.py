"""What is particular to a format: lists of columns, late keys, overviews and INT96."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import rasterio
import rasterio.shutil
import shapely
from helpers import read

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.formats import Request, read_batches, sample_batch
from mixfunc_assets.sources.land_use import LandUse
from mixfunc_assets.sources.posts import Posts

COLUMNS = {role: role for role in ("time", "lon", "lat", "text")}
POST = {"time": "2019-03-05 20:29", "lon": 10.5, "lat": 50.5}
RASTER = LandUse(files="x.tif", classes={"residential": [1]})


def as_geojson(rows, path):
    point = {"type": "Point", "coordinates": [10.5, 50.5]}
    records = json.loads(rows.to_json(orient="records"))
    features = [{"type": "Feature", "geometry": point, "properties": row} for row in records]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


SAVERS = {
    "csv": pd.DataFrame.to_csv,
    "parquet": pd.DataFrame.to_parquet,
    "xlsx": lambda rows, path: rows.to_excel(path, engine="xlsxwriter"),
    "jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True),
    "geojson": as_geojson,
}


@pytest.mark.parametrize("suffix", SAVERS)
def test_each_row_takes_the_first_listed_column_that_has_a_value(tmp_path, suffix):
    texts = {"text": ["cut", "short", "brief", None], "full": ["whole", None, " ", None]}
    users = {"id": [1, np.nan, 3, 4], "name": ["a", "b", "c", "d"]}
    SAVERS[suffix](pd.DataFrame(POST | texts | users), tmp_path / f"posts.{suffix}")
    lists = {"text": ["absent", "full", "text"], "user": ["id", "name"]}
    rows, _ = read(tmp_path / f"posts.{suffix}", Posts(files="x", columns=COLUMNS | lists))
    assert rows["text"].tolist() == ["whole", "short", "brief", ""]
    assert rows["user"].tolist() == ["1", "b", "3", "4"]


def test_a_key_may_first_come_late(tmp_path):
    records = [POST | {"padding": "x" * 999}] * 5000
    records[4000] = POST | {"text": "at last"}
    (path := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, records)))
    request = Request(Posts(files="x", columns=COLUMNS), batch_rows=1000)
    texts = [
        text for batch in read_batches(path, request) for text in batch.table["text"].to_pylist()
    ]
    assert texts == [record.get("text") for record in records]
    assert "text" in sample_batch(path, request).table.column_names
    with pytest.raises(MixfuncError, match='no column "body"'):
        read(path, Posts(files="x", columns=COLUMNS | {"text": "body"}))


@pytest.mark.parametrize(
    ("setting", "hour"),
    [({}, 15), ({"timezone": "America/New_York"}, 20), ({"clock": "local"}, 20)],
)
def test_int96_times_are_utc_unless_the_source_says_otherwise(tmp_path, setting, hour):
    rows = pd.DataFrame([POST | {"text": "hi"}]).astype({"time": "datetime64[ns]"})
    path = tmp_path / "posts.parquet"
    pq.write_table(pa.table(rows), path, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read(path, Posts(files="x", columns=COLUMNS, **setting))[0]["time"][0].hour == hour


def test_averaged_overviews_invent_no_class(tmp_path, monkeypatch):
    monkeypatch.setattr("mixfunc_assets.reading.formats.raster._MOST_POINTS", 2500)
    classes = np.random.default_rng(0).choice(np.uint8([1, 5]), (1, 512, 512), p=[0.3, 0.7])
    classes[:, :, 256:] = 0
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(1 / 512, 0, 10, 0, -1 / 512, 50)}
    with rasterio.open(
        tmp_path / "a.tif", "w", "GTiff", 512, 512, 1, dtype="uint8", nodata=0, **place
    ) as plain:
        plain.write(classes)
    options = {"driver": "COG", "blocksize": 128, "overview_resampling": "average"}
    rasterio.shutil.copy(tmp_path / "a.tif", tmp_path / "use.tif", **options)
    rows, _ = read(tmp_path / "use.tif", RASTER)
    shares = rows["class"].value_counts(normalize=True).to_dict()
    assert shares == pytest.approx({"1": 0.3, "5": 0.7}, abs=0.04)
    bounds = shapely.total_bounds(shapely.from_wkb(rows["geometry"]))
    assert bounds == pytest.approx([10, 49, 10.5, 50], abs=0.02)
