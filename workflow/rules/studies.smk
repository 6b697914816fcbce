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
os.environ.update(
    PYTHONPATH=os.pathsep.join(filter(None, [str(WORKFLOW), os.getenv("PYTHONPATH")])),
    STROKERISK_LOCK=str(WORKFLOW.parent / "envs" / "requirements.txt"),
)

from strokerisk import plan, workspace
from strokerisk.errors import InputError
from strokerisk.fingerprint import code_digest
from strokerisk.jobs import recorded_mistakes, spare_the_collector
from strokerisk.notices import notices_of

spare_the_collector()

if "studies" not in config:

    configfile: "config/config.yaml"


try:
    STUDIES = plan.checked_studies(config["studies"])
except InputError as mistake:
    sys.exit(f"Error: {mistake}")

STARTED = time.time()
ENVIRONMENT = str(WORKFLOW.parent / "envs" / "environment.yaml")
if not workspace.RECORDS.exists():
    workspace.RECORDS.parent.mkdir(exist_ok=True)
    workspace.RECORDS.touch()


wildcard_constraints:
    study="|".join(map(re.escape, STUDIES)),
    view=r"[a-z]\w*",
    imputer=r"\w+",
    selector=r"\w+",
    model=r"\w+",
    split=r"\d+",
    analysis="clinical|external",


onstart:
    take_folders(list(workflow.dag.jobs), list(workflow.dag.needrun_jobs()))


onerror:
    forget_unrecorded(workflow.dag.jobs)
    for line in recorded_mistakes([Path(LOGS.format(study=name)) for name in STUDIES], STARTED):
        atexit.register(print, line, file=sys.stderr)  # after Snakemake's own last words


def take_folders(jobs, pending):
    for name, study in STUDIES.items():
        logs = {log: job.name for job in jobs for log in job.log if job.wildcards.study == name}
        try:
            workspace.claim(study, logs)
        except InputError as mistake:
            sys.exit(f"Error: {mistake}")
        workspace.clear_stale(study, shared(name), [path for job in pending for path in job.output])


def forget_unrecorded(jobs):
    """On a full disk Snakemake may fail to record a job, and could then never see it go stale."""
    for job in jobs:
        if not workflow.persistence.has_metadata(job):
            for path in job.output:
                Path(path).unlink(missing_ok=True)


def job(script, settings):
    """A rule's one parameter: its settings, and a digest of the code that acts on them."""

    def parameter(wildcards):
        values = settings(STUDIES[wildcards.study], wildcards)
        targets = [step["target"] for step in values.get("chain", [values]) if "target" in step]
        return {"settings": values, "code": code_digest(WORKFLOW / "scripts" / script, *targets)}

    return parameter


def across_splits(wildcards):
    """Threads for a job that covers every split. Half the cores, where other jobs can use the rest."""
    study, cores = STUDIES[wildcards.study], workflow.resource_settings.cores or 1
    few = sum(len(triples(name)) for name in STUDIES) < 3
    return max(1, min(study["evaluation"]["splits"], cores if few else cores // 2))


def sized(copies, minutes=0.02):
    """What a job asks of a cluster: copies of its largest input, and minutes for each MB of all.

    A second attempt asks for twice as much.
    """

    def megabytes(files):
        sizes = [os.path.getsize(path) / 1e6 for path in files if os.path.exists(path)]
        return sizes or [0]

    return {
        "mem_mb": lambda wildcards, input, threads, attempt: int(
            attempt * threads * (700 + copies * max(megabytes(input)))
        ),
        "runtime": lambda wildcards, input, attempt: int(
            attempt * (10 + minutes * sum(megabytes(input)))
        ),
    }
