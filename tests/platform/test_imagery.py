import numpy as np
import pandas as pd
import pytest
import shapely
import torch
from helpers import query, shares
from PIL import Image
from sklearn.datasets import load_sample_images

from mixfunc_assets.defs import cell_method
from mixfunc_assets.demo.images import draw_view
from mixfunc_assets.demo.plan import ACTIVITIES, Plan
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.features import resnet
from mixfunc_assets.features.weights import find_weights
from mixfunc_assets.settings import Compute, Model
from mixfunc_assets.settings.city import Privacy
from mixfunc_assets.store.database import Database
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.image_store import ImageStore


def test_fusion_beats_verbs_alone_in_the_demos_sparse_cells(demo):
    plan = Plan.draw()
    sparse = query(demo, "from cells where activity_verbs between 1 and 20 and image_points > 0")
    squares = plan.grid.project(shapely.from_wkb(sparse["geometry"]))
    posted = (
        shapely.area(shapely.intersection(squares[:, None], plan.outlines))
        * plan.chattiness
        / shapely.area(plan.outlines)
    )
    truth = posted @ plan.shares / posted.sum(axis=1, keepdims=True)

    def error(value):
        found = shares(demo, "cell_functions", "cell_id", value).loc[
            sparse["cell_id"], list(ACTIVITIES)
        ]
        return (found.div(found.sum(axis=1), axis=0).fillna(0.2) - truth).abs().mean(axis=None)

    assert len(sparse) >= 15
    assert query(demo, "from cell_functions")["image_weight"].max() > 0.2
    assert error("share") < 0.9 * error("verb_share")
    assert error("share") < error("prior_share")


def test_shuffled_images_are_not_trusted(demo):
    read, model = Database.of(Warehouse(demo)).read, Model()
    points = read("street_points")
    points["vector"] = points["vector"].sample(frac=1, random_state=0).to_numpy()
    predictions = cell_method.point_predictions(
        street_points=points,
        spot_verb_frequencies=read("spot_verb_frequencies"),
        all_verb_memberships=read("all_verb_memberships"),
        imagery=model.imagery,
        seed=0,
    )
    fused = cell_method.cell_functions(
        **{name: read(name) for name in ("cell_activities", "grid_cells", "post_places")},
        point_predictions=predictions,
        privacy=Privacy(),
        fusion=model.fusion,
        grid=model.grid,
    )
    assert fused["image_share"].notna().any()
    assert (fused["image_weight"] == 0).all()


def test_fast_features_of_photographs_agree_with_the_eager_network():
    weights = find_weights(None)
    photographs = load_sample_images().images
    pixels = np.stack(
        [photo[100:324, left : left + 224] for photo in photographs for left in (0, 300)]
    )
    images = (torch.tensor(pixels) / 255 - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor(
        [0.229, 0.224, 0.225]
    )
    eager = resnet.network(weights)(images.permute(0, 3, 1, 2))
    np.testing.assert_allclose(resnet.encode(pixels, weights), eager.detach(), atol=2e-3)


def test_no_image_is_encoded_twice_and_bad_ones_are_counted(tmp_path):
    draw_view(np.full(5, 0.2), np.random.default_rng(0)).save(tmp_path / "a.jpg")
    (tmp_path / "copy.jpg").write_bytes((tmp_path / "a.jpg").read_bytes())
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "a.jpg").read_bytes()[:900])
    Image.new("1", (11_000, 10_000)).save(tmp_path / "huge.png")
    paths = pd.Series(
        [str(tmp_path / name) for name in ("a.jpg", "cut.jpg", "huge.png", "gone.jpg", "copy.jpg")]
    )
    store = ImageStore(Warehouse(tmp_path), None, Compute())
    listed = pd.DataFrame({"path": paths, "outcome": "kept"})

    store.encode(listed[:4])
    shards = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}
    found = store.encode(listed)
    assert found["outcome"].tolist() == [
        "kept",
        "unreadable_image",
        "oversized_image",
        "missing_image",
        "kept",
    ]
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")} == shards
    assert store.features_of(found)[1].shape == (2, 512)


def test_weights_are_never_random(tmp_path):
    with pytest.raises(MixfuncError, match="holds no weights"):
        find_weights(tmp_path)
    torch.save({"fc.bias": torch.zeros(3)}, tmp_path / "other.pth")
    with pytest.raises(MixfuncError, match="does not hold ResNet-18"):
        resnet.network(find_weights(tmp_path))
