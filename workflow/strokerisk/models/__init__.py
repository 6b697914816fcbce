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
    "cox_stratified": Entry(
        "models.stratified:StratifiedCoxModel",
        "Stratified Cox",
        settings=("tuning.cox_ridge", "cox.strata"),
    ),
    "fine_gray": Entry(
        "models.fine_gray:FineGrayModel",
        "Fine–Gray",
        settings=("tuning.cox_ridge", "outcome.competing"),
    ),
    "mcr_kernel": Entry(
        "models.mcr_kernel:KernelMCR",
        "Kernel MCR",
        settings=("tuning.mcr_cost", "tuning.kernel_gamma", "evaluation.seed"),
    ),
    "mcr_auc": Entry(
        "models.mcr_auc:RankingMCR",
        "MCR for AUC",
        settings=("tuning.svm_alpha", "tuning.regression_weight"),
    ),
}
