"""The `mixfunc` command. Each command imports what it needs, so that `--help` answers at once."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mixfunc_assets import __version__, garbage, interruption
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.terminal import harmless, print_pairs, step_printer

if TYPE_CHECKING:
    from mixfunc_assets.settings import City
    from mixfunc_assets.store.folder import Warehouse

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


@app.command(
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def init(context: typer.Context) -> None:
    """Write commented settings from the files."""
    from mixfunc_assets.onboarding import command
    from mixfunc_assets.sources import KINDS

    command.init(context.args, KINDS)


@app.command()
def check(settings: Settings, warehouse: Folder = None) -> None:
    """Show how the files are read, what is wrong, and what they can tell."""
    from mixfunc_assets.onboarding.checking import check_city
    from mixfunc_assets.sources import load_city

    faults = 0
    for verdict in check_city(load_city(settings)):
        print(harmless(str(verdict)), end="\n\n", flush=True)
        faults += any(finding.is_fatal for finding in verdict.findings)
    if faults:
        raise MixfuncError(f"{faults} of the sources cannot be used as set. See above.")
    print(f"Next: mixfunc run {settings}")


@app.command()
def run(
    settings: Settings,
    warehouse: Folder = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Start again from the files. The history is kept.")
    ] = False,
) -> None:
    """Bring the warehouse up to date, and print a summary."""
    from mixfunc_assets.report.summary import summarise
    from mixfunc_assets.runs import refresh

    city, folder = _open(settings, warehouse)
    if not refresh(city, folder, step_printer(), rebuild):
        print("Nothing has changed since the last run.")
    print()
    print_pairs(summarise(folder))


@app.command(context_settings={"ignore_unknown_options": True})
def dbt(
    settings: Settings,
    arguments: Annotated[list[str], typer.Argument(help="Such as: build, test, docs generate.")],
    warehouse: Folder = None,
) -> None:
    """Run dbt on the city's project, with its profile and under the warehouse's lock."""
    from mixfunc_assets import runs

    if not runs.dbt(*_open(settings, warehouse), arguments, step_printer()):
        raise typer.Exit(1)


@app.command()
def ui(settings: Settings, warehouse: Folder = None, port: int = 3000) -> None:
    """Serve Dagster's UI and daemon on this machine."""
    city, folder = _open(settings, warehouse)
    folder.create()
    from mixfunc_assets.service.ui import serve

    serve(city, folder, port)


@app.command()
def sql(
    settings: Settings,
    query: Annotated[str, typer.Argument(help="SQL, a file of it, or a built-in query's name.")],
    warehouse: Folder = None,
    form: Annotated[Literal["table", "csv", "json"], typer.Option("--format")] = "table",
    variables: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="For getvariable().")
    ] = None,
) -> None:
    """Run read-only SQL on the published file."""
    from mixfunc_assets.export import queries
    from mixfunc_assets.store.results import open_results

    with open_results(_open(settings, warehouse)[1].published) as results:
        if (rows := queries.run(results, query, variables or ())) is not None:
            print(queries.as_text(rows, form))


@app.command()
def export(
    settings: Settings,
    out: Annotated[
        Path,
        typer.Argument(
            help="Results: .gpkg .parquet .geojson .csv .xlsx. Figures: .pdf .svg .png, or a "
            "folder."
        ),
    ],
    warehouse: Folder = None,
) -> None:
    """Write results for GIS and spreadsheets, or the papers' figures."""
    from mixfunc_assets.export import files

    for path in files.export(*_open(settings, warehouse), out):
        print(path)


def _open(settings: Path, warehouse: Path | None) -> "tuple[City, Warehouse]":
    from mixfunc_assets.sources import load_city
    from mixfunc_assets.store import owner
    from mixfunc_assets.store.folder import Warehouse

    city = load_city(settings)
    folder = Warehouse.of(city, warehouse)
    owner.check(city, folder)
    return city, folder


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    garbage.collect_rarely()
    try:
        with interruption.ending_quietly():
            app(prog_name="mixfunc")
    except (MixfuncError, OSError) as error:
        sys.exit(harmless(f"Error: {error}"))
