"""Timing a piece of work."""

import time

import numpy as np


def timed(work, runs=3):
    """The median of at least ``runs`` runs, after a first that is not counted; and the result.

    A run of over three seconds has little to warm up, and is counted.
    """
    times = []
    while len(times) <= runs or (sum(times) < 1 and len(times) < 25):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if min(times) > 3 and len(times) >= min(runs, 2):
            return float(np.median(times)), result
    return float(np.median(times[1:])), result
