"""The warehouse's own files of rows."""

import pandas as pd
import pyarrow.parquet as pq

from mixfunc_assets.features.text.word_lists import WordLists
from mixfunc_assets.reading.files import find_files
from mixfunc_assets.settings import Compute
from mixfunc_assets.sources import locating
from mixfunc_assets.sources.zones import Zones
from mixfunc_assets.store import parts
from mixfunc_assets.store.folder import Warehouse


def test_a_large_month_is_tokenised_in_pieces_that_hold_each_post_once(tmp_path):
    count, path = 155_000, tmp_path / "posts.parquet"
    pd.DataFrame({"line": range(count), "text": "跑步"}).to_parquet(path, row_group_size=7_000)
    month = parts.Part("key", "2016-08", count, path)
    made = locating.tokenise([month], WordLists.load("zh"), tmp_path / "out", Compute(workers=1))
    posts = pd.concat(pq.ParquetFile(part.path).read().to_pandas() for part in made)
    assert len(made) > 1
    assert sorted(posts["line"]) == list(range(count))
    assert set(posts["verbs"]) == {"跑步"}


def test_a_wide_pattern_does_not_match_what_a_run_wrote(tmp_path):
    warehouse = Warehouse(tmp_path / "warehouse")
    warehouse.create()
    for folder in (warehouse.derived, warehouse.history, tmp_path / "history"):
        folder.mkdir(exist_ok=True)
        (folder / "2016-08.parquet").touch()
    assert list(find_files(Zones(files="**/*.parquet"), tmp_path)) == ["history/2016-08.parquet"]
