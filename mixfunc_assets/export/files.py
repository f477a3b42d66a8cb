"""`mixfunc export`: the ending picks the format."""

from contextlib import suppress
from pathlib import Path

from pyogrio.errors import DataSourceError

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.export import figures, layers
from mixfunc_assets.ingest.files import find_files
from mixfunc_assets.report.results import Results
from mixfunc_assets.settings import City
from mixfunc_assets.warehouse.folder import Warehouse
from mixfunc_assets.warehouse.results import open_results


def export(city: City, warehouse: Warehouse, out: Path) -> list[Path]:
    """Returns the files written."""
    ending = out.suffix.lower()
    if ending not in ("", *layers.ENDINGS, *figures.ENDINGS):
        known = ", ".join((*layers.ENDINGS, *figures.ENDINGS))
        raise MixfuncError(
            f"{out}: unknown ending. Use one of {known}, or a folder for the figures."
        )
    with open_results(warehouse.published) as connection:
        if ending not in layers.ENDINGS:
            return list(figures.write(Results(connection), out))
        written = list(dict.fromkeys(layers.targets(out).values()))
        _refuse_sources(city, written)
        try:
            layers.write(Results(connection), out)
        except DataSourceError as error:
            raise MixfuncError(f"{out}: {error}") from None
        return written


def _refuse_sources(city: City, targets: list[Path]) -> None:
    for source in city.sources:
        # The sources need not be at hand to export results.
        with suppress(MixfuncError):
            own = {path.resolve() for path in find_files(source, city.path.parent).values()}
            if clash := [target for target in targets if target.resolve() in own]:
                break
    else:
        return
    raise MixfuncError(f"{clash[0]} is one of the city's sources. Choose another name.")
