"""Test rows never reach a fit, and nothing arbitrary reaches a result."""

import numpy as np
import pandas as pd
import pytest

from cohorts import follow_up, table, write_study
from stages import Split
from strokerisk import ConservativeMeanSelector, auc
from strokerisk.analyses import methods_of
from strokerisk.plan import chain
from strokerisk.steps.chain import out_of_fold_scores
from strokerisk.storage import save

EVERYTHING = {
    "analyses": ["paper", "imputation", "feature_sets", "cox", "extensions"],
    "cox": {"strata": "smoker"},
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = write_study(tmp_path_factory.mktemp("original"), **EVERYTHING)
    return path, Split(path)


def test_changing_the_test_rows_changes_no_model(original, tmp_path):
    path, before = original
    rng, cohort, rows = np.random.default_rng(1), before.cohort, before.splits.in_test[0]
    changed = cohort._replace(
        X=np.where(rows[:, None], 50 * rng.permuted(cohort.X, axis=0), cohort.X),
        time=np.where(rows, rng.permutation(cohort.time) / 2, cohort.time),
        event=cohort.event ^ rows,
    )
    after = Split(path, cohort=changed, splits=before.splits)
    for method in methods_of(before.study):
        for name, split in {"before": before, "after": after}.items():
            save(tmp_path / name, [split[method.split("+")[0]], split[method]])
        assert (tmp_path / "before").read_bytes() == (tmp_path / "after").read_bytes(), method
        assert not np.allclose(before.scores(method), after.scores(method))


def test_row_and_column_order_change_nothing(original, tmp_path):
    _, before = original
    shuffled = table().sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    after = Split(write_study(tmp_path, shuffled, **EVERYTHING))
    assert list(after.test.ids) == list(before.test.ids)
    for method in methods_of(before.study):
        assert np.array_equal(before.scores(method), after.scores(method)), method


def test_units_and_offsets_change_no_score(original, tmp_path):
    _, before = original
    raw = table()
    raw = raw.assign(
        age=raw.age * 365.25, pressure=raw.pressure / 7.5 - 1000, grade=raw.grade / 3 + 0.1
    )
    after = Split(write_study(tmp_path, raw, **EVERYTHING))
    for method in methods_of(before.study):
        assert after.scores(method) == pytest.approx(before.scores(method), abs=1e-4), method


def standard_errors_from_chance(aucs):
    return abs(np.mean(aucs) - 0.5) / (np.std(aucs, ddof=1) / np.sqrt(len(aucs)))


def test_noise_scores_chance_unless_the_selector_leaks(tmp_path):
    honest = {
        "median+cm+svm": [],
        "median+cm+mcr": [],
        "median+l1cox+cox": [],
        "median+forward+svm": [],
    }
    leaky = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        time, cause = follow_up(rng, np.zeros(300))
        raw = pd.DataFrame(rng.normal(size=(300, 500)).round(2)).add_prefix("x")
        raw = raw.assign(id=range(300), days=time, cause=cause)
        tuning = {"sizes": [10, 20], "prefilter": 20, "path_length": 15}
        data = {"missing_codes": {}, "exclude": []}
        path = write_study(tmp_path, raw, data=data, manual_features=[], tuning=tuning)
        split = Split(path)
        for method, aucs in honest.items():
            aucs.append(auc(split.test.y, split.scores(method)))

        cheat, everyone = Split(path, cohort=split.cohort), split.cohort.outcome(30, "weighted")
        peeked = ConservativeMeanSelector(n_folds=3).fit(split.cohort.X, everyone)
        cheat["median+cm"].candidates_ = peeked.candidates_
        leaky.append(auc(cheat.test.y, cheat.scores("median+cm+svm")))
    for method, aucs in honest.items():
        assert standard_errors_from_chance(aucs) < 3, method
    assert standard_errors_from_chance(leaky) > 3


def test_out_of_fold_scores_know_nothing_of_their_own_outcomes(tmp_path):
    aucs = []
    for seed in range(6):
        rng = np.random.default_rng(seed)
        time, cause = follow_up(rng, np.zeros(500))
        raw = pd.DataFrame(rng.normal(size=(500, 100)).round(2)).add_prefix("x")
        raw = raw.assign(id=range(500), days=time, cause=cause)
        data = {"missing_codes": {}, "exclude": []}
        split = Split(
            write_study(tmp_path, raw, data=data, tuning={"prefilter": 20, "path_length": 10})
        )
        training, method = split.training, "median+forward+cox"
        aucs.append(
            auc(training.y, out_of_fold_scores(chain(split.study, *method.split("+")), 0, training))
        )
    assert standard_errors_from_chance(aucs) < 3
    assert split[method].curves.cv_auc.mean() > 0.7  # what selecting first would have claimed
