"""The imputers."""

from functools import partial
from unittest.mock import patch

import numpy as np
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer

import plain
from benchmarks.clock import timed
from benchmarks.tables import Row
from strokerisk import BestImputer, HotDeckImputer, RegressionImputer, SVDImputer, SVTImputer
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


def others(sample):
    """On a small corner of the sample and on the whole, beside scikit-learn's nearest imputer."""
    for X in (sample.raw[:500, :30], sample.raw):
        X = X[:, np.nanstd(X, axis=0) > 0]
        X = (X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0)
        hidden = (np.random.default_rng(0).random(X.shape) < 0.03) & ~np.isnan(X)
        gappy = np.where(hidden, np.nan, X)
        peers = {
            "`KNNImputer`": KNNImputer(n_neighbors=1),
            "`IterativeImputer`": IterativeImputer(
                max_iter=2, n_nearest_features=30, random_state=0
            ),
        }
        theirs = {
            name: timed(partial(peer.fit_transform, gappy), 1) for name, peer in peers.items()
        }
        for name, imputer in {
            "hot deck": HotDeckImputer,
            "SVD": SVDImputer,
            "SVT": SVTImputer,
            "best": BestImputer,
        }.items():
            peer = list(peers)[name != "hot deck"]
            ours = timed(partial(imputer(rounding=False).fit_transform, gappy), 1)
            errors = (
                np.sqrt(np.mean((filled - X)[hidden] ** 2)) for _, filled in (ours, theirs[peer])
            )
            accuracy = "RMSD {:.3f} SD; its {:.3f}".format(*errors)
            yield Row(
                "{} imputation, {:,} × {}".format(name, *X.shape),
                peer,
                ours[0],
                theirs[peer][0],
                None,
                accuracy,
            )


BENCHMARKS = [regression, regularised_em, others]
