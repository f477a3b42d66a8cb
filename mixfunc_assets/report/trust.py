"""How far the maps can be trusted, in plain words."""

from collections.abc import Iterator

import pandas as pd

from mixfunc_assets.models.naming import UNNAMED, without_number
from mixfunc_assets.report.places import latest_changes
from mixfunc_assets.report.results import Results


def zone_statements(results: Results) -> Iterator[str]:
    rows, zones = results.table("zone_functions"), results.table("zones")
    largest = rows.loc[rows.groupby("zone_id")["share"].idxmax()]
    points = round(50 * (largest["share_high"] - largest["share_low"]).median())
    yield (
        f"{len(largest):,} of {len(zones):,} zones have enough data. A typical zone's main share "
        f"could be off by about {points} points either way."
    )
    if basis := results.about.get("basis"):
        yield basis

    scores, shares = results.table("validation_land_use"), results.shares("zone")
    alike = scores[scores["function"] == scores["land_use"]].sort_values(
        "pearson_r", ascending=False
    )
    verdicts: dict[str, list[str]] = {}
    for row in alike.itertuples():
        is_real = row.p_value_spatial < 0.05 and row.pearson_r > 0
        how = (
            "closely"
            if row.pearson_r >= 0.7
            else "fairly well"
            if row.pearson_r >= 0.45
            else "loosely"
        )
        caveat = ", which rests on one zone" * _rests_on_one(shares.get(row.function))
        verdicts.setdefault(how if is_real else "no better than chance", []).append(
            f"{row.function} (r = {row.pearson_r:.2f}{caveat})"
        )
    if verdicts:
        parts = "; ".join(f"{how} for {', '.join(names)}" for how, names in verdicts.items())
        yield f"Against land use that was held back, the shares agree {parts}."
    if unchecked := [
        f
        for f in shares.columns
        if f not in set(alike["function"]) and without_number(f) != UNNAMED
    ]:
        why = "no land use of that name could be compared"
        yield f"Nothing independent confirms {', '.join(unchecked)}: {why}."

    if not (changes := latest_changes(results)).empty:
        changed = changes.groupby("zone_id")["is_significant"].any()
        yield (
            f"{changed.sum():,} of {len(changed):,} zones have changed beyond noise since "
            f"{changes['compared_month'].iloc[0]}."
        )


def _rests_on_one(shares: pd.Series | None) -> bool:
    if shares is None:
        return False
    squares = (shares - shares.mean()) ** 2
    return bool(squares.max() > squares.sum() / 2)


def cell_statements(results: Results) -> Iterator[str]:
    status = results.table("cells")["status"]
    yield (
        f"{(status == 'modelled').sum():,} of {len(status):,} cells have enough verbs of their own."
    )
    if len(scores := results.table("validation_cell_reliability")):
        band = scores[
            scores["min_verbs"] == scores.loc[scores["min_verbs"] <= 10, "min_verbs"].max()
        ]
        real = band["reliability"].median()
        advice = (
            "Single cells can be read." if real >= 0.7 else "Read groups of cells, not single ones."
        )
        yield (
            f"For a typical activity, about {real:.0%} of the differences between cells "
            f"repeat in other posts; the rest is chance. {advice}"
        )
    yield results.about["fusion"]
