"""One run amid a user's own dbt variables, in which a validation breaks."""

import os

import pytest
from helpers import query, run, small_city

from mixfunc_assets.validation import autocorrelation

VARIABLES = {
    "DBT_EMPTY": "true",
    "DBT_ENGINE_EMPTY": "true",
    "DBT_FULL_REFRESH": "true",
    "DBT_EXCLUDE_RESOURCE_TYPES": "model",
    "DBT_DEFER": "true",
    "DBT_WARN_ERROR": "true",
    "DBT_SAMPLE": "3 days",
    "DBT_PROFILE": "another",
    "DBT_INDIRECT_SELECTION": "eager",
    "DBT_ENGINE_NO_SUCH_OPTION": "1",
}


def variables():
    return {k: v for k, v in os.environ.items() if k.startswith(("DBT_", "MIXFUNC_"))}


@pytest.fixture(scope="module")
def disturbed(tmp_path_factory):
    """The warehouse, and the variables before and after the run."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in VARIABLES.items():
            patch.setenv(name, value)
        patch.setattr(autocorrelation, "morans_i", lambda *_: 1 / 0)
        before = variables()
        return run(small_city(tmp_path_factory.mktemp("city"))), before, variables()


def test_no_dbt_variable_changes_a_result_and_the_callers_stay_as_they_were(disturbed):
    warehouse, before, after = disturbed
    assert query(warehouse, "from zones")["departures"].sum() == 3 * 6000
    assert after == before


def test_a_validation_that_breaks_is_left_out_and_the_rest_is_published(disturbed):
    warehouse = disturbed[0]
    reasons = dict(query(warehouse, "from left_out").to_numpy())
    assert "ZeroDivisionError" in reasons["validation_moran"]
    assert len(query(warehouse, "from validation_hot_spots"))
    assert query(warehouse, "from zone_functions")["zone_id"].nunique() == 16
