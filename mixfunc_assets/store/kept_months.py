"""Rows that Python makes month by month, kept so that a new month does not redo the earlier."""

from collections.abc import Callable, Mapping

import pandas as pd

from mixfunc_assets import atomic
from mixfunc_assets.fingerprints import fingerprint
from mixfunc_assets.store.database import Database


def update(
    database: Database,
    name: str,
    months: Mapping[str, object],
    shared: object,
    make: Callable[[list[str]], pd.DataFrame],
) -> pd.DataFrame:
    """The rows of `months`, each of which maps to its own inputs. `shared` are those of all.

    `make` is asked only for the months whose inputs have changed, and gives rows with a `month`.
    """
    path, common = database.path.with_name(f"{name}.parquet"), fingerprint(shared)
    recipes = {month: fingerprint(month, inputs, common) for month, inputs in months.items()}
    kept = pd.read_parquet(path) if path.exists() else pd.DataFrame({"recipe": []})
    rows = kept[kept["recipe"].isin(recipes.values())]
    stale = sorted(months.keys() - set(rows["month"].unique() if len(rows) else ()))
    if stale and len(new := make(stale)):
        new = new.assign(recipe=new["month"].map(recipes))
        rows = pd.concat([rows, new] if len(rows) else [new], ignore_index=True)
    if stale or len(rows) < len(kept):
        with atomic.replacing(path) as draft:
            rows.to_parquet(draft, index=False)
    return rows.drop(columns="recipe")
