"""Print Markdown tables.

Arguments name what to run: by default, every method beside its peers. The name of a shape runs
those on that shape. The reports take longer, and run only when named.
"""

import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import imputers, models, prediction, reading, scale, selectors, survey, whole
from benchmarks.samples import samples
from benchmarks.shapes import SHAPES
from benchmarks.tables import duration, print_table

BENCHMARKS = [*selectors.BENCHMARKS, *models.BENCHMARKS, *imputers.BENCHMARKS, reading.cleaning]
REPORTS = [
    prediction.prediction,
    survey.estimators,
    survey.commands,
    whole.whole,
    scale.scale_paper,
    scale.scale_recommended,
    scale.biobank,
]


def cells(row):
    ratio = row.theirs / row.ours
    target = f"{row.target}×" + ", missed" * int(ratio < row.target) if row.target else ""
    times = duration(row.ours), duration(row.theirs), f"{ratio:.1f}×"
    return [row.work, row.peer, *times, target, row.accuracy]


warnings.simplefilter("ignore")
names, known = sys.argv[1:], [*(each.__name__ for each in BENCHMARKS + REPORTS), *SHAPES]
if set(names) - set(known):
    sys.exit(f"Choose from: {' '.join(known)}")
reports = [each for each in REPORTS if each.__name__ in names]
chosen = [each for each in BENCHMARKS if each.__name__ in names] or BENCHMARKS * (not reports)
with TemporaryDirectory() as folder:
    for name, sample in samples(Path(folder), [n for n in names if n in SHAPES]) if chosen else []:
        print("\n**{}, {:,} × {}**".format(name, *sample.X.shape))
        header = ["work", "peer", "ours", "theirs", "ratio", "target", "accuracy"]
        print_table(header, (cells(row) for benchmark in chosen for row in benchmark(sample)))
    for report in reports:
        report(Path(folder))
