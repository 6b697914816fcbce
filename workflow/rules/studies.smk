# Load the studies, and give the rules what they share.

import atexit
import os
import re
import sys
import time
from pathlib import Path

# The library beside this file is the one that runs, here and in every job.
WORKFLOW = Path(workflow.basedir) / "workflow"
sys.path.insert(0, str(WORKFLOW))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(WORKFLOW), os.getenv("PYTHONPATH")]))

from strokerisk import plan
from strokerisk.analyses import FIGURE_2, figures_of, methods_of, tables_of
from strokerisk.errors import InputError
from strokerisk.fingerprint import code_digest
from strokerisk.jobs import recorded_mistakes
from strokerisk.methods import (
    COX_SVMS,
    UNROUNDED,
    Method,
    imputer_entry,
    model_entry,
    parts_of,
    selector_entry,
)
from strokerisk.notices import notices_of
from strokerisk.study import sources

if "studies" not in config:

    configfile: "config/config.yaml"


try:
    STUDIES = plan.checked_studies(config["studies"])
except InputError as mistake:
    sys.exit(f"Error: {mistake}")

STARTED = time.time()
ENVIRONMENT = str(WORKFLOW.parent / "envs" / "environment.yaml")
PRIVATE = "results/{study}/private"
WORK = PRIVATE + "/{view}"
LOGS = PRIVATE + "/logs"
TABLES = "results/{study}/tables"
FIGURES = "results/{study}/figures"


wildcard_constraints:
    study="|".join(map(re.escape, STUDIES)),
    view=r"[a-z]\w*",
    imputer=r"\w+",
    selector=r"\w+",
    model=r"\w+",
    split=r"\d+",


onerror:
    for line in recorded_mistakes(
        [Path(LOGS.format(study=study)) for study in STUDIES], STARTED
    ):
        atexit.register(print, line, file=sys.stderr)  # after Snakemake's own last words


def job(script, settings):
    """A rule's one parameter: its settings, and a digest of the code that acts on them."""

    def parameter(wildcards):
        values = settings(STUDIES[wildcards.study], wildcards)
        targets = [step["target"] for step in values.get("chain", [values]) if "target" in step]
        return {"settings": values, "code": code_digest(WORKFLOW / "scripts" / script, *targets)}

    return parameter


def per_split(pattern, study, **names):
    splits = range(STUDIES[study]["evaluation"]["splits"])
    return [pattern.format(study=study, split=split, **names) for split in splits]


def across_splits(wildcards):
    """Threads for a job that covers every split. Two cores are better spent on two jobs."""
    return max(1, min(STUDIES[wildcards.study]["evaluation"]["splits"], workflow.cores // 2))


def needed(entry, wildcards):
    """The imputation, selection or fit that a registry entry builds on, if any."""
    if entry.needs is None:
        return []
    names = entry.needs.format(imputer=wildcards.imputer).split("+")
    pattern = [PREPARATION, SELECTION, FIT][len(names) - 1]
    return pattern.format_map({**dict(wildcards.items()), **dict(zip(Method._fields, names))})


def each_study(files):
    return [files(study) for study in STUDIES]


def triples(study):
    """The methods that a study runs, bar those that combine others."""
    return [Method.parse(name) for name in methods_of(STUDIES[study]) if name not in COX_SVMS]


def each_triple(files):
    return each_study(lambda study: [files(study, method) for method in triples(study)])
