import pyarrow as pa
import pytest

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.rows import read_rows
from mixfunc_assets.reading.values import flags
from mixfunc_assets.sources.gps_traces import GpsTraces

COLUMNS = {"vehicle": 1, "time": 2, "occupied": 3, "lon": 4, "lat": 5}


def occupied(tmp_path, cells, **options):
    path = tmp_path / "fixes.csv"
    fixes = "".join(f"a,2019-03-14 08:00:00,{cell},116.3,39.9\n" for cell in cells)
    path.write_text("taxi,time,state,lon,lat\n" + fixes)
    (rows,) = read_rows(path, GpsTraces(files="x", columns=COLUMNS, **options), "Asia/Shanghai")
    return rows.table["occupied"].to_pylist(), rows.rejected.get("bad_flag", [])


def test_one_means_hired_by_default_and_other_codes_are_rejected(tmp_path):
    assert occupied(tmp_path, ["1", "0", "2", "Yes"]) == ([True, False, True], [4])


@pytest.mark.parametrize("hired", [0, "0", False, 0.0, [0]])
def test_hired_turns_codes_round_and_leaves_words_alone(tmp_path, hired):
    cells = ["0", "1", "FALSE", "true", "vacant", "occupied", ""]
    assert occupied(tmp_path, cells, hired=hired) == ([True, False, True, False, False, True], [8])


def test_several_states_may_mean_hired(tmp_path):
    found, _ = occupied(tmp_path, ["1", "2", "pob", "ONCALL"], hired=[2, "POB"])
    assert found == [False, True, True, False]


@pytest.mark.parametrize("cells", [[True, False, None], [1.0, 0.0, None], [1, 0, None]])
def test_typed_flags_are_read_like_text(cells):
    role, source = GpsTraces.roles["occupied"], GpsTraces(files="x", columns=COLUMNS, hired=0)
    assert flags(pa.array(cells), role, source).to_pylist() == [False, True, None]
    assert flags(pa.nulls(1), role, source).to_pylist() == [None]


def test_a_word_for_vacant_cannot_mean_hired(tmp_path):
    with pytest.raises(MixfuncError, match="out of hired"):
        occupied(tmp_path, ["vacant"], hired="vacant")
