"""Reading a table, and the dictionary that describes its columns."""

import warnings
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from strokerisk.errors import InputError, first_few

# Not pandas' own list, which would take a level such as "None" for a gap.
_BLANKS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", ".", "?"]


class Dictionary(NamedTuple):
    labels: dict[str, str]
    missing_codes: dict[str, list[Any]]


def read_header(path: str) -> list[str]:
    """The column names."""
    names = [name.strip() for name in _read_csv(path, header=None, nrows=1, dtype=str).iloc[0]]
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"{Path(path).name}: more than one column is named {first_few(repeated)}.")
    return names


def read_table(path: str, as_text: Iterable[str] = ()) -> pd.DataFrame:
    """Numbers as numbers, true and false as 1 and 0, and the rest as text without its padding.

    Rows that are wholly empty are left out, and so are columns without a name.
    """
    names = read_header(path)
    texts = {position: str for position, name in enumerate(names) if name in as_text}
    table = _read_csv(path, dtype=texts, na_values=_BLANKS, index_col=False, low_memory=False)
    table = table.set_axis(names, axis=1).drop(columns="", errors="ignore")
    for name in table.select_dtypes(["object", "bool"]):
        if pd.api.types.infer_dtype(table[name]) == "boolean":
            table[name] = table[name].astype(float)
        else:
            text = table[name].astype(str).str.strip()
            table[name] = text.mask(text.isin(_BLANKS))
    return table.dropna(how="all").reset_index(drop=True)


def read_dictionary(path: str | None) -> Dictionary:
    if path is None:
        return Dictionary({}, {})
    fields = ["column", "label", "missing_codes"]
    table = read_table(path, as_text=fields)
    if "column" not in table or table.columns.intersection(fields[1:]).empty:
        raise InputError(
            f'{Path(path).name}: a dictionary is headed "column", with "label" or "missing_codes", '
            f"but this one has {first_few(table.columns)}."
        )
    table = table.reindex(columns=fields).set_index("column")
    codes = {name: text.split() for name, text in table["missing_codes"].dropna().items()}
    return Dictionary(table["label"].dropna().to_dict(), codes)


def _read_csv(path: str, **options: Any) -> pd.DataFrame:
    try:
        with warnings.catch_warnings():
            # Rows longer than the header lose their last cells with no more than this warning.
            warnings.simplefilter("error", pd.errors.ParserWarning)
            return pd.read_csv(path, keep_default_na=False, skipinitialspace=True, **options)
    except UnicodeDecodeError:
        raise InputError(f"{Path(path).name}: not UTF-8 text. Save it as CSV UTF-8.") from None
    except (ValueError, OSError, EOFError, zlib.error, pd.errors.ParserWarning) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise InputError(f"{Path(path).name}: cannot be read as CSV ({cause}).") from None
