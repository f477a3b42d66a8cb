"""dbt's own variables, which users set for their own projects."""

import os

from helpers import query, run, small_city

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


def test_no_dbt_variable_changes_a_result_and_the_callers_stay_set(tmp_path, monkeypatch):
    def own():
        return {k: v for k, v in os.environ.items() if k.startswith(("DBT_", "MIXFUNC_"))}

    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    before = own()
    warehouse = run(small_city(tmp_path))
    assert query(warehouse, "from zones")["departures"].sum() == 3 * 6000
    assert own() == before
