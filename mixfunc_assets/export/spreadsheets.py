"""Tables in which no text can become a formula."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def as_csv(table: pd.DataFrame) -> str:
    """CSV has no types, so text that a spreadsheet would run gets a leading apostrophe."""

    def defused(value: object) -> object:
        is_risky = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
        return f"'{value}" if is_risky else value

    return str(table.astype(object).map(defused).rename(columns=defused).to_csv(index=False))


def write_workbook(sheets: Mapping[str, pd.DataFrame], path: Path, credits: str = "") -> None:
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(path, "xlsxwriter", engine_kwargs={"options": options}) as workbook:
        workbook.book.set_properties({"comments": credits})
        for name, table in sheets.items():
            sheet = workbook.book.add_worksheet(name)
            # Without this, "{=A1}" would still become an array formula.
            sheet.add_write_handler(str, lambda own, *cell: own.write_string(*cell))
            table.to_excel(workbook, sheet_name=name, index=False, freeze_panes=(1, 1))
