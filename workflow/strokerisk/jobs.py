"""What every job does around its work: keep a log, fail clearly, and share out its splits."""

import atexit
import errno
import gc
import json
import logging
import os
import resource
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

from strokerisk.errors import InputError

Result = TypeVar("Result")
log = logging.getLogger("strokerisk")
_MISTAKE, _USED = "Error: ", "Used: "
_JOB = SimpleNamespace(name="", peaks={})


@contextmanager
def running(job: Any) -> Iterator[dict[str, Any]]:
    """Give a script its settings, send its messages to its log, and record what it used.

    A user's mistake ends the job with one line in that log, which the workflow shows last.
    """
    logging.basicConfig(filename=job.log[0], filemode="w", encoding="utf-8", format="%(message)s")
    logging.captureWarnings(True)
    logging.raiseExceptions = False
    log.setLevel(logging.INFO)
    started = time.monotonic() - time.process_time()  # imports have taken that long already
    spare_the_collector()
    _JOB.name = str(job.log[0]).partition("/logs/")[2].removesuffix(".log")
    try:
        yield job.params.job["settings"]
    except InputError as error:
        log.error("%s%s", _MISTAKE, error)
        sys.exit(1)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            sys.exit(
                f"{_MISTAKE}the disk is full. Free some space, and run the same command again."
            )
        log.exception("The job failed.")
        raise
    seconds = time.monotonic() - started
    megabytes = sum((_JOB.peaks | _peak()).values())
    log.info("%s%s", _USED, json.dumps({"seconds": round(seconds, 1), "peak_mb": round(megabytes)}))


def _peak() -> dict[int, float]:
    """The most megabytes that this process has held, under its id."""
    held = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {os.getpid(): held / (1e6 if sys.platform == "darwin" else 1e3)}


def spare_the_collector() -> None:
    """Hide what is imported from the garbage collector, now and at exit.

    It would spend a third of a short job looking through it.
    """
    gc.freeze()
    atexit.register(gc.freeze)


def recorded_use(path: Path) -> dict[str, float] | None:
    """The time and the memory that a job's log records."""
    last = path.read_text(encoding="utf-8").splitlines()[-1:] if path.is_file() else []
    return (
        json.loads(last[0].removeprefix(_USED))
        if last and last[0].startswith(_USED) and last[0].endswith("}")
        else None
    )


def recorded_mistakes(folders: Iterable[Path], since: float) -> list[str]:
    """The distinct mistakes in the logs that were written after a given time."""
    logs = [path for folder in folders for path in sorted(folder.rglob("*.log"))]
    texts = [path.read_text(encoding="utf-8") for path in logs if path.stat().st_mtime >= since]
    lines = [line for text in texts for line in text.splitlines() if line.startswith(_MISTAKE)]
    return list(dict.fromkeys(lines))


def for_each_split(
    work: Callable[..., Result], threads: int, trainings: list[str], *arguments: Iterable[Any]
) -> list[Result]:
    """Map ``work`` over the splits' training files, which each worker loads for itself.

    Each split gets one thread, so more cores change no digit.
    """
    from joblib import Parallel, delayed, parallel_config

    results, started = [], time.monotonic()
    calls = (delayed(_on_file)(work, *each) for each in zip(trainings, *arguments, strict=False))
    # Without max_nbytes=None, joblib would pass large arrays through a temporary folder.
    with parallel_config("loky", inner_max_num_threads=1, max_nbytes=None):
        for result, peak in Parallel(threads, return_as="generator", batch_size=1)(calls):
            results.append(result)
            _JOB.peaks |= peak
            if (elapsed := time.monotonic() - started) > 3 * len(results):
                print(
                    f"{_JOB.name}: {len(results)} of the splits done, in {elapsed:.0f} s",
                    file=sys.stderr,
                )
    return results


def _on_file(
    work: Callable[..., Result], path: str, *arguments: Any
) -> tuple[Result, dict[int, float]]:
    from strokerisk.storage import load

    return work(load(path), *arguments), _peak()
