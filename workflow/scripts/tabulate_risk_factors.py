"""Write Table 6."""

from strokerisk.jobs import running
from strokerisk.report.results import holdout_ratio
from strokerisk.report.risk_factors import risk_factor_table
from strokerisk.report.sheet import write_table
from strokerisk.steps.associations import find_associations
from strokerisk.storage import load

with running(snakemake) as settings:
    given, evaluation = snakemake.input, settings["evaluation"]
    trainings = (load(path)._replace(X=None) for path in given.training)  # the cohort has it
    preparations = map(load, given.preparations)
    fitted = zip(trainings, preparations, load(given.selection), strict=True)
    found = find_associations(load(given.cohort), load(given.splits), fitted, evaluation["seed"])
    figures, sheet = risk_factor_table(
        found, settings["title"], settings["manual_features"], holdout_ratio(evaluation)
    )
    write_table(snakemake.output, figures, sheet, settings["notices"])
