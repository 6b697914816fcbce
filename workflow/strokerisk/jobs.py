"""What every job does around its work: keep a log, fail clearly, and share out its splits."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from strokerisk.errors import InputError

Result = TypeVar("Result")
log = logging.getLogger("strokerisk")
_MISTAKE = "Error: "


@contextmanager
def running(job: Any) -> Iterator[dict[str, Any]]:
    """Give a script its settings, and send its messages and warnings to its log.

    A user's mistake ends the job with one line in that log, which the workflow shows last.
    """
    logging.basicConfig(filename=job.log[0], filemode="w", encoding="utf-8", format="%(message)s")
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    try:
        yield job.params.job["settings"]
    except InputError as error:
        log.error("%s%s", _MISTAKE, error)
        sys.exit(1)
    except Exception:
        log.exception("The job failed.")
        raise


def recorded_mistakes(folders: Iterable[Path], since: float) -> list[str]:
    """The distinct mistakes in the logs that were written after a given time."""
    logs = [path for folder in folders for path in sorted(folder.rglob("*.log"))]
    texts = [path.read_text(encoding="utf-8") for path in logs if path.stat().st_mtime >= since]
    lines = [line for text in texts for line in text.splitlines() if line.startswith(_MISTAKE)]
    return list(dict.fromkeys(lines))


def for_each_split(
    work: Callable[..., Result], threads: int, *arguments: Iterable[Any]
) -> list[Result]:
    """Map ``work`` over the splits. Each gets one thread, so more cores change no digit."""
    from joblib import Parallel, delayed, parallel_config

    with parallel_config("loky", inner_max_num_threads=1):
        return list(
            Parallel(threads)(delayed(work)(*each) for each in zip(*arguments, strict=False))
        )
