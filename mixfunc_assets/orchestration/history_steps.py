"""Change over time: the zone method's shares for each window, and what differs between them."""

from contextlib import suppress

import pandas as pd

from mixfunc_assets import months
from mixfunc_assets.errors import NoResultError
from mixfunc_assets.fingerprints import (
    DBT_PROJECT,
    LEARNING_LIBRARIES,
    PACKAGE,
    code_fingerprint,
    fingerprint,
    library_fingerprint,
)
from mixfunc_assets.functions import change
from mixfunc_assets.functions.zone_data import ZoneData
from mixfunc_assets.orchestration import zone_steps
from mixfunc_assets.orchestration.dbt_runner import Dbt
from mixfunc_assets.orchestration.site import Site
from mixfunc_assets.orchestration.step import Steps
from mixfunc_assets.progress import track
from mixfunc_assets.warehouse import window
from mixfunc_assets.warehouse.history import Basis, History
from mixfunc_assets.warehouse.ledger import READ
from mixfunc_assets.warehouse.monthly import MonthlyTables

steps = Steps("change")

_MARTS = {
    "zones": ["zone_evidence"],
    "trips": ["all_zone_hours", "all_od_flows"],
    "posts": ["post_sample", "all_zone_verbs"],
}
_SETTINGS_OF_CELLS = {"verbs", "imagery", "fusion", "words", "fill_history"}


@steps.add(always=True)
def zone_function_history(
    zone_functions: pd.DataFrame | None,
    zone_profiles: pd.DataFrame | None,
    land_use_shares: pd.DataFrame | None,
    analysis_window: pd.DataFrame,
    site: Site,
) -> pd.DataFrame:
    history, now = History(site.warehouse), analysis_window.at[0, "last_month"]
    kinds = [kind for kind in ("trips", "gps_traces", "posts") if kind in site.city.kinds]
    files = {kind: site.database.read(f"{kind}_files") for kind in kinds}
    stored = history.bases()
    outlines = dict(site.database.query("select zone_id, geometry from zone_shapes").to_numpy())

    for month in track(
        window.past_windows(site.city, list(files.values()), now, stored), "past windows"
    ):
        basis, old = _basis(site, files, land_use_shares, month), stored.get(month)
        if old is None or (
            old.key != basis.key and not old.is_retired_in(basis, site.city.city.months)
        ):
            history.store(month, basis, _recomputed(site, land_use_shares, month), outlines)
    if zone_functions is not None and zone_profiles is not None:
        rows = _record(site, zone_functions, zone_profiles, now)
        history.store(now, _basis(site, files, land_use_shares, now), rows, outlines)

    if not (windows := history.rows()):
        raise NoResultError("No window has zone functions.")
    return pd.concat(windows)


@steps.add()
def zone_function_changes(
    zone_function_history: pd.DataFrame, window_months: int | None
) -> pd.DataFrame:
    return change.changes(zone_function_history, window_months)


def _basis(
    site: Site, files: dict[str, pd.DataFrame], land_use: pd.DataFrame | None, month: str
) -> Basis:
    span = months.between(window.first_month(site.city, month), month)
    rows: dict[str, int] = {}
    names, inputs = [], []
    for kind, ledger in files.items():
        read = ledger[(ledger["outcome"] == READ) & ledger["month"].isin(span)]
        rows |= {f"{kind} {m}": int(n) for m, n in read.groupby("month")["row_count"].sum().items()}
        names += [f"{kind} {name}" for name in read["file"].unique()]
        located = MonthlyTables(site.database).inputs(f"located_{kind}")
        inputs.append([located.get(m) for m in span])
    settings = site.city.model.model_dump(exclude=_SETTINGS_OF_CELLS)
    code = code_fingerprint(PACKAGE / "embeddings", PACKAGE / "functions", DBT_PROJECT)
    uses = None if land_use is None else int(pd.util.hash_pandas_object(land_use).sum())
    libraries = library_fingerprint(*LEARNING_LIBRARIES)
    return Basis(fingerprint(inputs, settings, uses, code, libraries), rows, names)


def _recomputed(site: Site, land_use: pd.DataFrame | None, month: str) -> pd.DataFrame:
    """An earlier window, through the same models and steps as the current. Empty if it fails."""
    database = site.database
    database.write("past.analysis_window", window.analysis_row(site.city, month))
    marts = [mart for kind in site.city.kinds for mart in _MARTS.get(kind, ())]
    Dbt(site, "past").run("run", [f"+{mart},tag:pooled" for mart in marts])

    tables = {mart: database.read(f"past.{mart}") for mart in marts}
    if land_use is not None:
        tables["land_use_shares"] = land_use
    for step in zone_steps.steps:
        if all(name in tables for name, required in step.tables.items() if required):
            with suppress(NoResultError):
                # Stored and read back, so that rows come in the order that they always do.
                database.write(f"past.{step.name}", step.call(site, tables))
                tables[step.name] = database.read(f"past.{step.name}")
    if "zone_functions" not in tables:
        return pd.DataFrame()
    return _record(site, tables["zone_functions"], tables["zone_profiles"], month)


def _record(
    site: Site, functions: pd.DataFrame, profiles: pd.DataFrame, month: str
) -> pd.DataFrame:
    data = ZoneData.of(profiles)
    activity = pd.Series(list(data.activity), data.zones)
    first = window.first_month(site.city, month)
    return functions.assign(
        as_of_month=month, first_month=first, activity=functions["zone_id"].map(activity)
    )
