"""Compare the first split's final MCR fits with cvxpy's, on the console and in a table."""

import pandas as pd

from strokerisk.jobs import running
from strokerisk.report.sheet import write_csv
from strokerisk.steps.check_solver import compare_with_cvxpy
from strokerisk.storage import load

with running(snakemake) as settings:
    rows = [
        {"method": method} | compare_with_cvxpy(load(fit)[0], load(training))
        for method, fit, training in zip(
            settings["methods"], snakemake.input.fits, snakemake.input.training, strict=True
        )
    ]
    table = pd.DataFrame(rows or {"method": []})
    write_csv(snakemake.output[0], table, settings["stamp"])
    print(table.to_string(index=False) if rows else "This study runs no MCR method.")
