"""What the commands do in a warehouse. Dagster is imported only when there is work for it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import duckdb

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.settings import City
from mixfunc_assets.sources.reading_ahead import reading_posts
from mixfunc_assets.store import owner
from mixfunc_assets.store.folder import Warehouse
from mixfunc_assets.store.freshness import Freshness, observe

if TYPE_CHECKING:
    import dagster as dg

    from mixfunc_assets.defs.refreshing import Refresher

_DBT_THAT_ONLY_READS = {"compile", "debug", "docs", "list", "ls", "parse", "show", "test"}


def refresh(
    city: City, warehouse: Warehouse, on_step: Callable[[str], None] = print, rebuild: bool = False
) -> bool:
    """Bring the warehouse up to date, and return whether there was anything to do.

    `on_step` hears the name of each step as it starts. `rebuild` keeps only the history.
    """
    with _locked(city, warehouse):
        if rebuild:
            warehouse.discard_derived()
        if Freshness(city, warehouse).is_current:
            return False
        on_step("preparing")
        with ExitStack() as stack:
            with reading_posts(city, warehouse):
                import dagster as dg

                refresher, instance = stack.enter_context(_dagster(city, warehouse, on_step))
            refresher.bring_up_to_date(instance, dg.AssetSelection.all())
    return True


def dbt(
    city: City, warehouse: Warehouse, arguments: list[str], on_step: Callable[[str], None]
) -> bool:
    """Run dbt on the city's project, once its sources are up to date. Returns its success."""
    import dagster as dg

    from mixfunc_assets.store import monthly
    from mixfunc_assets.store.database import Database

    with (
        _locked(city, warehouse),
        _dagster(city, warehouse, on_step) as (refresher, instance),
        refresher.writing(instance) as freshness,
    ):
        project, models = (
            (refresher.definitions.resources or {})["dbt"],
            dg.AssetSelection.kind("dbt"),
        )
        if arguments[:2] != ["docs", "serve"]:
            only_reads = arguments[0] in _DBT_THAT_ONLY_READS
            wanted = models if only_reads else models.upstream() - models
            refresher.bring_up_to_date(instance, wanted)
            database = Database.of(warehouse)
            if not only_reads:
                # Options such as --empty leave tables that no result may be made from.
                freshness.forget(refresher.names(models))
                monthly.distrust(database)
            with database.connect():
                return _succeeded(project.invoke(arguments))
    # It runs until it is stopped, and so must not hold the lock.
    return _succeeded(project.invoke(arguments))


def _succeeded(outcome: object) -> bool:
    if error := getattr(outcome, "exception", None):
        raise MixfuncError(f"dbt: {error}")
    return bool(getattr(outcome, "success", False))


@contextmanager
def _locked(city: City, warehouse: Warehouse) -> Iterator[None]:
    # Missing files are reported before anything is written or waited for.
    observe(city)
    owner.check(city, warehouse)
    with warehouse.lock():
        owner.claim(city, warehouse)
        try:
            yield
        except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
            raise MixfuncError(f"Cannot write in {warehouse.root}: {error}") from None


@contextmanager
def _dagster(
    city: City, warehouse: Warehouse, on_step: Callable[[str], None]
) -> "Iterator[tuple[Refresher, dg.DagsterInstance]]":
    from sqlalchemy.exc import OperationalError

    from mixfunc_assets.defs import graph
    from mixfunc_assets.defs.instance import open_instance

    refresher = graph.build(city, warehouse)
    refresher.on_step = on_step
    try:
        with open_instance(warehouse, keeps_output=False) as instance:
            yield refresher, instance
    except OperationalError as error:
        raise MixfuncError(f"Cannot write in {warehouse.dagster_home}: {error.orig}") from None
