"""The `mixfunc` command. Each command imports what it needs, so that `--help` answers at once."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mixfunc_assets import __version__
from mixfunc_assets.errors import MixfuncError

if TYPE_CHECKING:
    from mixfunc_assets.settings import City
    from mixfunc_assets.warehouse.folder import Warehouse

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Settings = Annotated[Path, typer.Argument(metavar="CITY.toml", help="The city's settings file.")]
Folder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where results go. Default: warehouse/ beside the settings."),
]


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """What each part of a city is used for, in what mixture, and how that changes."""
    if version:
        print(__version__)
        raise typer.Exit


@app.command()
def demo(
    warehouse: Annotated[Path, typer.Option(metavar="DIR", help="Where it goes.")] = Path(
        "warehouse"
    ),
) -> None:
    """Generate a synthetic city and run it."""
    from mixfunc_assets.demo.city import demo_settings

    settings = demo_settings(warehouse)
    run(settings, warehouse)
    print(f"\nTo explore it: mixfunc ui {settings}")


@app.command()
def run(settings: Settings, warehouse: Folder = None) -> None:
    """Bring the warehouse up to date, and print a summary."""
    from mixfunc_assets.orchestration.run import refresh
    from mixfunc_assets.terminal import print_pairs
    from mixfunc_assets.warehouse.summary import summarise

    began = time.monotonic()

    def show(step: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - began), 60)
        print(f"{minutes:3d}:{seconds:02d}  {step.replace('_', ' ')}", file=sys.stderr, flush=True)

    city, folder = _open(settings, warehouse)
    refresh(city, folder, show)
    print()
    print_pairs(summarise(folder))


@app.command()
def ui(settings: Settings, warehouse: Folder = None, port: int = 3000) -> None:
    """Serve Dagster's UI and daemon on this machine."""
    city, folder = _open(settings, warehouse)
    from mixfunc_assets.orchestration.ui import serve

    print(f"Starting http://127.0.0.1:{port} for {city.city.name}. Stop with Ctrl-C.", flush=True)
    serve(city, folder, port)


@app.command()
def sql(settings: Settings, query: str, warehouse: Folder = None) -> None:
    """Run read-only SQL on the published file."""
    from mixfunc_assets.warehouse.results import open_results

    with open_results(_open(settings, warehouse)[1].published) as results:
        print(results.sql(query))


def _open(settings: Path, warehouse: Path | None) -> "tuple[City, Warehouse]":
    from mixfunc_assets.settings import load_city
    from mixfunc_assets.warehouse.folder import Warehouse

    city = load_city(settings)
    return city, Warehouse.of(city, warehouse)


def main() -> None:
    try:
        app(prog_name="mixfunc")
    except (MixfuncError, OSError) as error:
        sys.exit(f"Error: {error}")
