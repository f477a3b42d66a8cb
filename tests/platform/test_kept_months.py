"""A month is made again exactly when its inputs have changed."""

import pandas as pd

from mixfunc_assets.store import kept_months
from mixfunc_assets.store.database import Database


def test_only_changed_months_are_made_and_those_that_have_gone_are_dropped(tmp_path):
    def update(amounts, factor=1):
        asked = []

        def make(months):
            asked.extend(months)
            rows = pd.DataFrame({"month": months, "amount": [factor * amounts[m] for m in months]})
            return rows[rows["amount"] > 0]

        rows = kept_months.update(Database(tmp_path / "db"), "amounts", amounts, factor, make)
        return asked, dict(rows.to_numpy())

    assert update({"jan": 0}) == (["jan"], {})
    assert update({"jan": 1, "feb": 2}) == (["feb", "jan"], {"jan": 1, "feb": 2})
    assert update({"jan": 1, "feb": 5, "mar": 3}) == (
        ["feb", "mar"],
        {"jan": 1, "feb": 5, "mar": 3},
    )
    assert update({"feb": 5, "mar": 0}) == (["mar"], {"feb": 5})
    assert update({"feb": 5}, factor=2) == (["feb"], {"feb": 10})
