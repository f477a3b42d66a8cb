"""Reading and tokenising new posts on the core that is idle while Dagster and dbt are loaded.

The assets then find those parts done, as they do after a run that was killed.
"""

from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager

from mixfunc_assets.compute import processes
from mixfunc_assets.settings import City
from mixfunc_assets.store.folder import Warehouse

# A few seconds' work. Before any more is spent on them, the sources are checked for faults.
_MOST_BYTES, _MOST_POSTS = 50_000_000, 400_000


@contextmanager
def reading_posts(city: City, warehouse: Warehouse) -> Iterator[None]:
    """During the block. A fault is not raised: the run meets it too, and keeps it in its log."""
    if "posts" not in city.kinds or city.compute.scheduler or city.compute.workers == 1:
        yield
        return
    with processes(1) as pool:
        reading = pool.submit(_read, city, warehouse)
        yield
        wait([reading])


def _read(city: City, warehouse: Warehouse) -> None:
    from mixfunc_assets.features.text.word_lists import WordLists
    from mixfunc_assets.sources.locating import tokenise
    from mixfunc_assets.store.ledger import Ledger

    if parts := Ledger(city, warehouse, "posts").read_ahead(_MOST_BYTES):
        tokenise(parts, WordLists.of(city), warehouse.derived, city.compute, _MOST_POSTS)
