"""SAS, Stata and SPSS files, with their labels and their own kinds of missing value."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from strokerisk.errors import InputError
from strokerisk.reading.cells import level_key, tidied
from strokerisk.reading.table import Table, check_size, name_key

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
        # A transport file has no row count: just rows of one width, padded to 80 bytes.
        size = path.stat().st_size
        if size % 80:
            raise InputError("it is cut short.")
        check_size(
            size // max(sum(about.variable_storage_width.values()), 1) - 1000, about.number_columns
        )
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
    columns = {
        name: tidied(
            column.mask(withheld[name]) if name in withheld else column,
            options.get("decimal"),
            name_key(name) in text_columns,
        )
        for name, column in frame.items()
    }
    return Table(
        path.name,
        pd.DataFrame(columns, copy=False),
        {name: label for name, label in about.column_names_to_labels.items() if label},
        {
            name: {level_key(code): label for code, label in labels.items()}
            for name, labels in about.variable_value_labels.items()
        },
        withheld,
    )
