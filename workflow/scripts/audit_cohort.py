"""Write the audit's tables and figures."""

import pandas as pd

from strokerisk.audit.figures import draw_flow, draw_missingness
from strokerisk.audit.tables import Audit
from strokerisk.cohort.clean import clean
from strokerisk.jobs import running
from strokerisk.report.sheet import write_table


def files(name: str) -> dict[str, str]:
    outputs = snakemake.output.items()
    return {key.rpartition("_")[2]: path for key, path in outputs if key.startswith(f"{name}_")}


with running(snakemake) as settings:
    audit, notices = Audit(clean(**settings["cleaning"]), settings), settings["notices"]
    sheets = audit.sheets()
    for name, sheet in sheets.items():
        write_table(files(name), pd.DataFrame(sheet.rows, columns=sheet.header), sheet, notices)
    draw_flow(files("audit_flow"), sheets["audit_flow"], notices["always"])
    shares = audit.gaps.to_numpy() / len(audit.y)
    limit = settings["cleaning"]["data"]["max_missing"]
    draw_missingness(files("audit_missingness"), shares, limit, notices["always"])
