"""One colour per function, from two palettes made for colour-blind readers."""

import itertools
from collections.abc import Iterable

from mixfunc_assets.models.naming import UNNAMED

NO_EVIDENCE = "#e4e4e4"
INK = "#22303c"
MUTED = "#8a949e"

# Okabe and Ito's for zones; Paul Tol's for cells.
_FIXED = {
    "residential": "#E69F00",
    "commercial": "#0072B2",
    "public": "#CC79A7",
    "outdoor": "#009E73",
    "recreational": "#D55E00",
    "transport": "#56B4E9",
    "industrial": "#C9BC1F",
    "work": "#332288",
    "study": "#88CCEE",
    "shopping": "#CC6677",
    "eating": "#DDCC77",
    "recreation": "#882255",
    "sightseeing": "#44AA99",
    "exercise": "#117733",
    "rest": "#999933",
    "housework": "#AA4499",
    "traffic": "#6699CC",
    "health": "#661100",
    "other": "#777777",
}
_GREYS = ("#5c5c66", "#8c8478", "#39393f", "#74808c")


def assign(*methods: Iterable[str]) -> dict[str, str]:
    """For the functions of each method. Users' own take colours that their method leaves free."""
    colours: dict[str, str] = {}
    for functions in map(sorted, methods):
        used = {_FIXED.get(function) for function in functions}
        free = itertools.cycle([c for c in _FIXED.values() if c not in used] or _GREYS)
        greys = itertools.cycle(_GREYS)
        for function in functions:
            fallback = greys if function.startswith(UNNAMED) else free
            colours.setdefault(function, _FIXED.get(function) or next(fallback))
    return colours
