"""The imputers."""

from unittest.mock import patch

import numpy as np

import plain
from benchmarks.harness import Row, timed
from strokerisk import RegressionImputer
from strokerisk.solvers import regem


def regression(sample):
    """The peer runs on every tenth column with gaps, and its time is scaled up."""
    X = sample.raw
    gappy = np.flatnonzero(np.isnan(X).any(axis=0))
    columns = gappy[::10]
    ours, filled = timed(lambda: RegressionImputer(rounding=False).fit_transform(X))
    theirs, expected = timed(lambda: plain.regression_fill(X, X.shape[1] / len(X), columns))
    error = ((filled[:, columns] - expected) / np.nanstd(X[:, columns], axis=0))[
        np.isnan(X[:, columns])
    ]
    accuracy = f"fills differ by {np.sqrt(np.mean(error**2)):.0e} SD"
    theirs *= len(gappy) / len(columns)
    yield Row("regression imputation", "`Ridge` per feature", ours, theirs, 20, accuracy)


def regularised_em(sample):
    X = sample.raw.take(sample.prefiltered, axis=1)
    state = plain.standardised(X), np.isnan(X), np.diag(np.isnan(X).sum(axis=0) * 1.0)
    ours, _ = timed(lambda: regem.iterate(*state))
    theirs, (expected, _) = timed(lambda: plain.regem_iteration(*state, 0.1))
    with patch.object(regem, "choose_ridge", return_value=0.1):
        accuracy = f"fills differ by {np.abs(regem.iterate(*state)[1] - expected).max():.0e} SD"
    yield Row("RegEM iteration, 200 features", "`eigh` per row", ours, theirs, 20, accuracy)


BENCHMARKS = [regression, regularised_em]
