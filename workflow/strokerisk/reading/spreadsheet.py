"""Excel and OpenDocument spreadsheets."""

import csv
import io
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook

from strokerisk.errors import InputError, first_few
from strokerisk.reading.cells import as_text
from strokerisk.reading.table import check_size
from strokerisk.reading.text import parse


def read_spreadsheet(path: Path, options: dict[str, Any], text_columns: set[str]) -> pd.DataFrame:
    """The cells pass through the text reader, so that titles and gaps mean the same in both."""
    with CalamineWorkbook.from_path(path) as book:
        names = [options["sheet"]] if "sheet" in options else book.sheet_names
        if not set(names) <= set(book.sheet_names):
            raise InputError(f'it has no sheet "{names[0]}", only {first_few(book.sheet_names)}.')
        sheets = {
            name: sheet
            for name in names
            if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height
        }
    if not sheets:
        raise InputError("it is empty.")
    if len(sheets) > 1:
        raise InputError(f"it has several sheets ({first_few(sheets)}). Name one as data.sheet.")
    (sheet,) = sheets.values()
    check_size(sheet.height - 1, sheet.width)
    mark, text = options.get("decimal", "."), io.StringIO()
    csv.writer(text).writerows(
        [as_text(cell).replace(".", mark) if isinstance(cell, float) else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    )
    return parse(text.getvalue(), options | {"separator": ","}, text_columns)
