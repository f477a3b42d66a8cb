"""The zone method on Manhattan, with land use and check-ins withheld from the run."""

import argparse

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from cities import floor_area
from harness import query, run, sample_data, sample_settings, scratch, shares
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score, r2_score
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_predict

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.features import rhythm
from mixfunc_assets.models.blocks import spatial_blocks

USES = ["residential", "commercial"]
MODELS = {
    "recommended": "",
    "all months": 'refit = "monthly"',
    "auto k": 'clustering = { k = "auto" }',
    # The paper's 600 posts would leave a handful of zones.
    "paper": 'preset = "paper"\nevidence = { min_posts = 1 }',
    "unbudgeted": "semantics = { max_posts = 0, posts_per_document = 1 }\n"
    "mobility = { max_steps = 0 }\ndynamics = { steps = 240 }",
}


# The defaults on other data: the settings file, and its first and last month.
SAMPLES = {
    "2012-2013": ("manhattan.toml", "2012-01", "2013-12"),
    "2014-2017": ("manhattan.toml", "2014-01", "2017-12"),
    "taxi zones": ("new_york.toml", "2012-01", "2017-12"),
}


def results_of(name: str, seed: int):
    file, first, last = SAMPLES.get(name, ("manhattan.toml", "2012-01", "2017-12"))
    settings = sample_settings(f"new_york/{file}", ("land_use", "checkins", "street_images"))
    settings = settings.replace('"2012-01"', f'"{first}"').replace('"2017-12"', f'"{last}"')
    # A warehouse for each span of years, or it would also recompute the others as its history.
    folder = scratch(f"manhattan-{name}" if name in SAMPLES else "manhattan")
    return run(folder, f"{settings}\n[model]\nseed = {seed}\n{MODELS.get(name, '')}")


def read_zones(results) -> gpd.GeoDataFrame:
    zones = query(results, "from zones")
    zones = gpd.GeoDataFrame(zones, geometry=shapely.from_wkb(zones["geometry"]), crs=4326)
    centres = zones.to_crs(32618).centroid
    return zones.assign(x=centres.x, y=centres.y).set_index("zone_id")


def land_use_scores(results) -> pd.Series:
    zones, found = read_zones(results), shares(results)
    truth = floor_area(query(results, "from zones").set_index("zone_id"))[USES].dropna()
    truth = truth.loc[
        zones.query("departures + arrivals >= 1200")
        .index.intersection(truth.index)
        .intersection(found.index)
    ]
    named = found.reindex(index=truth.index, columns=USES, fill_value=0.0)
    folds = PredefinedSplit(spatial_blocks(zones.loc[truth.index, ["x", "y"]].to_numpy(), 8))

    def blocked(inputs: pd.DataFrame) -> pd.Series:
        predicted = cross_val_predict(
            Ridge(0.1), inputs.loc[truth.index].to_numpy(), truth, cv=folds
        )
        return pd.DataFrame(predicted, truth.index, truth.columns).corrwith(truth)

    memberships = query(results, "from zone_memberships").pivot(
        index="zone_id", columns="prototype"
    )
    hours = query(results, "from zone_hourly_flows").pivot(index="zone_id", columns="hour_of_week")
    counts = hours.loc[truth.index].to_numpy(float).reshape(len(truth), 2, -1)
    profiles = rhythm.profiles(counts).reshape(len(truth), -1)
    pairs = {
        "named r": named.corrwith(truth),
        "blocked r, memberships": blocked(memberships),
        "blocked r, hourly profile": blocked(
            pd.DataFrame(PCA(8).fit_transform(profiles), truth.index)
        ),
        "mean absolute error": (named - truth).abs().mean(),
        "… of predicting the mean": (truth - truth.mean()).abs().mean(),
    }
    scores = {f"{name}, {use}": pair[use] for name, pair in pairs.items() for use in USES}
    scores |= {
        "zones scored": len(truth),
        "prototypes": memberships.shape[1],
        "r of the two most alike": np.triu(memberships.corr(), 1).max(),
    }
    return pd.concat([pd.Series(scores), found.mean().add_prefix("mean share, ")])


def public_tasks(results) -> pd.DataFrame:
    """The tasks of the region-embedding literature, on all 180 regions."""
    labels = pd.read_csv(
        sample_data() / "new_york/benchmark/region_labels.csv",
        dtype={"region_id": str},
        index_col=0,
    )

    def unit(block: pd.DataFrame) -> pd.DataFrame:
        return (block - block.mean()) / np.sqrt(block.var().sum())

    blocks = {}
    for feature, rows in query(results, "from zone_embeddings").groupby("feature"):
        block = pd.DataFrame(np.stack(rows["vector"]), rows["zone_id"]).reindex(labels.index)
        # A region too quiet to have a vector is average, except in its volume.
        blocks[feature] = unit(block.fillna(0 if feature == "volume" else block.mean()))
    inputs = {
        "all features": pd.concat(blocks, axis=1),
        "without volume": pd.concat(blocks, axis=1).drop(columns="volume"),
        "mobility alone": blocks["mobility"],
        "volume alone": blocks["volume"],
        "centroids alone": unit(read_zones(results).loc[labels.index, ["x", "y"]]),
    }
    scores = {}
    for name, x in inputs.items():
        clusters = KMeans(12, n_init=20, random_state=0).fit_predict(x.to_numpy())
        districts = labels["community_district"]
        scores[name] = {
            "NMI": normalized_mutual_info_score(districts, clusters),
            "ARI": adjusted_rand_score(districts, clusters),
        }
        for task in ("checkins", "crimes", "service_calls"):
            predicted = cross_val_predict(Ridge(alpha=1), x.to_numpy(), labels[task], cv=KFold(10))
            scores[name][f"{task} R²"] = r2_score(labels[task], predicted)
    published = pd.read_csv(sample_data() / "new_york/benchmark/published_scores.csv")
    best = published.groupby("task")["r2"].max()
    scores["best published"] = dict(
        zip(
            scores[name],
            [
                published["nmi"].max(),
                published["ari"].max(),
                *best[["check_in", "crime", "service_call"]],
            ],
            strict=True,
        )
    )
    return pd.DataFrame(scores).T


def report(name: str, seeds: int) -> None:
    """The embeddings' scores move by up to 0.1 with the seed, so one run says little."""
    scores, first = [], None
    for seed in range(seeds):
        results = results_of(name, seed)
        if (found := shares(results)).empty:
            print(*query(results, "from left_out where table_name = 'zone_functions'")["reason"])
            return
        own = land_use_scores(results)
        if first is None:
            first = found
        else:
            moved = found.sub(first, fill_value=0).loc[found.index].abs().sum(axis=1).mean() / 2
            own["part of a zone's shares that moved"] = moved
        if name not in SAMPLES:
            tasks = public_tasks(results).stack()
            own = pd.concat([own, tasks.set_axis(tasks.index.map(", ".join))])
        scores.append(own)
    print(pd.DataFrame(scores).agg(["mean", "std"]).T.round(3).to_string(), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=[*MODELS, *SAMPLES])
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    for name in options.models:
        print(f"\n{name}")
        try:
            report(name, options.seeds)
        except MixfuncError as error:
            print(error)
