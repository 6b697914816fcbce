"""The work of ``strokerisk predict``."""

from pathlib import Path
from typing import Any

import pandas as pd

from strokerisk.errors import InputError, counted
from strokerisk.frozen.model import load_model
from strokerisk.reading.read import read_table
from strokerisk.report.sheet import write_csv


def predict_file(
    model_path: Path, source: dict[str, Any], output: Path, id_column: str | None
) -> list[str]:
    """Write each row's ``id`` and ``risk``, in the table's order. Returns any warnings."""
    if output.exists() and any(output.samefile(path) for path in (model_path, source["table"])):
        raise InputError(f"{output} is an input. Name another file with --output.")
    model = load_model(model_path)
    name = id_column or model.content["id"]
    table, notes = read_table(source, as_text=[name]).filled(model.fills), []
    if id_column or (name and name in table):
        table = table.with_frame(
            table.frame.set_axis(pd.Index(table[table.spelling(name, "--id")]))
        )
        if odd := int((table.frame.index.isna() | table.frame.index.duplicated()).sum()):
            notes.append(f'"{name}" is missing or repeated in {counted(odd, "row")}.')
    elif name:
        notes.append(f'There is no column "{name}", so id is the row number, from 0. See --id.')
    risk, doubts = model.apply(table)
    write_csv(str(output), pd.DataFrame({"id": table.frame.index, "risk": risk}))
    return notes + doubts
