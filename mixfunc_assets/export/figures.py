"""The report's figures as files for a paper."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mixfunc_assets import atomic
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.report import cell_figures, drawing, zone_figures
from mixfunc_assets.report.results import Results

ENDINGS = (".pdf", ".svg", ".png")


def write(results: Results, out: Path) -> Iterator[Path]:
    """`paper/city.pdf` gives `paper/city_zone_shares.pdf` and so on; a folder gets every format."""
    with drawing.style():
        for draw in (*zone_figures.FIGURES, *cell_figures.FIGURES):
            with suppress(NoResultError):
                figure, name = draw(results), draw.__name__
                in_folder = [out / f"{name}{ending}" for ending in ENDINGS]
                for path in [out.with_stem(f"{out.stem}_{name}")] if out.suffix else in_folder:
                    with atomic.replacing(path) as draft:
                        figure.savefig(draft, dpi=300)
                    yield path
