"""What a study's outputs must say about its data and its outcome."""

from typing import Any

from strokerisk.methods import setting

LIKE_THE_OUTCOME = "Looks like the outcome"
"""The audit's gravest suspicion, which the report repeats at its top."""
_BUILT_IN = {
    "simulated": "Simulated data: no real people, and no replication of the paper's numbers.",
    "framingham": (
        "Framingham Heart Study teaching data, from the NHLBI. It was altered for anonymity, and "
        "is for teaching: it is unfit for publication."
    ),
}
_PAPER_CENSORING = "People lost before the horizon count as non-cases, which understates risk."


def builtin_of(study: dict[str, Any]) -> str | None:
    return study["data"].get("builtin")


def notices_of(study: dict[str, Any]) -> dict[str, Any]:
    """The notices, by where they go.

    ``always`` goes on every table and figure, ``stamp`` on every CSV row, and ``outcome`` under
    tables of performance.
    """
    builtin, weighted = builtin_of(study), setting(study, "outcome.censoring") == "weighted"
    always = [_BUILT_IN[builtin]] if builtin else []
    always += [study["notice"]] if "notice" in study else []
    stamps = ["simulated data"] * (builtin == "simulated")
    outcome = []
    if weighted:
        outcome.append(
            "AUC is weighted for dropout, which is assumed to be unrelated to the features. "
            "Concordance and Cox models censor dropouts instead."
        )
    else:
        always.append(_PAPER_CENSORING)
        stamps.append("censoring: paper (dropouts count as non-cases)")
    if "competing" not in study["outcome"]:
        outcome.append("No competing event is declared, so a death counts as a dropout.")
    elif weighted:
        outcome.append(
            "A competing death makes a non-case for AUC, the SVM and MCR, but is censoring for "
            "concordance and Cox models."
        )
    else:
        outcome.append("A competing death makes a non-case, followed to the horizon.")
    return {"always": always, "stamp": "; ".join(stamps), "outcome": outcome}
