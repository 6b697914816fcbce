"""The feature selectors: scikit-learn transformers that also offer candidates for tuning."""

from strokerisk.registry import SelectorEntry

_SEEDED = ("evaluation.seed",)
_PATH = ("tuning.path_length", "tuning.prefilter")

SELECTORS = {
    "cm": SelectorEntry(
        "select.conservative:ConservativeMeanSelector",
        "conservative mean",
        settings=_SEEDED,
        sized=True,
        penalise_overfit=True,
    ),
    "cm_cv": SelectorEntry(
        "select.conservative:ConservativeMeanSelector",
        "conservative mean, sized by CV AUC alone",
        sized=True,
        same_as="cm",
    ),
    "cm_mcr": SelectorEntry(
        "select.given:ReusedSelector", "conservative mean, as for MCR", needs="{imputer}+cm+mcr"
    ),
    "mean_auc": SelectorEntry(
        "select.conservative:ConservativeMeanSelector",
        "mean AUC, without σ",
        options={"caution": 0.0},
        settings=_SEEDED,
        sized=True,
        penalise_overfit=True,
    ),
    "l1lr": SelectorEntry("select.l1:L1LogisticSelector", "L1 logistic regression", settings=_PATH),
    "l1cox": SelectorEntry("select.l1:L1CoxSelector", "L1 Cox", settings=_PATH, own_model="cox"),
    "forward": SelectorEntry(
        "select.forward:ForwardSelector",
        "forward search",
        settings=("tuning.forward_alpha", "tuning.prefilter"),
        needs="{imputer}+l1lr",
    ),
    "manual": SelectorEntry(
        "select.given:GivenSelector",
        "hand-picked features",
        settings=("manual_features",),
        prespecified=True,
    ),
    "all": SelectorEntry("select.given:GivenSelector", "all features"),
}
