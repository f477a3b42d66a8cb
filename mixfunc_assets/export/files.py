"""`mixfunc export`: the ending picks the format."""

from pathlib import Path

from pyogrio.errors import DataSourceError

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.export import figures, layers
from mixfunc_assets.export.protection import refuse_targets
from mixfunc_assets.report.results import Results
from mixfunc_assets.settings import City
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.results import open_results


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
            paths = [path for paths in figures.targets(out).values() for path in paths]
            refuse_targets(city, warehouse, paths)
            return list(figures.write(Results(connection), out))
        results = Results(connection)
        written = list(dict.fromkeys(layers.targets(results, out).values()))
        refuse_targets(city, warehouse, written)
        try:
            layers.write(results, out)
        except DataSourceError as error:
            raise MixfuncError(f"{out}: {error}") from None
        return written
