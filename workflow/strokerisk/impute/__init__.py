"""The imputers: scikit-learn transformers that fill new rows from what they learnt in training."""

from strokerisk.registry import Entry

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
}
