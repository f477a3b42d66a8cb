import re

import pytest

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.sources import load_city

CITY = """
[city]
name = "Test"
timezone = "Europe/Berlin"
first_month = "2016-08"
[zones]
files = "zones.gpkg"
[[posts]]
files = "posts.csv"
columns = { time = 1, text = 2, lon = 3, lat = 4 }
"""


def load(tmp_path, text):
    (tmp_path / "city.toml").write_text(text, encoding="utf-8-sig")
    return load_city(tmp_path / "city.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CITY + "[model]\nsead = 1", 'model: unknown key "sead". Did you mean "seed"?'),
        (CITY.replace("lon =", "lng ="), 'unknown role "lng" in columns. Did you mean "lon"?'),
        (CITY.replace(", lat = 4", ""), "columns needs one of: lon with lat"),
        (CITY.replace("Berlin", "Berln"), 'Did you mean "Europe/Berlin"?'),
        (CITY.replace("2016-08", "2016-13"), "is not a month"),
        (CITY.replace("[[posts]]", "[posts]"), "write [[posts]] with two pairs of brackets"),
        (CITY.replace('name = "Test"', ""), "city.name is missing"),
        (CITY.split("[[posts]]")[0], "nothing to learn from"),
        (CITY + "[model.words]\nseed_verbs = 'mine.txt'", "mine.txt does not exist"),
        (CITY + "[oops", "not valid TOML"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(MixfuncError, match=re.escape(message)):
        load(tmp_path, text)


def test_own_values_override_the_paper_preset(tmp_path):
    model = load(tmp_path, CITY + '[model]\npreset = "paper"\nevidence = { min_posts = 7 }').model
    assert (model.evidence.min_posts, model.evidence.min_trip_ends) == (7, 1200)
    assert (model.clustering.k, model.clustering.metric) == (5, "cosine")
