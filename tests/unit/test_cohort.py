import json
import subprocess

import numpy as np
import pandas as pd
import pytest

from cohorts import NHANES, nhanes_study, table, write_study
from stages import Split, cleaned, simulated
from strokerisk import auc
from strokerisk.cohort import framingham
from strokerisk.cohort.clean import clean
from strokerisk.errors import InputError
from strokerisk.plan import cleaning, splitting
from strokerisk.steps.split import draw_splits
from strokerisk.study import load_study

nan = np.nan


def test_cleaning_by_hand(tmp_path):
    raw = pd.DataFrame(
        {
            "id": ["10", "9", "007", "11", "12", "12"],
            "days": [5, 40, 10, 50, 60, -1],
            "cause": [1, 0, 2, 1, 0, nan],
            "earlier": [0, 0, 0, 0, 0, 1],
            "smoker": [9, 1, 0, 0, 1, 1],
            "count": [9, 99, 1, 2, 3, 4],
            "treated": [nan, 1, 7, nan, 1, 1],
            "site": ["None", " west ", nan, "east", "west", "north"],
            "blood": [1, 2, 1, 2, 2, 3],
            "rare": [nan, nan, nan, nan, 1, 2],
            "just": [nan, nan, nan, 2, 1, 2],
            "same": [3, 3, nan, 3, 3, 4],
        }
    )
    (tmp_path / "labels.csv").write_text("column,label,missing_codes\ntreated,On treatment,7 9\n")
    data = {"dictionary": "labels.csv", "fill": {"treated": 2}, "categorical": ["blood"]}
    cohort = cleaned(write_study(tmp_path, raw, data=data, privacy={"min_count": 1}))
    expected = {
        "blood=2": [0, 1, 0, 1, 1],
        "count": [1, 99, 9, 2, 3],
        "just": [nan, nan, nan, 2, 1],
        "site=east": [nan, 0, 0, 1, 0],
        "site=None": [nan, 0, 1, 0, 0],
        "site=west": [nan, 1, 0, 0, 1],
        "smoker": [0, 1, nan, 0, 1],
        "treated": [nan, 1, 2, 2, 1],
    }
    assert list(cohort.ids) == ["007", "9", "10", "11", "12"]
    assert cohort.names == list(expected)
    np.testing.assert_array_equal(cohort.X.T, list(expected.values()))
    assert cohort.labels[-1] == "On treatment"
    assert (list(cohort.event), list(cohort.competing)) == ([0, 0, 1, 1, 0], [1, 0, 0, 0, 0])
    with pytest.raises(InputError, match=r'"rare".* more than 60% missing'):
        cohort.check_features({"manual_features": ["SITE", "rare"]})


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("days", -2, r'small.csv: "days" is negative in 1 row \(id 900211\).*data.exclude'),
        ("days", nan, '"days" is missing in 1 row'),
        ("cause", nan, '"cause" is missing in 1 row'),
        ("id", 900218, r'"id" repeats \(900218\)'),
        ("assay", "<0.5", '"assay" holds .* "<0.5", in 1 row'),
        ("assay", np.inf, '"assay" holds .* "inf"'),
    ],
)
def test_a_bad_cell_is_named(column, value, message, tmp_path):
    raw = table().astype(object)
    raw.loc[30, column] = value
    with pytest.raises(InputError, match=message):
        cleaned(write_study(tmp_path, raw))


def test_rows_with_a_bad_time_can_be_excluded(tmp_path):
    raw = table()
    raw.loc[[30, 31], "days"] = [-2, nan]
    rules = [{"column": "days", "below": 0, "missing": True}]
    assert len(cleaned(write_study(tmp_path, raw, data={"exclude": rules})).ids) == len(raw) - 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"outcome": {"horizon": 1e6}}, "longest follow-up is"),
        ({"outcome": {"event": {"column": "cause", "values": [5]}}}, "has 0 cases"),
        ({"evaluation": {"splits": 200}}, "Lower evaluation.splits"),
        ({"evaluation": {"folds": 60}}, r"hold \d+ cases .* 60 folds need 62 .* evaluation.folds"),
        ({"evaluation": {"scheme": "holdout", "test_fraction": 0.001}}, "test_fraction"),
    ],
)
def test_a_cohort_too_small_for_its_study_is_refused(change, message, tmp_path):
    with pytest.raises(InputError, match=message):
        Split(write_study(tmp_path, **change))


def test_kfold_tests_everyone_once(tmp_path):
    split = Split(write_study(tmp_path, evaluation={"splits": 4, "folds": 3}))
    assert set(split.splits.in_test.sum(axis=0)) == {1}


def test_a_column_that_varies_only_in_test_rows_is_unused(tmp_path):
    tested = Split(write_study(tmp_path)).test.ids[:2].astype(int)
    raw = table()
    split = Split(write_study(tmp_path, raw.assign(rare=raw["id"].isin(tested))))
    assert "rare" in split.cohort.names
    assert "rare" not in split.training.names
    assert np.isfinite(split.scores("regression+all+svm")).all()


def test_the_simulated_cohort_has_the_papers_shape_and_a_true_risk(tmp_path):
    study = load_study(path := simulated(tmp_path))
    cohort = clean(**cleaning(study) | {"true_risk": "true_risk"}).cohort
    y = cohort.outcome(1826, "weighted")
    assert (*cohort.X.shape, y["case"].sum()) == (4988, 796, 299)
    assert np.isnan(cohort.X).mean() == pytest.approx(0.25, abs=0.01)
    assert "true_risk" not in cohort.names
    assert auc(y, np.isnan(cohort.X).mean(axis=1)) > 0.55  # the gaps are not at random
    for rows in np.array_split(np.argsort(cohort.true_risk), 4):
        risk = cohort.true_risk[rows].mean()
        observed = np.average(y["case"][rows], weights=y["weight"][rows])
        assert abs(observed - risk) < 3 * np.sqrt(risk / len(rows))
    visits = [cleaned(path, f"visit{number}") for number in (1, 3)]
    assert list(visits[0].ids) == list(visits[1].ids)
    assert len(visits[0].names) > len(visits[1].names) > 100
    in_test = draw_splits(cohort, **splitting(study)).in_test
    assert list(in_test.sum(axis=1)) == [499] * 5
    assert list(in_test[:, y["case"]].sum(axis=1)) == [30] * 5


@pytest.mark.skipif(not NHANES.is_dir(), reason="the NHANES table is not beside this checkout")
def test_nhanes(tmp_path):
    (tmp_path / "nhanes.yaml").write_text(json.dumps(nhanes_study()))
    y = cleaned(tmp_path / "nhanes.yaml").outcome(60, "weighted")
    assert (len(y), y["case"].sum()) == (4439, 209)


@pytest.mark.parametrize(("status", "cause"), [(1, "No matching distribution"), (0, "checksum")])
def test_a_failed_download_says_why_and_what_to_run(status, cause, monkeypatch, tmp_path):
    def pip(command, **_):
        with open(f"{command[-2]}/other.whl", "w") as wheel:
            wheel.write("not the wheel")
        return subprocess.CompletedProcess(command, status, "", "ERROR: No matching distribution")

    monkeypatch.setattr(subprocess, "run", pip)
    with pytest.raises(InputError, match=f"{cause}.*config/simulated.yaml"):
        framingham.write_framingham(tmp_path / "table", tmp_path / "labels")
    assert not (tmp_path / "table").exists()
