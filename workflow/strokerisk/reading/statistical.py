"""SAS, Stata and SPSS files, with their labels and their own kinds of missing value."""

from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyreadstat

from strokerisk.errors import InputError
from strokerisk.names import name_key
from strokerisk.reading.cells import level_key, tidied
from strokerisk.reading.table import Table, check_size
from strokerisk.reading.text import plain_frame

_READERS = {
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
    ".dta": "read_dta",
    ".sav": "read_sav",
    ".zsav": "read_sav",
}


def read_statistical(
    path: Path, options: dict[str, Any], text_columns: set[str], header_only: bool
) -> Table:
    suffix = path.suffix.lower()
    read, settings = getattr(pyreadstat, _READERS[suffix]), {"encoding": options.get("encoding")}
    frame, about = read(path, metadataonly=True, **settings)
    if suffix == ".xpt":
        width = max(sum(about.variable_storage_width.values()), 1)
        check_size(_transport_rows(path, width), about.number_columns)
    else:
        check_size(about.number_rows or 0, about.number_columns)
        settings["user_missing"] = True
    if header_only:
        return Table(path.name, frame)

    frame, about = read(path, **settings)
    withheld = {name: frame[name].isin(codes) for name, codes in about.missing_user_values.items()}
    for name, ranges in about.missing_ranges.items():
        inside = [frame[name].between(each["lo"], each["hi"]) for each in ranges]
        withheld[name] = pd.concat(inside, axis=1).any(axis=1)
    codes = {name: frame[name][withheld[name]].unique().tolist() for name in about.missing_ranges}
    columns = {}
    for name, column in frame.items():
        cells = column.mask(withheld[name]) if name in withheld else column
        if about.readstat_variable_types[name] == "float" and cells.dtype.kind in "fO":
            numbers = pd.to_numeric(cells, errors="coerce")
            if numbers.count() == cells.count():  # and not dates
                cells = plain_frame(pa.table({name: numbers.astype("float32")}))[name]
        columns[name] = tidied(cells, options.get("decimal"), name_key(name) in text_columns)
    return Table(
        path.name,
        pd.DataFrame(columns, copy=False),
        {name: label for name, label in about.column_names_to_labels.items() if label},
        {
            name: {level_key(code): label for code, label in labels.items()}
            for name, labels in about.variable_value_labels.items()
        },
        withheld,
        codes,
    )


def _transport_rows(path: Path, width: int) -> int:
    """A transport file has no row count: just rows of one width, padded with blanks to 80 bytes."""
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
        start = content.find(b"HEADER RECORD*******OBS") + 80
        rows, spare = divmod(len(content) - start, width)
        if len(content) % 80 or content[len(content) - spare :].strip(b" "):
            raise InputError("it is cut short.")
    return rows - 80 // width
