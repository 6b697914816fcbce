"""Delimited text: CSV and TSV, plain or compressed."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from bs4.dammit import UnicodeDammit
from clevercsv import Detector
from pandas.io.common import get_handle

from strokerisk.errors import InputError, counted
from strokerisk.names import name_key, squeezed
from strokerisk.reading.cells import BLANKS, DECIMAL_POINT, has_decimal_comma, tidied
from strokerisk.reading.table import MOST_CELLS, check_names, check_size

_HEAD_BYTES, _HEAD_ROWS = 1 << 22, 40
_POINT_OR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")


class Layout(NamedTuple):
    separator: str
    names: list[str]  # one for each field of a row; empty where the header has none
    start: int  # where the rows begin, in characters


def read_text(
    path: Path, options: dict[str, Any], text_columns: set[str], header_only: bool
) -> pd.DataFrame:
    with _opened(path) as file:
        head = file.read(_HEAD_BYTES)
        end = len(head) if len(head) < _HEAD_BYTES else _HEAD_BYTES - 2
        while 0 < end < len(head) and head[end] >= 0x80:  # cut between characters
            end -= 2
        layout = find_layout(_decoded(head[:end], options), options)
        if header_only:
            return pd.DataFrame(columns=[name for name in layout.names if name])
        _count_rows(head, file, len(layout.names))
    with _opened(path) as file:
        return parse(_decoded(file.read(), options), options, text_columns)


def find_layout(text: str, options: dict[str, Any]) -> Layout:
    """The header is the first row that is about as full as any, and so comes below any title."""
    skipped = options.get("header_row", 1) - 1
    lines = list(islice(io.StringIO(text[:_HEAD_BYTES], newline=""), skipped + 10 * _HEAD_ROWS))
    sample = "".join([line for line in lines[skipped:] if line.strip()][:_HEAD_ROWS])
    if not sample:
        raise InputError("it is empty." if not skipped else "it has nothing at header_row.")
    separator = options.get("separator") or _separator(sample)

    reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True)
    every_row = ((list(map(squeezed, row)), reader.line_num) for row in reader)
    rows = list(islice(((cells, end) for cells, end in every_row if any(cells)), _HEAD_ROWS))
    if not rows:
        raise InputError("it is empty.")
    fullness = [sum(map(bool, cells)) for cells, _ in rows]
    enough = 0 if "header_row" in options else max(0.8 * max(fullness) - 1, min(max(fullness), 2))
    header = next(row for row, count in enumerate(fullness) if count >= enough)
    names, end = rows[header]
    width = mode([len(cells) for cells, _ in rows[header + 1 :]] or [len(names)])
    if not any(names[width:]):  # a separator may trail the header alone, or the rows alone
        names = (names + [""] * width)[:width]
    check_size(0, len(names))
    check_names(filter(None, names))
    return Layout(separator, names, sum(map(len, lines[: skipped + end])))


@lru_cache(maxsize=1)  # it is slow on a wide table, whose head is laid out more than once
def _separator(sample: str) -> str:
    dialect = Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    if dialect is None:
        raise InputError("its separator is unclear. State it as data.separator.")
    return str(dialect.delimiter or ",")


def parse(text: str, options: dict[str, Any], text_columns: set[str]) -> pd.DataFrame:
    layout, decimal = find_layout(text, options), options.get("decimal")
    rows = (text[layout.start :] + "\n").encode()
    frame = _parse_rows(rows, layout, text_columns, decimal or ".")
    if decimal is None and (decimal := _decimal_mark(rows, layout, frame, text_columns)) == ",":
        frame = _parse_rows(rows, layout, text_columns, decimal)
    columns = {name: tidied(frame[name], decimal, name_key(name) in text_columns) for name in frame}
    return pd.DataFrame(columns, copy=False)


def _decimal_mark(
    rows: bytes, layout: Layout, frame: pd.DataFrame, text_columns: set[str]
) -> str | None:
    """A comma, if some cell reads no other way and none has a decimal point.

    Beside such commas, or between semicolons, 1.234 might well be a thousand and more.
    """

    def has_cell(pattern: re.Pattern[str]) -> bool:
        edge = re.escape(layout.separator) + r"\r\n"
        cell = rf'(?<![^{edge}])[ "]*(?:{pattern.pattern})[ "]*[{edge}]'
        return b"." in rows and re.search(cell.encode(), rows) is not None

    texts = [name for name in frame.select_dtypes(object) if name_key(name) not in text_columns]
    commas = any(
        has_decimal_comma(cell.strip()) for name in texts for cell in frame[name].dropna().unique()
    )
    if not (commas or layout.separator == ";") or has_cell(DECIMAL_POINT):
        return None
    if has_cell(_POINT_OR_THOUSANDS):
        for name, cells in _parse_rows(rows, layout, set(map(name_key, frame)), ".").items():
            doubtful = cells[cells.str.strip().str.fullmatch(_POINT_OR_THOUSANDS, na=False)]
            if len(doubtful) and name_key(name) not in text_columns:
                raise InputError(
                    f'"{name}" holds "{doubtful.iloc[0]}", whose point could mark decimals or '
                    'thousands. Set data.decimal to "." or ",".'
                )
    return "," if commas else None


def _parse_rows(rows: bytes, layout: Layout, text_columns: set[str], decimal: str) -> pd.DataFrame:
    ragged: list[Any] = []

    def on_ragged(row: Any) -> str:
        if not row.text.strip(layout.separator + ' \t"'):
            return "skip"
        ragged.append(row)
        return "error"

    fields = [name or f" {position}" for position, name in enumerate(layout.names)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(rows),
            pyarrow.csv.ReadOptions(use_threads=False, column_names=fields, block_size=1 << 26),
            pyarrow.csv.ParseOptions(
                delimiter=layout.separator, newlines_in_values=True, invalid_row_handler=on_ragged
            ),
            pyarrow.csv.ConvertOptions(
                column_types={
                    name: pa.string() for name in fields if name_key(name) in text_columns
                },
                null_values=BLANKS,
                decimal_point=decimal,
            ),
        )
    except pa.ArrowInvalid:
        if not ragged:
            raise
        raise InputError(
            f"row {ragged[0].number:,} below the header has "
            f"{counted(ragged[0].actual_columns, 'cell')}, not {len(fields)}. The file is cut "
            "short, or has a note, a stray separator or an open quote."
        ) from None
    frame = plain_frame(table)
    if b'"' in rows:
        _refuse_open_quotes(frame, layout)
    unnamed = [name for name in fields if name.startswith(" ")]
    # An unnamed first column is the row numbers that R and pandas write.
    for name in unnamed:
        if name != fields[0] and tidied(frame[name]).notna().any():
            raise InputError(
                f"column {int(name) + 1} has values but no name. Name it, or state data.header_row."
            )
    return frame.drop(columns=unnamed)


def _refuse_open_quotes(frame: pd.DataFrame, layout: Layout) -> None:
    """A quote that is never closed takes in the rows below it, as further lines of one cell."""
    separator = re.escape(layout.separator)
    whole_row = rf"[\r\n](?:[^\r\n{separator}]*{separator}){{{max(len(layout.names) - 1, 1)}}}"
    for name, cells in frame.select_dtypes(object).items():
        if (swallows := cells.str.contains(whole_row, na=False)).any():
            raise InputError(
                f'row {swallows.argmax() + 1:,} below the header opens a quote in "{name}" that '
                f"takes in the rows after it."
            )


def plain_frame(table: pa.Table) -> pd.DataFrame:
    """Numbers as floats, and all else as text."""
    columns = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        kinds = (
            pa.types.is_integer,
            pa.types.is_floating,
            pa.types.is_boolean,
            pa.types.is_decimal,
            pa.types.is_null,
        )
        numeric = any(is_kind(column.type) for is_kind in kinds)
        if pa.types.is_float32(column.type):
            # By way of its shortest decimal, so that 99.9 stays 99.9.
            column = column.cast(pa.string())
        columns[name] = column.cast(pa.float64() if numeric else pa.string(), safe=False).to_numpy()
    return pd.DataFrame(columns, copy=False)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with get_handle(path, "rb", compression="infer", is_text=False) as handles:
        yield handles.handle


def _decoded(content: bytes, options: dict[str, Any]) -> str:
    if "encoding" in options:
        text = content.decode(options["encoding"]).removeprefix("\ufeff")
    else:
        text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text[:_HEAD_BYTES]:
        raise InputError("it is not text. Give it its format's extension, or state data.encoding.")
    return text


def _count_rows(chunk: bytes, file: Any, columns: int) -> None:
    """Refuse a file past the limits without holding it in memory."""
    line_end, rows, size = b"\n" if b"\n" in chunk else b"\r", -_HEAD_ROWS, 0
    while chunk:
        rows, size = rows + chunk.count(line_end), size + len(chunk)
        check_size(rows, columns)
        if size > 16 * MOST_CELLS:
            raise InputError(
                f"it holds more than {16 * MOST_CELLS // 10**9} GB of text, which is the limit."
            )
        chunk = file.read(_HEAD_BYTES)
