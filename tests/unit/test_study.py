import pytest

from cohorts import write_study
from strokerisk.analyses import methods_of, tables_of
from strokerisk.errors import InputError
from strokerisk.plan import checked_studies
from strokerisk.study import load_studies, load_study

LEAST = """
data: {table: small.csv}
outcome: {time: days, event: {column: cause, values: [no]}, horizon: 3e1}
"""


def test_four_keys_are_enough(tmp_path):
    path = write_study(tmp_path)
    path.write_text(LEAST)
    study = load_study(path)
    assert study["evaluation"] == {
        "scheme": "kfold",
        "splits": 5,
        "test_fraction": 0.1,
        "folds": 10,
        "seed": 0,
    }
    assert (study["outcome"]["horizon"], study["outcome"]["event"]["values"]) == (30, ["no"])
    assert not any("manual" in method for method in methods_of(study))
    assert tables_of(study)["table4_auc"].reference == "median+l1cox+cox"


def test_listed_methods_can_run_alone(tmp_path):
    study = load_study(write_study(tmp_path, analyses=[], methods=["mean_unrounded + l1lr + cox"]))
    assert list(tables_of(study)) == ["methods"]
    assert methods_of(study) == ["mean_unrounded+l1lr+cox"]


def test_rows_without_their_settings_are_left_out_with_a_note(tmp_path):
    tables = tables_of(load_study(write_study(tmp_path, analyses=["cox", "feature_sets"])))
    notes = " ".join(tables["cox"].notes + tables["feature_sets"].notes)
    assert all(key in notes for key in ("cox.strata", "cox.coefficients", "data.aggregates"))
    assert len(tables["cox"].methods) == len(tables["feature_sets"].methods) == 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"outcome": {"horison": 3}}, 'unknown key "outcome.horison". Did you mean "horizon"'),
        ({"outcome": {"horizon": "5 years"}}, '"outcome.horizon" must be a number'),
        ({"outcome": {"horizon": 0}}, "outcome.horizon"),
        ({"outcome": {"event": {"column": "cause"}}}, '"outcome.event.values" is required'),
        (
            {"outcome": {"time": "day"}},
            'no column "day", which outcome.time names. Did you mean "days"',
        ),
        ({"data": {"drop": "age"}}, '"data.drop" must be a list'),
        ({"data": {"table": "absent.csv"}}, "absent.csv, which is not a file"),
        ({"evaluation": {"scheme": "k-fold"}}, 'Did you mean "kfold"'),
        ({"evaluation": {"splits": 1}}, "2 or more"),
        ({"manual_features": ["agee"]}, 'no column "agee"'),
        ({"methods": ["median+cm+smv"]}, '"smv" is not a model. Did you mean "svm"'),
        ({"methods": ["cm+svm"]}, "imputer.selector.model"),
        ({"methods": ["mean+manual+svm"], "manual_features": []}, 'needs "manual_features"'),
        ({"analyses": ["visits"]}, 'needs the key "visits"'),
        ({"methods": ["median+cm+svm@aggregates"]}, 'needs "data.aggregates"'),
        ({"analyses": []}, "nothing to run"),
    ],
)
def test_a_mistake_gets_one_line(change, message, tmp_path):
    with pytest.raises(InputError, match=message) as error:
        checked_studies([write_study(tmp_path, **change)])
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "is empty"), ("a: [1\nb: 2", "not valid YAML at line 2"), (LEAST * 2, "duplicate key")],
)
def test_a_file_that_is_no_study_is_refused(text, message, tmp_path):
    (tmp_path / "study.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_study(tmp_path / "study.yaml")


def test_two_studies_cannot_share_a_name(tmp_path):
    with pytest.raises(InputError, match=r"a/small.yaml and .*b/small.yaml"):
        load_studies([write_study(tmp_path / "a"), write_study(tmp_path / "b")])


def test_a_path_that_snakemake_would_take_for_a_pattern_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"braces in wave\{1\}"):
        load_study(write_study(tmp_path, name="wave{1}"))
