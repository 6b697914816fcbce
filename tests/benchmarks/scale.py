"""Whole runs on ten times the people, on ten times the features, and at a biobank's size."""

from benchmarks.harness import duration, print_table
from benchmarks.runs import run
from benchmarks.shapes import SHAPES

HEADER = ["cohort", "methods", "two cores", "largest job", "its memory", "disk"]
RECOMMENDED = {
    "analyses": [],
    "methods": ["recommended"],
    "evaluation": {"scheme": "holdout", "splits": 2},
}


def scale(folder):
    run(SHAPES["small"].write_study(folder / "compile"), folder / "compile")
    studies = {"`paper`": {}, "`recommended`, two splits": RECOMMENDED}
    rows = (
        _measure(folder / f"{name}{position}", SHAPES[name], label, settings)
        for position, (label, settings) in enumerate(studies.items())
        for name in ("usual", "people", "features")
    )
    print_table(HEADER, rows)


def biobank(folder):
    methods = ["median+cm+mcr", "recommended"]
    settings = {"analyses": [], "methods": methods, "evaluation": {}}
    label = ", ".join(f"`{method}`" for method in methods)
    print_table(HEADER, [_measure(folder / "biobank", SHAPES["biobank"], label, settings)])


def _measure(folder, shape, label, settings):
    """Memory and disk are also given in feature matrices, at 8 bytes a cell."""
    done = run(shape.write_study(folder, **settings), folder)
    matrix = 8 * shape.people * shape.features
    rule, memory = done.largest
    sizes = (f"{size / 1e9:.2f} GB, {size / matrix:.1f}×" for size in (memory, done.disk))
    return [shape, label, duration(done.seconds), f"`{rule}`", *sizes]
