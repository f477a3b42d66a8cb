"""Street images that learn nothing from posts: views, prompts and the budget."""

import numpy as np
import pandas as pd
import pytest
import shapely
import torch
import transformers
from helpers import FLOWER, PAGODA, query, run, shares, small_city
from PIL import ExifTags, Image

from mixfunc_assets.demo.images import draw_view
from mixfunc_assets.demo.plan import Plan
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.features import siglip, views
from mixfunc_assets.features.encoding import encode_files
from mixfunc_assets.features.weights import SIGLIP
from mixfunc_assets.models import scene_shares
from mixfunc_assets.models.scenes import Scenes
from mixfunc_assets.models.tables import wide
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.settings import Compute
from mixfunc_assets.settings.model import Imagery
from mixfunc_assets.sources import image_rows, image_views
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.image_store import ImageStore

PLAN = Plan.draw(16)
PROMPTS = """
towers = { function = "commercial", activities = ["work"], prompts = ["a Chinese pagoda"] }
gardens = { function = "outdoor", activities = ["exercise"], prompts = ["an orange flower"] }
"""
IMAGES = """
[[street_images]]
files = "index.csv"
columns = { path = "file", lon = "lon", lat = "lat" }
"""


def test_a_city_of_images_alone_gets_its_shares_from_the_users_prompts(tmp_path):
    settings = small_city(tmp_path, f'imagery.prompts = "prompts.toml"\n{IMAGES}', sources=())
    (tmp_path / "prompts.toml").write_text(PROMPTS)
    Image.open(PAGODA).point(lambda value: value // 8).save(tmp_path / "night.jpg")
    Image.new("RGB", (640, 640), "#e4e3df").save(tmp_path / "sorry.jpg")
    # Eight zones of towers, seven of gardens, and one with too few images.
    zones = np.r_[np.repeat(np.arange(15), 4), 15, 0, 0, 0]
    files = [*np.where(zones[:-3] < 8, str(PAGODA), str(FLOWER)), "night.jpg", "sorry.jpg", "gone"]
    lon, lat = PLAN.scatter(zones, np.random.default_rng(0))
    pd.DataFrame({"file": files, "lon": lon, "lat": lat}).to_csv(tmp_path / "index.csv")

    warehouse = run(settings)
    counts = query(warehouse, "from ingest_counts where source = 'street_images'")
    assert dict(zip(counts["outcome"], counts["row_count"], strict=True)) == {
        "kept": 61,
        "dark_image": 1,
        "no_imagery": 1,
        "missing_image": 1,
    }
    largest = shares(warehouse).idxmax(axis=1).rename(int).sort_index()
    assert largest.tolist() == ["commercial"] * 8 + ["outdoor"] * 7
    assert set(query(warehouse, "from zone_functions_by_source")["source"]) == {"images"}
    assert set(shares(warehouse, "cell_functions", "cell_id").idxmax(axis=1)) == {
        "work",
        "exercise",
    }
    assert "from_imagery" in set(query(warehouse, "from cells")["status"])
    assert "What its streets show" in (warehouse / "report.html").read_text()


def test_the_built_in_prompts_read_photographs_and_make_nothing_of_a_drawing(tmp_path, sample_data):
    # Model-labelled, by a look at each photograph.
    photos = {"room": "039_000", "commercial": "122_000", "outdoor": "143_270"}
    paths = {
        key: sample_data / f"new_york/street_images/photos/{name}.jpg"
        for key, name in photos.items()
    }
    paths["drawing"] = tmp_path / "drawing.jpg"
    draw_view(np.full(5, 0.2), np.random.default_rng(0)).save(paths["drawing"])
    listed = pd.DataFrame({"zone_id": list(paths), "path": map(str, paths.values())})
    store, scenes = ImageStore(Warehouse(tmp_path), Imagery(), Compute()), Scenes.load()
    rows = image_views.encode(listed.assign(outcome="kept", point_id=0), store, scenes, False)

    assert rows["outcome"].tolist() == ["indoor_image", "kept", "kept", "kept"]
    seen = scene_shares.pool(image_views.with_scenes(rows), "zone_id", scenes.functions)
    assert wide(seen, "zone_id").idxmax(axis=1).to_dict() == {
        "commercial": "commercial",
        "outdoor": "outdoor",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PROMPTS.replace("outdoor", "outdoors"), 'gardens.function: .* Did you mean "outdoor"'),
        (PROMPTS.replace('"a Chinese pagoda"', '" "'), "towers.prompts.0"),
        (PROMPTS.splitlines()[1], "from 2 to 200"),
        ("a street view of houses", "line 1"),
    ],
)
def test_a_faulty_file_of_prompts_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(MixfuncError, match=f"own.toml: .*{cause}"):
        Scenes.load(tmp_path / "own.toml")


def test_a_panorama_is_cut_into_four_views_clockwise_with_straight_lines(tmp_path):
    # Ahead, right, behind and left are walls of one colour each, 30° high at their middles.
    walls = np.array([(200, 0, 0), (0, 200, 0), (0, 0, 200), (200, 200, 0)], np.uint8)
    up, around = np.radians(np.mgrid[90:-90:1000j, -180:180:2000j])
    wall = np.round(around / (np.pi / 2)).astype(int)
    is_sky = np.tan(up) / np.cos(around - wall * np.pi / 2) > np.tan(np.radians(30))
    sphere = np.where(is_sky[..., None], np.uint8(255), walls[wall % 4])
    Image.fromarray(sphere).save(tmp_path / "sphere.jpg")

    cut = np.stack(views.load(tmp_path / "sphere.jpg"))
    assert views.count(tmp_path / "sphere.jpg") == 4
    np.testing.assert_allclose(cut[:, 150, 112], walls, atol=5)
    roofs = (cut[:, :, 10:-10].min(axis=3) > 127).sum(axis=1)
    np.testing.assert_allclose(roofs, 112 * (1 - np.tan(np.radians(30))), atol=2)


def test_a_band_is_cut_but_not_a_wide_photo_nor_a_tall_one_stored_sideways(tmp_path):
    sideways = Image.Exif()
    sideways[ExifTags.Base.Orientation] = 6
    for size, exif, count in (
        ((1600, 400), b"", 4),
        ((1600, 900), b"", 1),
        ((800, 400), sideways, 1),
    ):
        Image.open(PAGODA).resize(size).save(path := tmp_path / "photo.jpg", exif=exif)
        assert views.count(path) == len(views.load(path)) == count


def test_a_photo_twice_as_wide_as_high_is_cut_only_if_its_edges_meet(tmp_path):
    photo = np.asarray(Image.open(PAGODA).resize((600, 300)))
    for pixels, count in ((photo, 1), (np.roll(photo, 200, axis=1), 4)):
        Image.fromarray(pixels).save(tmp_path / "photo.jpg")
        assert len(views.load(tmp_path / "photo.jpg")) == count


def test_a_views_vector_is_the_plain_models_whatever_is_encoded_beside_it():
    folder, pixels = SIGLIP.folder(None), np.stack([views.load(p)[0] for p in (FLOWER, PAGODA)])
    encoder = siglip.Encoder(folder, torch.device("cpu"))
    [alone] = encode_files([PAGODA], encoder, threads=1)
    np.testing.assert_array_equal(alone, encode_files([FLOWER, PAGODA], encoder, threads=1)[1])
    plain = transformers.SiglipVisionModel.from_pretrained(folder, use_kernels=False)
    exact = plain(torch.tensor(pixels[1:]).permute(0, 3, 1, 2) / 127.5 - 1).pooler_output
    assert torch.cosine_similarity(exact, torch.tensor(np.stack(alone))) > 0.999


@pytest.mark.parametrize(("size", "files"), [((30, 30), 160), ((60, 30), 40)])
def test_the_budget_counts_views_and_reaches_every_zone(tmp_path, size, files):
    outlines = shapely.to_wkb(PLAN.grid.unproject(PLAN.outlines))
    zones = pd.DataFrame({"zone_id": PLAN.zone_ids, "geometry": outlines, "zone_number": range(16)})
    geography = Geography(zones, 500)
    # Nearly all images are of one zone.
    lon, lat = PLAN.scatter(
        np.r_[np.zeros(2000, int), np.arange(16).repeat(30)], np.random.default_rng(0)
    )
    rows = pd.DataFrame({"lon": lon, "lat": lat, "path": "a.png", "file": "index", "point": None})
    Image.new("RGB", size).save(tmp_path / "a.png")
    numbers = np.unique(geography.grid.cell_numbers(*geography.grid.to_metres(lon, lat)))
    cells = pd.DataFrame({"cell_number": numbers, "cell_id": numbers.astype(str)})

    judged = image_rows.judge(rows, tmp_path, geography, cells, Imagery(max_views=160))
    kept = judged[judged["outcome"] == "kept"]
    assert len(kept) == files
    assert kept["zone_id"].nunique() == 16
    assert kept["zone_id"].value_counts(normalize=True).max() < 0.2
