"""The `mixfunc` command. Each command imports what it needs, so that `--help` answers at once."""

import atexit
import gc
import io
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mixfunc_assets import __version__
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.terminal import harmless, print_pairs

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
Patterns = Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Files, or patterns.")]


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
def init(
    settings: Settings,
    zones: Annotated[str | None, typer.Option(metavar="FILE", help="Zones, or a boundary.")] = None,
    trips: Patterns = None,
    gps_traces: Patterns = None,
    posts: Patterns = None,
    street_images: Patterns = None,
    land_use: Patterns = None,
    checkins: Patterns = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="TZ", help="Such as Asia/Shanghai.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The city's. Default: the file's.")] = None,
    bbox: Annotated[
        tuple[float, float, float, float] | None,
        typer.Option(metavar="W S E N", help="In place of --zones."),
    ] = None,
    grid: Annotated[
        Literal["square", "h3"] | None, typer.Option(help="Make zones over the boundary or box.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the settings file.")] = False,
) -> None:
    """Write commented settings from the files."""
    from mixfunc_assets import atomic
    from mixfunc_assets.export.protection import refuse_as_settings
    from mixfunc_assets.onboarding.drafting import Draft
    from mixfunc_assets.settings.base import known_timezone

    refuse_as_settings(settings)
    if settings.exists() and not force:
        raise MixfuncError(f"{settings} exists. Use --force to overwrite it.")
    if not (trips or gps_traces or posts):
        raise MixfuncError("Give --trips, --gps-traces or --posts.")
    if bool(zones) == bool(bbox):
        raise MixfuncError("Give either --zones or --bbox.")
    if not timezone and sys.stdin.isatty():
        timezone = typer.prompt("The city's time zone, such as Asia/Shanghai")
    try:
        draft = Draft(settings, timezone and known_timezone(timezone))
    except ValueError as error:
        raise MixfuncError(f"--timezone: {error}") from None

    draft.add_zones(zones, {"bbox": bbox, "grid": grid or ("square" if bbox else None)})
    given = {
        "trips": trips,
        "gps_traces": gps_traces,
        "posts": posts,
        "street_images": street_images,
        "land_use": land_use,
        "checkins": checkins,
    }
    for kind, patterns in given.items():
        if patterns:
            draft.add_source(kind, patterns)
    atomic.write_text(settings, draft.text(name or settings.stem))
    todo = "".join(f"\n  TODO {harmless(question)}" for question in draft.todo)
    print(f"Wrote {settings}.{todo}\nNext: mixfunc check {settings}")


@app.command()
def check(settings: Settings, warehouse: Folder = None) -> None:
    """Show how a sample of each source is read, and what is wrong."""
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
    if not refresh(city, folder, _step_printer(), rebuild):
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

    if not runs.dbt(*_open(settings, warehouse), arguments, _step_printer()):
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
    """Write results for GIS and spreadsheets, or the report's figures."""
    from mixfunc_assets.export import files

    for path in files.export(*_open(settings, warehouse), out):
        print(path)


def _step_printer() -> Callable[[str], None]:
    began = time.monotonic()

    def show(step: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - began), 60)
        print(f"{minutes:3d}:{seconds:02d}  {step.replace('_', ' ')}", file=sys.stderr, flush=True)

    return show


def _open(settings: Path, warehouse: Path | None) -> "tuple[City, Warehouse]":
    from mixfunc_assets.sources import load_city
    from mixfunc_assets.store import owner
    from mixfunc_assets.store.folder import Warehouse

    city = load_city(settings)
    folder = Warehouse.of(city, warehouse)
    owner.check(city, folder)
    return city, folder


def _with_options_repeated(arguments: list[str]) -> list[str]:
    """A shell turns `--trips *.csv` into many arguments, and each needs its option."""
    many = ("--trips", "--gps-traces", "--posts", "--street-images", "--land-use", "--checkins")
    repeated: list[str] = []
    for argument in arguments:
        is_bare = not (argument.startswith("-") or argument.endswith(".toml"))
        if is_bare and len(repeated) > 1 and repeated[-2] in many:
            repeated.append(repeated[-2])
        repeated.append(argument)
    return repeated


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Dagster, dbt and torch make a million lasting objects. Going through them again and again,
    # and once more at the end, takes Python seconds.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app(_with_options_repeated(sys.argv[1:]), prog_name="mixfunc")
    except (MixfuncError, OSError) as error:
        sys.exit(harmless(f"Error: {error}"))
