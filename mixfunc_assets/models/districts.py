"""Zones' shares of the place, summed up by district."""

import pandas as pd

from mixfunc_assets.errors import NoResultError

_KEYS = ["level", "district", "district_id"]


def shares(parts: pd.DataFrame, zone_functions: pd.DataFrame, zones: pd.DataFrame) -> pd.DataFrame:
    """One row per district and function. A zone counts by the area that it has in the district."""
    trip_ends = zones.set_index("zone_id")[["departures", "arrivals"]].sum(axis=1)
    is_modelled = parts["zone_id"].isin(zone_functions["zone_id"])
    if not is_modelled.any():
        raise NoResultError("No district holds a modelled zone.")
    parts = parts.assign(
        trip_ends=parts["part"] * parts["zone_id"].map(trip_ends),
        modelled_km2=parts["part_km2"].where(is_modelled, 0),
    )
    districts = parts.groupby([*_KEYS, "area_km2"], as_index=False)[
        ["trip_ends", "modelled_km2"]
    ].sum()
    spaces = parts.merge(zone_functions, on="zone_id")
    spaces["km2"] = spaces["part_km2"] * spaces["share"]
    rows = spaces.groupby([*_KEYS, "function"], as_index=False)[["km2"]].sum().merge(districts)
    return rows.assign(
        share=rows["km2"] / rows["modelled_km2"],
        # Zones may overlap.
        modelled_area_share=(rows["modelled_km2"] / rows["area_km2"]).clip(upper=1),
    ).drop(columns=["km2", "modelled_km2"])
