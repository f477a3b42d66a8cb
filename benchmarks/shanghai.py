"""The cell method's verb shares against venue categories, on check-in texts dealt to 100 places."""

import argparse

import numpy as np
import pandas as pd
from harness import query, run, sample_data, scratch

from mixfunc_assets.demo.city import SECTIONS, write_zones
from mixfunc_assets.demo.plan import Plan
from mixfunc_assets.errors import MixfuncError

FUNCTIONS = {
    "transport": "traffic",
    "residence": "rest",
    "office": "work",
    "medical": "health",
    "outdoor": "exercise",
    "education": "study",
    "tourism": "sightseeing",
    "shopping": "shopping",
    "dining": "eating",
}
MODELS = {
    "anchored": "",
    "clustered": 'verbs = { method = "clustered" }',
    "unbudgeted": "verbs = { max_words = 0 }",
    "paper": 'preset = "paper"',
}
SETTINGS = """
[city]
name = "Shanghai check-ins in made-up places"
timezone = "Asia/Shanghai"
language = "zh"
first_month = "2020-01"
last_month = "2020-01"

[zones]
files = "zones.geojson"
columns = { id = "id" }
"""


def deal(folder, seed: int) -> pd.DataFrame:
    """Write the posts, and return the true share of each function in the places with 50 of them."""
    rng, plan = np.random.default_rng(seed), Plan.draw(100, origin=(121.5, 31.0))
    posts = pd.read_csv(sample_data() / "shanghai/checkin_texts.csv.gz")
    place = np.empty(len(posts), int)
    for rows in posts.groupby("venue_category").indices.values():
        place[rows] = rng.choice(100, len(rows), p=rng.dirichlet([0.5] * 100))
    lon, lat = plan.scatter(place, rng)
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta(
        rng.integers(9 * 3600, 22 * 3600, len(posts)), "s"
    )
    (folder / "posts").mkdir(exist_ok=True)
    posts[["text"]].assign(time=times, lon=lon, lat=lat).to_csv(
        folder / "posts/all.csv", index=False
    )
    write_zones(folder / "zones.geojson", plan)
    counts = pd.crosstab(np.array(plan.zone_ids)[place], posts["venue_category"].map(FUNCTIONS))
    return counts.div(counts.sum(axis=1), axis=0)[counts.sum(axis=1) >= 50]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(MODELS))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    folder = scratch("shanghai")
    truth = deal(folder, options.seed)
    for name in options.models:
        try:
            results = run(folder, f"{SETTINGS}{SECTIONS['posts']}\n[model]\n{MODELS[name]}")
        except MixfuncError as error:
            print(f"{name}: {error}")
            continue
        found = query(results, "from zone_activities").pivot(
            index="zone_id", columns="function", values="share"
        )
        # A function that no cluster was named for scores 0.
        r = found.corrwith(truth, method="spearman").reindex(truth.columns).fillna(0)
        print(
            f"{name}: mean {r.mean():.3f} over {len(truth)} places",
            r.round(2).to_dict(),
            flush=True,
        )
