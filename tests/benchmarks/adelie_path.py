"""Time adelie on the path that a file describes, and save its coefficients there.

adelie needs numpy < 2, so this runs in an environment of its own and imports nothing of ours.
"""

import sys
import time

import adelie
import numpy as np

path, logistic = sys.argv[1], sys.argv[2] == "logistic"
given = dict(np.load(path))
X, case = np.asfortranarray(given["X"]), given["case"].astype(float)
times = []
for _ in range(8):
    start = time.perf_counter()
    if logistic:
        family = adelie.glm.binomial(case, weights=given["weight"] / given["weight"].sum())
    else:
        family = adelie.glm.cox(np.full(len(X), -1.0), given["time"], case, tie_method="breslow")
    fit = adelie.grpnet(
        X,
        family,
        lmda_path=given["penalties"],
        intercept=logistic,
        tol=given["tolerance"].item(),
        irls_tol=given["tolerance"].item(),
        early_exit=False,
        progress_bar=False,
    )
    times.append(time.perf_counter() - start)
np.savez(path, seconds=np.median(times[1:]), coef=fit.betas.toarray(), intercept=fit.intercepts)
