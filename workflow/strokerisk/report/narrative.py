"""The page's words, written from the study's own settings and figures."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from strokerisk.cohort.cohort import Cohort
from strokerisk.errors import counted
from strokerisk.methods import RECOMMENDED
from strokerisk.metrics.intervals import Estimate
from strokerisk.report.results import Results, with_limits
from strokerisk.report.sheet import Sheet, interval

_CENSORING = {
    "weighted": "Loss to follow-up was handled by inverse probability of censoring weights.",
    "paper": "Those lost to follow-up were counted as non-cases.",
}
_ANALYSES = {
    "paper": (
        "Following Khosla et al. (2010), gaps were filled with the median unless stated; features "
        "were selected by conservative mean, L1 penalties, or forward search among up to "
        "{prefilter}; and the models were an AUC-optimising support vector machine, margin-based "
        "censored regression, and Cox regression."
    ),
    "clinical": (
        "The recommended model stacked penalised Cox and logistic models, spline models, the "
        "paper's models and gradient boosting, with non-negative weights learnt from out-of-fold "
        "scores in three to ten folds of its own. Absolute risks came from a weighted logistic "
        "regression on out-of-fold scores. No class was oversampled. Curves have bootstrap bands."
    ),
    "external": (
        "A frozen model from another study was applied without refitting, with bootstrap intervals."
    ),
}


def answer(
    results: Results | None, validation: pd.DataFrame | None, external: Sheet | None
) -> list[str]:
    """Which model, how good, and whether it beats the one comparator that was named in advance."""
    sentences = list(_own_answer(results, validation)) if results else []
    if external:
        figures = dict(zip(external.header, external.rows[0], strict=True))
        sentences.append(
            f"The frozen model, applied here without refitting, has an AUC of {figures['AUC']}. "
            f"For every case that it predicted, {figures['Observed / expected']} were observed."
        )
    return sentences


def _own_answer(results: Results, validation: pd.DataFrame | None) -> Iterator[str]:
    """Validated risks take the validation's figures, which have intervals even on one split."""
    reference = results.reference
    name = next((each for each in results.methods if each != reference), results.methods[0])
    subject, ratio = results.labels[name], None
    auc, difference = results.estimate(name, "auc"), results.difference(name, "auc", reference)
    if name == RECOMMENDED and validation is not None:
        subject = "The recommended model, a stack of linear, spline and boosted models,"
        row = validation.iloc[0]
        auc, difference, ratio = (
            Estimate(*row[with_limits(key)]) for key in ("auc", "difference", "observed_expected")
        )
    yield (
        f"{subject} has an AUC of {interval(*auc)} on people whom it never saw. That is, it ranks "
        f"someone who had the event above someone who did not in about {100 * auc.mean:.0f} pairs "
        "of 100."
    )
    if reference and reference != name:
        rival = (
            f"{results.labels[reference]}, whose AUC is "
            f"{results.estimate(reference, 'auc').mean:.3f}"
        )
        verdict = "not reliably better than" if difference.upper >= 0 else "reliably worse than"
        verdict = "reliably better than" if difference.lower > 0 else verdict
        shown = interval(*difference, sign="+")
        if np.isnan(difference.lower):
            yield f"It differs by {shown} from {rival}. One split cannot say how reliably."
        else:
            yield f"It is {verdict} {rival}. The difference is {shown}."
    if ratio:
        yield f"For every case that its risks predicted, {interval(*ratio, 2)} were observed."


def methods_paragraph(cohort: Cohort, settings: dict[str, Any]) -> str:
    analyses, per_person = settings["sections"], settings["max_missing_per_person"]
    sentences = [
        (
            f"We analysed {len(cohort.ids):,} people and {len(cohort.names):,} candidate "
            f"features, after dropping those that were constant or more than "
            f"{settings['max_missing']:.0%} missing."
        ),
    ]
    if per_person < 1:
        sentences.append(f"People lacking more than {per_person:.0%} of them were excluded.")
    sentences.append(f"The outcome was the event by {settings['horizon']:g} units of follow-up.")
    if settings["competing"]:
        sentences.append("Those with a competing event by then were non-cases.")
    sentences.append(_CENSORING[settings["censoring"]])
    if "methods" in analyses:
        sentences.append(_evaluation(settings["evaluation"]))
    sentences += [
        _ANALYSES[name].format(**settings["tuning"]) for name in analyses if name in _ANALYSES
    ]
    return " ".join(sentences)


def _evaluation(evaluation: dict[str, Any]) -> str:
    splits = counted(evaluation["splits"], "split")
    scheme = {
        "kfold": f"stratified {evaluation['splits']}-fold cross-validation",
        "holdout": f"{splits}, stratified at random, holding out {evaluation['test_fraction']:.0%}",
        "column": f"{splits} defined by {evaluation.get('column')}",
    }[evaluation["scheme"]]
    return (
        f"Performance was estimated by {scheme} (seed {evaluation['seed']}). Imputation, scaling, "
        f"selection and tuning used each split's training rows alone, with {evaluation['folds']} "
        "inner folds."
    ) + " Averages over splits have 95% Nadeau–Bengio intervals." * (evaluation["splits"] > 1)


def limits(cohort: Cohort, sheets: dict[str, Sheet], settings: dict[str, Any]) -> list[str]:
    found = []
    if "methods" in settings["sections"]:
        found += [
            (
                "Every test set comes from this cohort. Expect the model to do less well "
                "elsewhere, and validate it there."
            ),
            (
                "Only the comparison at the top was named in advance. Among the many others, "
                "some will differ by chance."
            ),
        ]
        if any(row[-1] == "no" for row in sheets["audit_sample_size"].rows[:1]):
            found.append(
                "The cohort is smaller than Riley's minimum for this many features, so which "
                "features are selected is unstable."
            )
    if missing := np.isnan(cohort.X).mean():
        found.append(
            f"{missing:.1%} of the cells are missing. Gaps are filled once, and the reasons for "
            "them may differ elsewhere."
        )
    found.append("A feature that predicts the outcome need not cause it.")
    return found + settings["notices"]["outcome"]


def tripod(settings: dict[str, Any]) -> Sheet:
    """The topics of TRIPOD+AI (Collins et al., BMJ 2024), with where this page answers each."""
    analyses = settings["sections"]
    fitted, clinical = "methods" in analyses, "clinical" in analyses
    risks = clinical or "external" in analyses
    answers = {
        "Title": "",
        "Abstract": "",
        "Background": "",
        "Objectives": "",
        "Data": "",
        "Participants": (
            "The exclusions are in the flow diagram. The setting and "
            "treatments are for the authors."
        ),
        "Data preparation": "See Methods, and the columns left out in audit.html.",
        "Outcome": "See Methods. How it was ascertained is for the authors.",
        "Predictors": "See Table 1 of the cohort. How they were measured is for the authors.",
        "Sample size": "See Sample size.",
        "Missing data": "See Methods, and the missing values in audit.html.",
        "Analytical methods": "See Methods.",
        "Class imbalance": "No class was oversampled or undersampled.",
        "Fairness": "See the results by subgroup."
        * bool(risks and settings["clinical"]["subgroups"]),
        "Model output": "The risk of the event by the horizon."
        if risks
        else "A score that ranks people by risk.",
        "Training versus evaluation": "Both come from this cohort; see Methods." * fitted,
        "Ethical approval": "",
        "Open science": (
            "archive.zip holds the code and the settings. Funding, "
            "registration and data sharing are for the authors."
        ),
        "Patient and public involvement": "",
        "Participants: results": "See The cohort.",
        "Model development": "See the flow diagram for the numbers of people and events." * fitted,
        "Model specification": "model/model.json is the whole model." * clinical,
        "Model performance": "See Validation."
        if risks
        else "See the tables of AUC and concordance.",
        "Model updating": "None was done.",
        "Interpretation": "",
        "Limitations": "See Limits, and add those of the study's design.",
        "Usability": "",
    }
    rows = [
        [f"{number}. {topic}", text or "For the authors."]
        for number, (topic, text) in enumerate(answers.items(), 1)
    ]
    return Sheet(
        "",
        ["Item", "Where it is answered"],
        rows,
        ["The items are those of TRIPOD+AI (Collins et al., BMJ 2024)."],
    )
