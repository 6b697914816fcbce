"""The feature selectors: scikit-learn transformers that also offer candidates for tuning."""

from dataclasses import replace

from strokerisk.registry import SelectorEntry

_SEEDED = ("evaluation.seed",)
_PATH = ("tuning.path_length", "tuning.prefilter")
_FORWARD = SelectorEntry(
    "select.forward:ForwardSelector",
    "forward search",
    settings=("tuning.forward_alpha", "tuning.prefilter"),
    needs="{imputer}+l1lr",
)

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
    "l1cox": SelectorEntry(
        "select.l1:L1CoxSelector", "L1 Cox", settings=_PATH, own_model="cox", own_label="L1 penalty"
    ),
    "l1_cm": SelectorEntry(
        "select.pruned:PrunedSelector",
        "conservative mean after L1 pruning",
        settings=_SEEDED,
        needs="{imputer}+l1lr",
        sized=True,
        penalise_overfit=True,
    ),
    "forward": _FORWARD,
    "forward_manual": replace(
        _FORWARD,
        label="forward search from the hand-picked",
        settings=(*_FORWARD.settings, "manual_features"),
    ),
    "forward_cm": replace(_FORWARD, label="forward search on μ − σ", options={"caution": 1.0}),
    "published": SelectorEntry(
        "select.given:PublishedSelector",
        "published features",
        settings=("cox.coefficients",),
        prespecified=True,
        own_model="cox",
        own_label="published coefficients",
    ),
    "manual": SelectorEntry(
        "select.given:GivenSelector",
        "hand-picked features",
        settings=("manual_features",),
        prespecified=True,
    ),
    "baseline": SelectorEntry(
        "select.given:GivenSelector",
        "baseline features",
        settings=("clinical.baseline",),
        prespecified=True,
    ),
    "all": SelectorEntry("select.given:GivenSelector", "all features"),
}
