"""Months, periods, parts of the week and districts in the exports."""

import shutil
import zipfile

import duckdb
import geopandas as gpd
import pandas as pd
import pyogrio
import pytest
from helpers import query

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.export import files, geopackages, spreadsheets
from mixfunc_assets.export.layers import SLICES
from mixfunc_assets.sources import load_city
from mixfunc_assets.store.folder import Warehouse

FORMULA = "=1+1 东城"


@pytest.fixture
def results(demo, tmp_path):
    """The demo's results, with a district named like a formula."""
    (folder := tmp_path / "results").mkdir()
    shutil.copy(demo / "mixfunc.duckdb", folder)
    change(folder, f"update district_functions set district = '{FORMULA}' where district > 'W'")
    return folder


def change(results, statement):
    with duckdb.connect(results / "mixfunc.duckdb") as connection:
        connection.execute(statement)


def export(demo, results, out):
    return files.export(load_city(demo / "demo.toml"), Warehouse(results), out)


READERS = {
    ".gpkg": lambda out, name: gpd.read_file(out, layer=name),
    ".xlsx": lambda out, name: pd.read_excel(out, name, engine="calamine"),
    ".parquet": lambda out, name: pd.read_parquet(out.with_stem(f"out_{name}")),
    ".csv": lambda out, name: pd.read_csv(out.with_stem(f"out_{name}")),
    ".geojson": lambda out, name: pd.read_csv(out.with_name(f"out_{name}.csv")),
}


@pytest.mark.parametrize("ending", READERS)
def test_every_slice_is_exported_whole_and_names_stay_text(demo, results, tmp_path, ending):
    export(demo, results, out := tmp_path / f"out{ending}")
    for name in SLICES:
        found, expected = READERS[ending](out, name), query(results, f"from {name}")
        assert (list(found), len(found)) == (list(expected), len(expected))
        for column in expected.select_dtypes(["float", "bool"]):
            assert found[column].sum() == pytest.approx(expected[column].sum())
    escape = "'" if ending in (".csv", ".geojson") else ""
    assert escape + FORMULA in set(READERS[ending](out, "district_functions")["district"])
    if ending == ".xlsx":
        with zipfile.ZipFile(out) as book:
            assert not [n for n in book.namelist() if "sheets/" in n and b"<f" in book.read(n)]


def test_an_empty_table_gets_no_file(demo, results, tmp_path):
    change(results, "delete from district_functions")
    written = export(demo, results, tmp_path / "out.csv")
    assert set(written) == set(tmp_path.glob("out*"))
    assert tmp_path / "out_district_functions.csv" not in written


def test_a_tables_file_is_guarded_like_the_others(demo, results, tmp_path):
    (tmp_path / "out_district_functions.csv").symlink_to(demo / "demo_city/land_use.csv")
    with pytest.raises(MixfuncError, match="one of the city's sources"):
        export(demo, results, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_a_plain_layer_is_replaced_unless_its_user_made_or_changed_it(tmp_path):
    out = tmp_path / "map.gpkg"
    ours = pd.DataFrame({"level": ["ward"], "share": [0.5], "share_low": [0.4]})
    geopackages.write({"district_functions": ours}, out)
    geopackages.write({"district_functions": ours.assign(share=0.7)}, out)
    assert gpd.read_file(out)["share"].tolist() == [0.7]
    for theirs in (ours[["level"]], ours.assign(share_high=1)):
        pyogrio.write_dataframe(theirs, out, "district_functions")
        with pytest.raises(MixfuncError, match="Rename that layer"):
            geopackages.write({"district_functions": ours}, out)


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "_SHEET_ROWS", 2)
    spreadsheets.write_workbook({"trips": pd.DataFrame({"n": [1, 2, 3]})}, tmp_path / "a.xlsx")
    sheets = pd.read_excel(tmp_path / "a.xlsx", None, engine="calamine")
    assert {name: rows["n"].tolist() for name, rows in sheets.items()} == {
        "trips": [1, 2],
        "trips_2": [3],
    }
