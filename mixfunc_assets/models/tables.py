"""Between long tables, as the warehouse stores them, and a column per function."""

import pandas as pd


def wide(rows: pd.DataFrame, place: str, value: str = "share") -> pd.DataFrame:
    return rows.pivot(index=place, columns="function", values=value)


def long(shares: pd.DataFrame, place: str, value: str = "share") -> pd.DataFrame:
    return shares.rename_axis(index=place, columns="function").stack().rename(value).reset_index()


def by_place(reference_shares: pd.DataFrame, unit: str) -> pd.DataFrame:
    """Land use or check-ins for each `zone` or `cell` that has any."""
    return wide(reference_shares[reference_shares["unit"] == unit], "place_id")


def centres(places: pd.DataFrame, place: str) -> pd.DataFrame:
    return places.set_index(place)[["x_metres", "y_metres"]]
