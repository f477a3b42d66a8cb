"""Putting the report together."""

import inspect
import json
from collections.abc import Callable
from functools import partial
from importlib import resources
from typing import Any

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.report import cell_figures, drawing, interactive, places, trust, zone_figures
from mixfunc_assets.report.colours import NO_EVIDENCE
from mixfunc_assets.report.results import Results

_FILES = resources.files(__package__) / "templates"
_STATEMENTS = {"zone": trust.zone_statements, "cell": trust.cell_statements}
_SOURCES = {"trips": "trips", "posts": "posts", "map": "the map", "land_use": "land use"}


def render(results: Results, warnings: list[str]) -> str:
    units = [unit for unit in ("zone", "cell") if len(results.table(f"{unit}_functions"))]
    # Drawing comes first: it keeps one core busy, and leaves the others to whoever is publishing.
    with drawing.style():
        figures = {
            "Zones": [_figure(results, draw) for draw in zone_figures.FIGURES],
            "Cells": [_figure(results, draw) for draw in cell_figures.FIGURES],
        }
        functions = results.shares("zone").columns if "zone" in units else ()
        portraits = [_portrait(results, function) for function in functions]
    described = {unit: places.describe(results, unit) for unit in units}
    data = {
        "units": described,
        "colours": results.colours,
        "grey": NO_EVIDENCE,
        "mixtureColours": places.mixture_colours(),
        "statusWords": places.STATUS_WORDS,
        "map": interactive.city_map(results, described),
        "week": interactive.week_chart(),
    }
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.from_string(_text("report.html.jinja")).render(
        results=results,
        about=results.about,
        settings=json.dumps(json.loads(results.about["settings"]), indent=2, ensure_ascii=False),
        means={
            unit: results.sound_shares(unit).mean().sort_values(ascending=False) for unit in units
        },
        statements={unit: list(_STATEMENTS[unit](results)) for unit in units},
        warnings=warnings,
        portraits=portraits,
        activities=_activities(results),
        figures=figures,
        data=data,
        library=interactive.library(),
        script=_text("map.js"),
        css=_text("report.css"),
    )


def _text(name: str) -> str:
    return (_FILES / name).read_text(encoding="utf-8")


def _drawn(draw: Callable[[], Figure]) -> dict[str, str]:
    try:
        return {"url": drawing.as_data_url(draw()), "why_not": ""}
    except NoResultError as error:
        return {"url": "", "why_not": str(error)}


def _figure(results: Results, draw: Callable[[Results], Figure]) -> dict[str, Any]:
    title = (
        draw.__name__.replace("_", " ")
        .capitalize()
        .replace("check ins", "check-ins")
        .replace("Verbs ", "Verbs, ")
    )
    return {"title": title, "caption": inspect.getdoc(draw), **_drawn(partial(draw, results))}


def _portrait(results: Results, function: str) -> dict[str, Any]:
    shares = results.shares("zone")
    top = shares[function].nlargest(4)
    top = top[top >= top.iloc[0] / 10]
    names = results.table("zones").set_index("zone_id")["name"]
    moran = results.table("validation_moran").query(
        "variable == @function and weights == 'row_standardised'"
    )
    return {
        "function": function,
        "share": shares[function].mean(),
        "dominant_in": int((shares.idxmax(axis=1) == function).sum()),
        "evidence": _evidence(results, function, top.index),
        "top": [
            (f"Zone {zone}" if names[zone] == zone else names[zone], share)
            for zone, share in top.items()
        ],
        "moran": next(moran.itertuples(), None),
        "rhythm": _drawn(partial(zone_figures.weekly_rhythm, results, function)),
    }


def _evidence(results: Results, function: str, zones: pd.Index) -> str:
    """What each kind of evidence says of the function in the zones that have the most of it."""
    rows = results.table("zone_functions_by_source")
    rows = rows[rows["zone_id"].isin(zones) & (rows["function"] == function)]
    alone = rows.groupby("source")["share"].mean().sort_values(ascending=False)
    parts = [f"{share:.0%} by {_SOURCES[str(source)]} alone" for source, share in alone.items()]
    sentences = [f"In the zones that have most, it is {', '.join(parts)}."] if parts else []
    # Many functions, such as one park, are too rare to have a prototype.
    own = results.table("prototypes").query("function == @function")
    memberships = results.table("zone_memberships").merge(own)
    if len(near := memberships[memberships["zone_id"].isin(zones)]):
        number, evidence = near.groupby(["prototype", "evidence"])["membership"].sum().idxmax()
        sentences.append(f"Prototype {number} has this name. {evidence}")
    return " ".join(sentences)


def _activities(results: Results) -> list[dict[str, Any]]:
    reliability = results.table("validation_cell_reliability").query("min_verbs == 10")
    rows = results.table("validation_cell_functions").sort_values("city_share", ascending=False)
    for table in (
        results.table("validation_cell_patterns")[["function", "pattern"]],
        reliability[["function", "reliability"]],
    ):
        rows = rows.merge(table, how="left")
    return list(rows.astype(object).where(rows.notna(), None).to_dict("records"))
