import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from cohorts import table, write_study
from strokerisk import RecommendedModel, load_model, plan
from strokerisk.cli import main
from strokerisk.clinical.drivers import equation_table
from strokerisk.cohort.clean import clean
from strokerisk.errors import InputError
from strokerisk.frozen.doubts import Doubt, _strays, in_words
from strokerisk.frozen.freeze import freeze
from strokerisk.metrics.calibration import calibrate
from strokerisk.steps.chain import out_of_fold_scores, run_chain
from strokerisk.steps.split import training_rows
from strokerisk.study import load_study

FIXTURES = Path(__file__).parents[1] / "fixtures"
OUTCOME = ["days", "cause", "earlier"]


def frozen(folder, method, raw=None, **data):
    """The saved model's path; and the rows that it was fitted on, with the settings."""
    study = load_study(
        write_study(folder, raw, data={"fill": {"grade": 0}} | data, clinical={"freeze": method})
    )
    cohort, recipe, *_ = clean(**plan.cleaning(study))
    everyone = training_rows(cohort, np.ones(len(cohort.ids), bool), **plan.parting(study))
    (folder / "model.json").write_text(
        json.dumps(freeze(everyone, recipe, plan.freezing(study)), allow_nan=False)
    )
    return folder / "model.json", everyone, plan.freezing(study)


@pytest.mark.parametrize(
    "method",
    [
        "recommended",
        "median+cm+mcr",
        "mean_unrounded+manual+cox",
        "regression+l1cox+cox",
        "regem+forward+svm",
        "svd+all+fine_gray",
        "svt+cm_mcr+mcr_auc",
    ],
)
def test_a_frozen_model_gives_the_fitted_models_risks(method, tmp_path):
    path, everyone, settings = frozen(tmp_path, method)
    if method == "recommended":
        expected = RecommendedModel().fit(everyone.X, everyone.y).predict(everyone.X)
    else:
        calibration = calibrate(everyone.y, out_of_fold_scores(settings["chain"], 0, everyone))
        expected = calibration.risk(run_chain(settings["chain"], everyone).scores(everyone.X))
    people = table()[20:].drop(columns=OUTCOME).rename(columns=str.upper).iloc[:, ::-1]
    people.to_csv(tmp_path / "people.csv", sep=";", decimal=",", index=False)
    main(
        [
            "predict",
            str(path),
            str(tmp_path / "people.csv"),
            "--output",
            str(tmp_path / "risks.csv"),
        ]
    )
    risks = pd.read_csv(tmp_path / "risks.csv")
    assert list(risks["id"]) == list(people["ID"])
    assert np.ptp(expected) > 0.1
    assert risks["risk"].to_numpy() == pytest.approx(expected, abs=1e-9)
    assert load_model(path).predict(people) == pytest.approx(expected, abs=1e-9)


def test_the_equation_can_be_worked_by_hand(tmp_path):
    model = load_model(frozen(tmp_path, "median+manual+cox")[0])
    terms = equation_table(model.content)[0].set_index("feature")
    s = terms["coefficient"] @ terms.index.map(
        {
            "(intercept)": 1,
            "age": terms["if_missing"]["age"],
            "site=north": 0,
            "site=south": 1,
            "site=west": 0,
        }
    )
    assert model.predict(pd.DataFrame({"age": [None], "site": ["South"]})) == pytest.approx(
        1 / (1 + np.exp(-s))
    )


@pytest.mark.parametrize("name", ["stack", "linear", "regem", "svd"])
def test_format_1_still_reads(name):
    people = pd.read_csv(FIXTURES / "format_1_risks.csv")
    assert load_model(FIXTURES / f"format_1_{name}.json").predict(people) == pytest.approx(
        people[name].to_numpy(), abs=1e-9
    )


def test_odd_tables_are_scored_with_a_warning_or_refused_by_name():
    model, people = load_model(FIXTURES / "format_1_stack.json"), table(seed=5)
    with pytest.warns(UserWarning, match='"pressure" is far outside the training range'):
        model.predict(people.assign(pressure=people["pressure"] / 7.5))
    with pytest.warns(
        UserWarning, match='"site" has a level that the model does not know in 320 rows'
    ):
        assert np.isfinite(model.predict(people.assign(site="island"))).all()
    with pytest.warns(UserWarning, match='"smoker" is none of 0, 1 in'):
        model.predict(people.assign(smoker=people["smoker"].replace({0: 1, 1: 2})))
    with pytest.raises(InputError, match='lacks 2 columns that the model needs: "age", "site"'):
        model.predict(people.drop(columns=["age", "site"]))


@pytest.mark.parametrize(
    ("text", "message"), [("{", "not a strokerisk model"), ('{"format": 2}', "newer strokerisk")]
)
def test_a_file_that_is_no_model_of_ours_is_refused(text, message, tmp_path):
    (tmp_path / "m.json").write_text(text)
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "m.json")


@pytest.mark.parametrize(
    "method", ["hotdeck+cm+svm", "best_unrounded+cm+svm", "median+cm+mcr_kernel"]
)
def test_a_method_that_holds_rows_cannot_be_frozen(method, tmp_path):
    with pytest.raises(InputError, match="holds rows of training data"):
        load_study(write_study(tmp_path, clinical={"freeze": method}))


def test_labels_and_a_files_own_missing_codes_travel_with_the_model(tmp_path):
    raw = (
        table()
        .assign(treated=1 + (table()["pressure"] > 140), sex=1 + np.arange(320) % 2)
        .fillna({"age": 999})
    )
    labels = {"treated": {1: "No", 2: "Yes"}, "sex": {1: "Male", 2: "Female"}}
    pyreadstat.write_sav(
        raw, tmp_path / "t.sav", variable_value_labels=labels, missing_ranges={"age": [999]}
    )
    model = load_model(frozen(tmp_path, "median+all+cox", table="t.sav")[0])
    worded = raw.assign(**{name: raw[name].map(texts) for name, texts in labels.items()})
    assert model.predict(worded) == pytest.approx(model.predict(tmp_path / "t.sav"))
    pyreadstat.write_sav(
        raw, tmp_path / "u.sav", variable_value_labels={"treated": {1: "Yes", 2: "No"}}
    )
    with pytest.warns(UserWarning, match='calls 1 "Yes", which in training was "No"'):
        model.predict(tmp_path / "u.sav")


def test_a_rare_value_of_a_discrete_column_is_not_saved(tmp_path):
    raw = table().assign(lab=np.where(np.arange(320) == 50, 731.4159, 0))
    assert "731.4159" not in frozen(tmp_path, "regression+all+cox", raw)[0].read_text()


def test_many_columns_with_a_stray_value_share_a_warning_that_leaves_the_others_their_own():
    rare = {name: Doubt("is far outside", rare=True) for name in "abcd"}
    own, shared = in_words(rare | {"e": Doubt("is in another unit.")})
    assert own == '"e" is in another unit.'
    assert shared.endswith('"a", "b", "c", "d".')
    assert in_words({"a": rare["a"]}) == ['"a" is far outside']
    assert _strays(pd.Series([0, 1] * 100 + [9]), [0, 1], [0, 1]).rare
    assert not _strays(pd.Series([1, 1, 2] * 100 + [9]), [0, 1], [0, 1]).rare
