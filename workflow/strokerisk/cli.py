"""The ``strokerisk`` command."""

import argparse
import json
import sys
from collections.abc import Sequence

from strokerisk.errors import InputError
from strokerisk.home import ROOT


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="strokerisk", description="Risk prediction on wide, gappy cohorts, after Khosla et al."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    run = commands.add_parser(
        "run",
        help="build a study's results",
        description="Build a study's results under results/ in the current folder.",
        usage="%(prog)s STUDY.yaml [TARGET] [--cores N] [Snakemake flags]",
    )
    run.add_argument("study", metavar="STUDY.yaml", help="the study file")
    run.add_argument(
        "snakemake",
        nargs=argparse.REMAINDER,
        metavar="TARGET, flags",
        help="impute, select, fit, tables, figures, report (the default) or check_solver; then "
        "anything that Snakemake takes, such as --cores N (all, by default) or --dry-run",
    )
    run.set_defaults(command=_run)
    parsed = parser.parse_args(arguments)
    try:
        parsed.command(parsed)
    except InputError as mistake:
        sys.exit(f"Error: {mistake}")


def _run(parsed: argparse.Namespace) -> None:
    from snakemake.cli import main as snakemake

    from strokerisk.plan import checked_studies

    checked_studies([parsed.study])
    studies = f"studies={json.dumps([parsed.study], ensure_ascii=False)}"
    # The user's own --cores comes later, and so wins.
    ours = ["--snakefile", str(ROOT / "Snakefile"), "--config", studies, "--cores", "all"]
    snakemake([*ours, *parsed.snakemake])
