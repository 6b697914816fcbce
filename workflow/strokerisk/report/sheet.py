"""A table as its readers see it, written as CSV, Markdown and LaTeX. Text stays text in each."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.storage import save

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "−": "$-$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "μ": r"$\mu$",
    "σ": r"$\sigma$",
}


class Sheet(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]

    @classmethod
    def of(cls, title: str, columns: dict[str, list[str]], notes: list[str]) -> "Sheet":
        """From columns by heading, less any that is wholly blank."""
        columns = {heading: cells for heading, cells in columns.items() if any(cells) or not cells}
        return cls(
            title, list(columns), list(map(list, zip(*columns.values(), strict=True))), notes
        )


def write_table(
    paths: Mapping[str, str], figures: pd.DataFrame, sheet: Sheet, notices: dict[str, Any]
) -> None:
    """The figures as ``csv``; the sheet as ``md``, as ``tex``, and as ``sheet`` for the page."""
    write_csv(paths["csv"], figures, notices["stamp"])
    save(paths["sheet"], sheet)
    noted = sheet._replace(notes=[*notices["always"], *sheet.notes])
    Path(paths["md"]).write_text(markdown(noted), encoding="utf-8")
    Path(paths["tex"]).write_text(latex(noted), encoding="utf-8")


def write_csv(path: str, table: pd.DataFrame, stamp: str = "") -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = table.assign(note=stamp) if stamp else table.copy()
    for name in table.select_dtypes("object"):
        table[name] = table[name].map({cell: _inert(cell) for cell in table[name].unique()})
    table.to_csv(path, index=False, lineterminator="\n")


def read_csv(path: str) -> pd.DataFrame:
    """Read back what ``write_csv`` wrote."""
    table = pd.read_csv(
        path, dtype={"label": str, "feature": str}, keep_default_na=False, na_values=[""]
    )
    for name in table.columns.intersection(["label", "feature"]):
        table[name] = table[name].str.replace(r"^'(?=[=+\-@])", "", regex=True)
    return table


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def interval(mean: float, lower: float, upper: float, digits: int = 3, sign: str = "") -> str:
    """``0.774 (0.731 to 0.817)``; the mean alone if it has no interval."""
    numbers = [f"{value:{sign}z.{digits}f}".replace("-", "−") for value in (mean, lower, upper)]
    if np.isnan(mean):
        return ""
    return numbers[0] if np.isnan(lower) else "{} ({} to {})".format(*numbers)


def markdown(sheet: Sheet) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", " ".join(text.split()))

    cells = [[escaped(cell) for cell in row] for row in [sheet.header, *sheet.rows]]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    grid = "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)
    return "\n\n".join([f"**{escaped(sheet.title)}**", grid, *map(escaped, sheet.notes)]) + "\n"


def latex(sheet: Sheet) -> str:
    def escaped(text: str) -> str:
        return " ".join(text.split()).translate(str.maketrans(_LATEX))

    header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in [sheet.header, *sheet.rows])
    lines = [
        r"% Needs \usepackage{adjustbox, booktabs}.",
        r"\begin{table}",
        r"\caption{" + escaped(re.sub(r"^Table \d+\. ", "", sheet.title)) + "}",
        r"\begin{adjustbox}{max width=\linewidth, max totalheight=0.75\textheight}",
        r"\begin{tabular}{" + "l" * len(sheet.header) + "}",
        *[r"\toprule", header, r"\midrule", *rows, r"\bottomrule"],
        r"\end{tabular}",
        r"\end{adjustbox}\par\smallskip",
        r"{\footnotesize " + " ".join(map(escaped, sheet.notes)) + r"\par}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _inert(cell: object) -> object:
    return re.sub(r"^(?![+-][\d.]+$)(?=[=+\-@\t\r])", "'", cell) if isinstance(cell, str) else cell
