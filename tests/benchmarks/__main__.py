"""Print Markdown tables. Arguments name the benchmarks to run; by default, all."""

import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import imputers, models, prediction, reading, selectors
from benchmarks.harness import samples

BENCHMARKS = [*selectors.BENCHMARKS, *models.BENCHMARKS, *imputers.BENCHMARKS, reading.cleaning]


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


warnings.simplefilter("ignore")
chosen = [each for each in BENCHMARKS if each.__name__ in sys.argv or len(sys.argv) == 1]
with TemporaryDirectory() as folder:
    for name, sample in samples(Path(folder)) if chosen else []:
        print("\n**{}, {:,} × {}**\n".format(name, *sample.X.shape))
        print("| work | peer | ours | theirs | ratio | target | accuracy |\n" + "| --- " * 7 + "|")
        for row in (row for benchmark in chosen for row in benchmark(sample)):
            ratio = row.theirs / row.ours
            target = f"{row.target}×" + ", missed" * int(ratio < row.target) if row.target else ""
            times = duration(row.ours), duration(row.theirs), f"{ratio:.1f}×"
            print(
                "|", " | ".join([row.work, row.peer, *times, target, row.accuracy]), "|", flush=True
            )
    if "prediction" in sys.argv or len(sys.argv) == 1:
        prediction.compare(Path(folder))
