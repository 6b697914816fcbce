"""Whole runs on ten times the people, on ten times the features, and at a biobank's size."""

from benchmarks.harness import duration, print_table
from benchmarks.runs import run
from benchmarks.shapes import SHAPES

HEADER = ["cohort", "methods", "two cores", "largest job", "its memory", "disk"]


def scale(folder):
    run(SHAPES["small"].write_study(folder / "compile"), folder / "compile")
    rows = (
        _measure(folder / name / str(len(methods)), SHAPES[name], methods)
        for methods in ([], ["recommended"])
        for name in ("usual", "people", "features")
    )
    print_table(HEADER, rows)


def biobank(folder):
    methods = ["median+cm+mcr", "recommended"]
    print_table(HEADER, [_measure(folder / "biobank", SHAPES["biobank"], methods)])


def _measure(folder, shape, methods):
    """Some methods on two 9:1 splits, one for each core; or without any, the whole ``paper``.

    Memory and disk are also given in feature matrices, at 8 bytes a cell.
    """
    settings = {
        "analyses": [],
        "methods": methods,
        "evaluation": {"scheme": "holdout", "splits": 2},
    }
    done = run(shape.write_study(folder, **settings if methods else {}), folder)
    (rule, memory), matrix = done.largest, 8 * shape.people * shape.features
    label = ", ".join(f"`{name}`" for name in methods or ["paper"])
    sizes = (f"{size / 1e9:.2f} GB, {size / matrix:.1f}×" for size in (memory, done.disk))
    return [shape, label, duration(done.seconds), f"`{rule}`", *sizes]
