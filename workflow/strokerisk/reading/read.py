"""The one way in for every table: the cohort, joined tables, the dictionary, people to score."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from strokerisk.errors import InputError, first_few, naming
from strokerisk.names import name_key
from strokerisk.reading.cells import tidied
from strokerisk.reading.table import Table, check_names, check_size
from strokerisk.reading.text import plain_frame, read_text

_SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_STATISTICAL = (".sas7bdat", ".xpt", ".dta", ".sav", ".zsav")


class Dictionary(NamedTuple):
    """Both by ``name_key``."""

    labels: dict[str, str]
    missing_codes: dict[str, list[Any]]


def read_table(
    source: dict[str, Any], as_text: Iterable[str | None] = (), header_only: bool = False
) -> Table:
    """Read ``source["table"]`` in the format that its extension names, or else as delimited text.

    The other keys of ``source`` state what the file leaves open. Columns named in ``as_text``, such
    as ids, keep their leading zeros. Rows that are wholly empty are left out.
    """
    path, text_columns = Path(source["table"]), {name_key(name) for name in as_text if name}
    try:
        with naming(path.name):
            table = _read(path, source, text_columns, header_only)
            check_names(table.frame.columns)
            check_size(*table.frame.shape)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        cause = " ".join(str(error).split()).rstrip(".")[:200]
        raise InputError(
            f"{path.name}: it cannot be read as a {path.suffix or 'text'} file ({cause}). It may "
            "be damaged, cut short, or in another format or encoding."
        ).about(path) from None
    if header_only:
        return table
    empty = pd.Series(True, table.frame.index)
    for _, column in table.frame.items():
        if not (empty := empty & column.isna()).any():
            return table
    kept = table.frame.index[~empty]
    withheld = {name: gaps[kept].reset_index(drop=True) for name, gaps in table.withheld.items()}
    frame = table.frame.loc[kept].reset_index(drop=True)
    return replace(table, frame=frame, withheld=withheld, empty_rows=int(empty.sum()))


def read_dictionary(source: dict[str, Any] | None) -> Dictionary:
    if source is None:
        return Dictionary({}, {})
    fields = ["column", "label", "missing_codes"]
    table = read_table(source, as_text=fields)
    if "column" not in table or not any(name in table for name in fields[1:]):
        raise InputError(
            f'{table.file}: a dictionary is headed "column", with "label" or "missing_codes", but '
            f"this one has {first_few(table.frame.columns)}."
        )
    entries = table.frame.rename(columns=name_key).reindex(columns=fields).dropna(subset="column")
    entries = entries.set_index(entries["column"].map(name_key))
    codes: dict[str, list[Any]] = {}
    for name, text in entries["missing_codes"].dropna().items():
        codes.setdefault(name, []).extend(text.replace(",", " ").replace(";", " ").split())
    return Dictionary(entries["label"].dropna().to_dict(), codes)


def _read(path: Path, options: dict[str, Any], text_columns: set[str], header_only: bool) -> Table:
    suffix = path.suffix.lower()
    if not path.stat().st_size:
        raise InputError("it is empty.")
    if suffix in _STATISTICAL:
        from strokerisk.reading.statistical import read_statistical

        return read_statistical(path, options, text_columns, header_only)
    if suffix in _SPREADSHEETS:
        from strokerisk.reading.spreadsheet import read_spreadsheet

        return Table(path.name, read_spreadsheet(path, options, text_columns))
    if suffix in (".parquet", ".pq"):
        return Table(path.name, _read_parquet(path, options, text_columns, header_only))
    return Table(path.name, read_text(path, options, text_columns, header_only))


def _read_parquet(
    path: Path, options: dict[str, Any], text_columns: set[str], header_only: bool
) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        check_names(file.schema_arrow.names)
        # pandas stores an index that has no name under this one.
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        if header_only:
            return pd.DataFrame(columns=names)
        table = file.read(names, use_threads=False)
    for position, name in enumerate(names):
        if name_key(name) in text_columns:  # before a float can lose a long id's last digits
            table = table.set_column(position, name, table[name].cast("string"))
    frame = plain_frame(table)
    columns = {
        n: tidied(frame[n], options.get("decimal"), name_key(n) in text_columns) for n in names
    }
    return pd.DataFrame(columns, copy=False)
