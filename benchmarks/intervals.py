"""How often the 90% intervals hold the large-sample share, over fresh draws of synthetic cities."""

import argparse

import pandas as pd
from harness import query, run, scratch

from mixfunc_assets.demo.city import write_city
from mixfunc_assets.demo.plan import Plan

# Plan, sources, and trips and posts per month.
CITIES = {
    "demo": (Plan.draw(), ("trips", "posts", "land_use"), 60_000, 1_500),
    "thin": (Plan.draw(49, seed=7), ("trips",), 12_000, 0),
    "no_land_use": (Plan.draw(81, seed=21), ("trips", "posts"), 40_000, 2_000),
    "fewer_posts": (Plan.draw(72, seed=33), ("trips", "posts"), 45_000, 1_500),
    "seventy_zones": (Plan.draw(70, seed=45), ("trips", "posts"), 50_000, 1_500),
    # The method's constants were chosen on those above, and not on this one.
    "held_out": (Plan.draw(60, seed=57), ("trips", "posts"), 40_000, 1_500),
}
LARGE = 20


def draw(name: str, seed: int, times: int) -> pd.DataFrame:
    plan, sources, trips, posts = CITIES[name]
    folder = scratch(f"intervals-{name}-{seed}")
    if not (folder / "demo.toml").exists():
        settings = write_city(
            folder,
            plan,
            seed,
            sources,
            trips_per_month=trips * times,
            posts_per_month=posts * times,
        )
        settings.write_text(f"{settings.read_text()}\n[model]\nseed = {seed}\n")
    results = run(folder, name="demo.toml")
    return query(
        results,
        "select *, departures + arrivals as ends from zone_functions join zones using (zone_id)",
    )


def coverage(name: str, draws: int) -> dict[str, float]:
    large = draw(name, 0, LARGE)
    truth = large[["zone_id", "function", "share"]].rename(columns={"share": "truth"})
    rows = pd.concat(draw(name, seed, 1) for seed in range(1, draws + 1)).merge(truth, how="left")
    rows = rows.fillna({"truth": 0.0})
    holds = rows["truth"].between(rows["share_low"], rows["share_high"])
    width, is_thin = rows["share_high"] - rows["share_low"], rows["ends"] < rows["ends"].median()
    return {
        "coverage": holds.mean(),
        "coverage, thinner half": holds[is_thin].mean(),
        "width, thinner half": width[is_thin].mean(),
        "width, busier half": width[~is_thin].mean(),
        "width, large sample": (large["share_high"] - large["share_low"]).mean(),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cities", nargs="*", default=list(CITIES))
    parser.add_argument("--draws", type=int, default=4)
    options = parser.parse_args()
    print(pd.DataFrame({name: coverage(name, options.draws) for name in options.cities}).round(3))
