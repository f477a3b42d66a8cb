"""Synthetic street views, in which each function has a look of its own."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from mixfunc_assets.demo.plan import FUNCTIONS, Plan, choose

_SIDE = 224
_PLOTS = 4
_POINTS_PER_ZONE = 2


def write_images(folder: Path, plan: Plan, rng: np.random.Generator) -> None:
    """Four views from a few points in each zone, and their `index.csv`."""
    folder.mkdir()
    zones = np.repeat(np.arange(len(plan.shares)), _POINTS_PER_ZONE)
    rows = []
    for point, (zone, lon, lat) in enumerate(zip(zones, *plan.scatter(zones, rng), strict=True)):
        for heading in (0, 90, 180, 270):
            name = f"{point}_{heading}.jpg"
            draw_view(plan.shares[zone], rng).save(folder / name)
            rows.append((name, point, heading, lon, lat))
    index = pd.DataFrame(rows, columns=["file", "point", "heading", "lon", "lat"])
    index.to_csv(folder / "index.csv", index=False)


def draw_view(shares: np.ndarray, rng: np.random.Generator) -> Image.Image:
    """A row of plots, each drawn in the look of a function chosen by its share."""
    view = Image.new("RGB", (_SIDE, _SIDE), tuple(rng.integers((150, 180, 210), (190, 220, 250))))
    pen = ImageDraw.Draw(view)
    pen.rectangle((0, 190, _SIDE, _SIDE), "dimgray")
    width = _SIDE // _PLOTS
    for plot, function in enumerate(choose(np.tile(shares, (_PLOTS, 1)), rng)):
        _draw_plot(pen, FUNCTIONS[function], plot * width, width - 3, int(rng.integers(30)))
    return view


def _draw_plot(pen: ImageDraw.ImageDraw, function: str, left: int, width: int, drop: int) -> None:
    right, middle = left + width, left + width // 2
    if function == "residential":
        pen.rectangle((left, 110 + drop, right, 190), "burlywood")
        pen.polygon([(left, 110 + drop), (middle, 60 + drop), (right, 110 + drop)], "firebrick")
        pen.rectangle((middle - 6, 160, middle + 6, 190), "saddlebrown")
    elif function == "commercial":
        pen.rectangle((left, drop, right, 190), "steelblue")
        for x in range(left + 4, right - 6, 12):
            for y in range(drop + 4, 180, 14):
                pen.rectangle((x, y, x + 7, y + 8), "lightcyan")
    elif function == "recreational":
        pen.rectangle((left, 50 + drop, right, 190), "black")
        for y, colour in zip(
            range(56 + drop, 170, 30), ("magenta", "yellow", "cyan", "red"), strict=False
        ):
            pen.ellipse((left + 8, y, right - 8, y + 22), outline=colour, width=4)
    elif function == "transport":
        for y in range(50 + drop, 180, 16):
            pen.line((left, y, right, y + 16), "black", 3)
            pen.line((left, y + 16, right, y), "orange", 3)
    else:
        pen.rectangle((middle - 4, 120, middle + 4, 190), "saddlebrown")
        pen.ellipse((left, 40 + drop, right, 150), "forestgreen")
        pen.rectangle((left, 180, right, 205), "limegreen")
