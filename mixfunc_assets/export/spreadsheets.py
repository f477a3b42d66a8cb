"""Tables in which no text can become a formula."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
# Excel's limit, less the header.
_SHEET_ROWS = 1_048_575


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
        for name, table in _fitted(sheets):
            sheet = workbook.book.add_worksheet(name)
            # Without this, "{=A1}" would still become an array formula.
            sheet.add_write_handler(str, lambda own, *cell: own.write_string(*cell))
            table.to_excel(workbook, sheet_name=name, index=False, freeze_panes=(1, 1))


def _fitted(sheets: Mapping[str, pd.DataFrame]) -> Iterator[tuple[str, pd.DataFrame]]:
    """A table too long for a sheet goes on in `name_2` and so on."""
    for name, table in sheets.items():
        for number, start in enumerate(range(0, max(len(table), 1), _SHEET_ROWS), 1):
            yield name if number == 1 else f"{name}_{number}", table[start : start + _SHEET_ROWS]
