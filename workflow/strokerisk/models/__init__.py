"""The models: scikit-learn estimators whose score rises with risk."""

from strokerisk.registry import Entry

MODELS = {
    "svm": Entry("models.svm:RankingSVM", "SVM", settings=("tuning.svm_alpha",)),
    "mcr": Entry(
        "models.mcr:MarginCensoredRegression",
        "MCR",
        settings=("tuning.mcr_cost", "tuning.mcr_gamma"),
    ),
    "cox": Entry("models.cox:CoxModel", "Cox", settings=("tuning.cox_ridge",)),
}
