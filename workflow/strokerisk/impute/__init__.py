"""The imputers: scikit-learn transformers that fill new rows from what they learnt in training."""

from strokerisk.registry import Entry

_SEEDED = ("evaluation.seed",)

IMPUTERS = {
    "median": Entry("impute.column:MedianImputer", "column median"),
    "mean": Entry("impute.column:MeanImputer", "column mean"),
    "regression": Entry("impute.regression:RegressionImputer", "linear regression"),
    "regem": Entry(
        "impute.regem:RegularisedEMImputer",
        "regularised EM",
        settings=("tuning.prefilter",),
        needs="median+l1lr",
    ),
    "hotdeck": Entry("impute.hotdeck:HotDeckImputer", "hot deck", settings=_SEEDED),
    "svd": Entry("impute.low_rank:SVDImputer", "SVD", settings=_SEEDED),
    "svt": Entry("impute.low_rank:SVTImputer", "singular value thresholding", settings=_SEEDED),
    "best": Entry("impute.best:BestImputer", "best per feature", settings=_SEEDED),
}
