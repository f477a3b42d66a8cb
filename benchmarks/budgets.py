"""Whether the training budgets cost anything in recovering the planted shares."""

import argparse

import big_city
import pandas as pd
from harness import run, scratch, shares

MODELS = {
    "budgeted": "",
    "unbudgeted": "semantics = { max_posts = 0 }\nmobility = { max_steps = 0 }\n"
    "dynamics = { steps = 240 }",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=0.1)
    scale = parser.parse_args().scale
    folder = scratch(f"scale-{scale:g}-{scale:g}-{big_city.ZONES}")
    big_city.write(folder, scale, scale)
    settings = (folder / "city.toml").read_text()
    planted = pd.read_csv(folder / "planted_shares.csv", dtype={"zone_id": str}, index_col=0)
    for name, model in MODELS.items():
        r = shares(run(folder, f"{settings}\n[model]\n{model}")).corrwith(planted)
        print(
            f"{name}: mean r {r[planted.columns].fillna(0).mean():.3f}",
            r.round(3).to_dict(),
            flush=True,
        )
