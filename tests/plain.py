"""The methods written out the slow, literal way, for tests and benchmarks to compare against."""

import cvxpy as cp
import numpy as np
from sklearn.linear_model import Ridge


def auc(case, weight, score):
    """Equation 4, weighted, with half credit for a tie."""
    difference = score[case][:, None] - score[~case]
    pairs = np.outer(weight[case], weight[~case])
    return (pairs * ((difference > 0) + (difference == 0) / 2)).sum() / pairs.sum()


def conservative_mean(X, y, folds, caution=1):
    """Algorithm 1."""
    vector = []
    for x in X.T:
        s = []
        for k in np.unique(folds):
            fold, rest = folds == k, folds != k
            sign = 1 if auc(y["case"][rest], y["weight"][rest], x[rest]) >= 0.5 - 1e-12 else -1
            s.append(auc(y["case"][fold], y["weight"][fold], sign * x[fold]))
        vector.append(np.mean(s) - caution * np.sqrt(np.mean((s - np.mean(s)) ** 2)))
    return np.array(vector)


def svm_objective(X, y, coef, alpha):
    f, case, weight = X @ coef, y["case"], y["weight"]
    hinge = np.maximum(0, 1 - (f[case][:, None] - f[~case]))
    return (
        np.average(hinge, weights=np.outer(weight[case], weight[~case])) + alpha / 2 * coef @ coef
    )


def ranking_optimum(X, y, alpha, regression=0):
    """The least objective of the SVM, or with ``regression`` of MCR for AUC, from all the pairs."""
    cases, others = np.nonzero(np.outer(y["case"], ~y["case"]))
    pairs, v = y["weight"][cases] * y["weight"][others], y["weight"][y["case"]]
    w, b, f = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(X))
    objective = pairs / pairs.sum() @ cp.pos(1 - f[cases] + f[others]) + alpha / 2 * cp.sum_squares(
        w
    )
    if regression:
        objective += regression * v / v.sum() @ cp.huber((f + b - hazard_values(y))[y["case"]])
    return cp.Problem(cp.Minimize(objective), [f == (X - X.mean(axis=0)) @ w]).solve(cp.CLARABEL)


def hazard_values(y):
    time = np.where(y["time"] > 0, y["time"], y["time"][y["time"] > 0].min() / 2)
    return -np.log(time / y["horizon"])


def mcr_objective(X, y, coef, intercept, C, gamma, l1=1e-4, margin=1):
    f = X @ coef + intercept
    r = np.abs(f - hazard_values(y))
    loss = np.where(y["case"], np.where(r <= 1, r**2, 2 * r - 1), C * np.maximum(0, margin + f))
    return np.average(loss, weights=y["weight"]) + gamma * coef @ coef + l1 * np.abs(coef).sum()


def logistic_objective(X, y, coef, intercept, l1):
    f = X @ coef + intercept
    return (
        np.average(np.logaddexp(0, f) - y["case"] * f, weights=y["weight"]) + l1 * abs(coef).sum()
    )


def cox_objective(X, y, coef, l1):
    f, time = X @ coef, y["followup"]
    terms = [np.log(np.exp(f[time >= time[i]]).sum()) - f[i] for i in np.flatnonzero(y["case"])]
    return np.sum(terms) / len(y) + l1 * np.abs(coef).sum()


def standardised(X):
    """With zeros in the gaps."""
    return np.nan_to_num((X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0))


def regression_fill(X, ridge, columns):
    """One ridge regression per column. Returns the columns, filled."""
    Z, filled = standardised(X), []
    for j in columns:
        seen, others = ~np.isnan(X[:, j]), np.delete(Z, j, axis=1)
        model = Ridge(alpha=ridge * seen.sum()).fit(others[seen], X[seen, j])
        filled.append(np.where(seen, X[:, j], model.predict(others)))
    return np.column_stack(filled)


def regem_iteration(Z, missing, scatter, ridge):
    """Schneider's iteration, with an eigendecomposition for each row."""
    mean = Z.mean(axis=0)
    covariance = ((Z - mean).T @ (Z - mean) + scatter) / (len(Z) - 1)
    spread = np.sqrt(np.diag(covariance))
    R = covariance / np.outer(spread, spread)
    filled, scatter = Z.copy(), np.zeros_like(R)
    for row, m in zip(filled, missing, strict=True):
        if m.any():
            seen, across = R[np.ix_(~m, ~m)], R[np.ix_(~m, m)]
            values, vectors = np.linalg.eigh(seen)
            B = vectors @ (vectors.T @ across / (values + ridge)[:, None])
            row[m] = mean[m] + spread[m] * (((row - mean) / spread)[~m] @ B)
            scatter[np.ix_(m, m)] += R[np.ix_(m, m)] - across.T @ B - B.T @ across + B.T @ seen @ B
    return filled, scatter * np.outer(spread, spread)
