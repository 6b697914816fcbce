"""The ``strokerisk`` command."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from strokerisk.errors import InputError
from strokerisk.home import ROOT

_READING = ("encoding", "separator", "decimal", "header_row", "sheet")


def main(arguments: Sequence[str] | None = None) -> None:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if (
        given[:1] == ["run"]
        and given[1:]
        and given[1].startswith("-")
        and given[1] not in ("-h", "--help")
    ):
        sys.exit("Error: name the study file first: strokerisk run STUDY.yaml [TARGET] [--cores N]")
    parsed = _parser().parse_args(given)
    try:
        parsed.command(parsed)
    except InputError as mistake:
        sys.exit(f"Error: {mistake}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'a file'}: {error.strerror}.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="strokerisk", description="Risk prediction on wide, gappy cohorts, after Khosla et al."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser(
        "init",
        help="draft a study file from a table",
        description="Draft a study file, save it, and print it.",
    )
    _add_table(init)
    init.add_argument(
        "--output", "-o", type=Path, metavar="STUDY.yaml", help="by default, named after the table"
    )
    init.set_defaults(command=_init)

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
        help="audit, impute, select, fit, tables, figures, report (the default), archive or "
        "check_solver; then anything that Snakemake takes, such as --cores N or --dry-run",
    )
    run.set_defaults(command=_run)

    predict = commands.add_parser(
        "predict", help="apply a frozen model", description="Write each row's id and risk."
    )
    predict.add_argument(
        "model", type=Path, metavar="MODEL.json", help="from results/<study>/model/"
    )
    _add_table(predict)
    predict.add_argument("--output", "-o", type=Path, required=True, metavar="RISKS.csv")
    predict.add_argument(
        "--id", metavar="COLUMN", help="by default, the id column of the model's study"
    )
    predict.set_defaults(command=_predict)

    verify = commands.add_parser(
        "verify",
        help="check an archive",
        description="Check an archive's files against its checksums.",
    )
    verify.add_argument("archive", type=Path, metavar="ARCHIVE")
    verify.set_defaults(command=_verify)
    return parser


def _add_table(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "table", metavar="TABLE", help="CSV, TSV, Excel, Parquet, SAS, Stata or SPSS"
    )
    stated = command.add_argument_group(
        "where the table is ambiguous, as the study file's keys of the same name"
    )
    stated.add_argument("--encoding")
    stated.add_argument("--separator")
    stated.add_argument("--decimal", choices=[".", ","])
    stated.add_argument("--header-row", type=int, metavar="N")
    stated.add_argument("--sheet")


def _source(parsed: argparse.Namespace) -> dict[str, Any]:
    if not Path(parsed.table).is_file():
        raise InputError(f"{parsed.table} is not a file.")
    return {key: value for key in ("table", *_READING) if (value := getattr(parsed, key))}


def _init(parsed: argparse.Namespace) -> None:
    from strokerisk.draft import draft_study
    from strokerisk.reading.read import read_table

    source = _source(parsed)
    output = parsed.output or Path(f"{Path(parsed.table).name.split('.')[0] or 'study'}.yaml")
    if output.exists() and output.stat().st_size:
        raise InputError(f"{output} exists already. Name another file with --output.")
    text = draft_study(
        read_table(source), source | {"table": os.path.relpath(parsed.table, output.parent)}
    )
    output.write_text(text, encoding="utf-8")
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
    print(f"\nSaved as {output}.", file=sys.stderr)


def _predict(parsed: argparse.Namespace) -> None:
    from strokerisk.frozen.predict import predict_file

    for doubt in predict_file(parsed.model, _source(parsed), parsed.output, parsed.id):
        print(f"Warning: {doubt}", file=sys.stderr)


def _verify(parsed: argparse.Namespace) -> None:
    from strokerisk.archive import verify

    print(f"{parsed.archive}: all {verify(parsed.archive)} files match their checksums.")


def _run(parsed: argparse.Namespace) -> None:
    from snakemake.cli import main as snakemake

    from strokerisk.plan import checked_studies

    checked_studies([parsed.study])
    flags = list(parsed.snakemake)
    # Snakemake keeps only the last of a repeated flag. So the user's --cores wins, and the study
    # must join their --config if they have one.
    studies = f"studies={json.dumps([parsed.study], ensure_ascii=False)}"
    for position in reversed(range(len(flags))):
        if flags[position].partition("=")[0] in ("--config", "-C"):
            flags[position : position + 1] = [
                "--config",
                studies,
                *filter(None, [flags[position].partition("=")[2]]),
            ]
    snakemake(
        ["--snakefile", str(ROOT / "Snakefile"), "--config", studies, "--cores", "all", *flags]
    )
