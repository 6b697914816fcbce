"""Risk prediction on wide, gappy cohorts, after Khosla et al. (KDD 2010).

Names load on first use, so that a job pays only for the modules it needs.
"""

from typing import Any

from strokerisk.registry import resolve

_EXPORTS = {
    "make_outcome": "outcome",
    "OutcomeFolds": "folds",
    "auc": "metrics.discrimination",
    "concordance": "metrics.discrimination",
    "MeanImputer": "impute.column",
    "MedianImputer": "impute.column",
    "RegressionImputer": "impute.regression",
    "RegularisedEMImputer": "impute.regem",
    "HotDeckImputer": "impute.hotdeck",
    "SVDImputer": "impute.low_rank",
    "SVTImputer": "impute.low_rank",
    "BestImputer": "impute.best",
    "conservative_mean": "select.conservative",
    "ConservativeMeanSelector": "select.conservative",
    "ForwardSelector": "select.forward",
    "L1CoxSelector": "select.l1",
    "L1LogisticSelector": "select.l1",
    "CoxModel": "models.cox",
    "MarginCensoredRegression": "models.mcr",
    "KernelMCR": "models.mcr_kernel",
    "RankingMCR": "models.mcr_auc",
    "FineGrayModel": "models.fine_gray",
    "StratifiedCoxModel": "models.stratified",
    "RecommendedModel": "recommended.model",
    "load_model": "frozen.model",
    "RankingSVM": "models.svm",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'strokerisk' has no attribute {name!r}")
    return resolve(f"{_EXPORTS[name]}:{name}")


def __dir__() -> list[str]:
    return __all__
