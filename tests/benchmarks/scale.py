"""Whole runs on ten times the people, on ten times the features, and at a biobank's size."""

from benchmarks.runs import run
from benchmarks.shapes import SHAPES
from benchmarks.tables import duration, print_table

HEADER = ["cohort", "methods", "two cores", "largest job", "its memory", "disk"]


def scale_paper(folder):
    _tenfold(folder / "paper", [])


def scale_recommended(folder):
    _tenfold(folder / "recommended", ["recommended"])


def _tenfold(folder, methods):
    _measure(folder / "compile", SHAPES["small"], methods)
    names = ["usual", "people", "features"]
    print_table(HEADER, (_measure(folder / name, SHAPES[name], methods) for name in names))


def biobank(folder):
    methods = ["median+cm+mcr", "recommended"]
    print_table(HEADER, [_measure(folder / "biobank", SHAPES["biobank"], methods, splits=5)])


def _measure(folder, shape, methods, splits=2):
    """Some methods on 9:1 splits; or without any, the whole ``paper``.

    Memory and disk are also given in feature matrices, at 8 bytes a cell.
    """
    settings = {
        "analyses": [],
        "methods": methods,
        "evaluation": {"scheme": "holdout", "splits": splits},
    }
    done = run(shape.write_study(folder, **settings if methods else {}), folder)
    (rule, memory), matrix = done.largest, 8 * shape.people * shape.features
    label = ", ".join(f"`{name}`" for name in methods or ["paper"])
    sizes = (f"{size / 1e9:.2f} GB, {size / matrix:.1f}×" for size in (memory, done.disk))
    return [shape, label, duration(done.seconds), f"`{rule}`", *sizes]
