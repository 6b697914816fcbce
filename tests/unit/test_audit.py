import logging

import numpy as np
import pandas as pd
import pytest

from cohorts import table, write_study
from stages import Split, cleaned
from strokerisk import plan
from strokerisk.audit.sample_size import minimum_sample_size
from strokerisk.audit.suspects import skipped_questions, suspected_codes
from strokerisk.audit.tables import Audit
from strokerisk.cli import main
from strokerisk.cohort.clean import clean
from strokerisk.report.counts import parts, share
from strokerisk.study import load_study


def sheets(path):
    study = load_study(path)
    return Audit(clean(**plan.cleaning(study)), plan.describing(study, "manual_features")).sheets()


def test_rileys_worked_example():
    assert minimum_sample_size(24, 0.174, r_squared=0.288) == 662


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([1, 2, 7, 9], [7, 9]),
        ([0, 1, 9], [9]),
        ([*range(30), 77, 99], [77, 99]),
        ([-9, 0, 1, 2], [-9]),
        (range(10), []),
        (range(60, 100), []),
        ([-2, -1, 0, 1, 2], []),
        ([1, 2, 3, 4, 5, 7], [7]),
    ],
)
def test_suspected_codes(values, codes):
    assert suspected_codes(np.array(values, float)) == codes


def test_small_counts_are_hidden_and_cannot_be_had_by_subtraction():
    assert parts([176, 3, 2514], 5) == ["176", "<5", "about 2,510"]
    assert [share(n, 100, 5) for n in (0, 4, 5, 97)] == ["0", "<5", "5 (5%)", ">95"]


def test_the_audit_counts_what_was_dropped_and_finds_what_was_planted(tmp_path):
    raw, rng = table(people=900), np.random.default_rng(1)
    told = rng.integers(1, 3, 900)
    raw = raw.assign(
        told=told,
        treated=np.where(told == 1, rng.integers(1, 3, 900), np.nan),
        died=raw["cause"] > 0,
        last_seen=raw["days"] + rng.normal(size=900),
        unit=1,
    )
    found = sheets(write_study(tmp_path, raw, data={"missing_codes": {}}))
    assert {(row[0], row[1]) for row in found["audit_suspects"].rows} == {
        ("smoker", "Missing code"),
        ("treated", "Skipped question"),
        ("died", "Looks like the outcome"),
        ("last_seen", "Looks like the outcome"),
    }
    assert [count for _, count in found["audit_flow"].rows[:3]] == ["900", "20", "880"]
    assert ["Constant", "unit"] in found["audit_dropped"].rows
    cases = raw[20:].query("cause == 1 and days <= 30")["age"]
    assert found["audit_table1"].rows[0][2] == f"{cases.mean():.2f} ({cases.std():.2f})"


def test_what_only_test_rows_have_is_scored_and_counted_in_the_log(tmp_path, caplog):
    raw = table().assign(complete=np.arange(320.0))
    tested = raw["id"].isin(Split(write_study(tmp_path, raw)).test.ids[:6].astype(int))
    raw.loc[tested, ["site", "complete"]] = ["island", np.nan]
    raw["only_here"] = np.where(tested, raw.index, np.nan)
    with caplog.at_level(logging.INFO, "strokerisk"):
        split = Split(write_study(tmp_path, raw, data={"max_missing": 1}))
    assert (
        "site=island is empty or constant in the training rows, and unused; its value is unseen in "
        "6 test rows" in caplog.text
    )
    assert "complete has no gap in the training rows, but is missing in 6 test rows" in caplog.text
    assert "only_here" not in split.training.names
    assert np.isfinite(split.scores("regem+all+cox")).all()


@pytest.mark.parametrize("model", ["svm", "mcr", "cox", "fine_gray"])
def test_more_features_than_cases_and_perfect_separation_give_a_finite_fit(model, tmp_path):
    raw = table(people=160)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(160, 60))).add_prefix("x")
    raw = pd.concat([raw, noise], axis=1).assign(giveaway=(raw["cause"] == 1) & (raw["days"] <= 30))
    split = Split(write_study(tmp_path, raw, manual_features=["giveaway"]))
    for selector in ("all", "manual"):
        assert np.abs(split.scores(f"median+{selector}+{model}")).max() < 100
    assert split.auc(f"median+manual+{model}") == pytest.approx(1)


def test_weights_stay_finite_when_only_a_test_row_reaches_the_horizon(tmp_path):
    path = write_study(tmp_path, outcome={"horizon": table()["days"][20:].max()})
    for number in (0, 1):
        split = Split(path, number)
        assert np.isfinite(np.r_[split.training.y["weight"], split.test.y["weight"]]).all()
        assert np.isfinite(split.scores("median+cm+mcr")).all()


def test_init_drafts_a_study_that_runs_and_overwrites_nothing(tmp_path, monkeypatch, capsys):
    raw = table().rename(columns={"id": "Patient ID", "earlier": "prior_stroke", "grade": "race"})
    raw = raw.assign(
        stroke=raw["cause"] == 1,
        death=raw.pop("cause") == 2,
        notes=raw["Patient ID"].map("seen {}".format),
    )
    raw.drop(columns="cause", errors="ignore").to_csv(
        tmp_path / "my cohort.csv", sep=";", decimal=",", index=False
    )
    monkeypatch.chdir(tmp_path)
    main(["init", "my cohort.csv"])
    study, cohort = load_study(tmp_path / "my cohort.yaml"), cleaned(tmp_path / "my cohort.yaml")
    assert (study["data"]["id"], study["outcome"]["time"]) == ("Patient ID", "days")
    assert [study["outcome"][kind]["column"] for kind in ("event", "competing")] == [
        "stroke",
        "death",
    ]
    assert (study["data"]["categorical"], study["data"]["drop"]) == (["race"], ["notes"])
    assert (len(cohort.ids), study["data"]["missing_codes"]) == (300, {})
    assert '#   "smoker": [9]' in capsys.readouterr().out
    with pytest.raises(SystemExit, match="exists already"):
        main(["init", "my cohort.csv"])


def test_init_finds_deaths_among_the_events_levels_and_passes_over_family_history(tmp_path):
    raw = (
        table().rename(columns={"earlier": "prior_stroke"}).assign(famhx_stroke=np.arange(320) % 2)
    )
    raw["status"] = np.take(["Censored", "Stroke", "Died"], raw.pop("cause"))
    raw.iloc[:, ::-1].to_excel(tmp_path / "c.xlsx", index=False)
    main(["init", str(tmp_path / "c.xlsx"), "--output", str(tmp_path / "c.yaml")])
    study = load_study(tmp_path / "c.yaml")
    assert [rule["column"] for rule in study["data"]["exclude"]] == ["prior_stroke"]
    assert [study["outcome"][kind]["values"] for kind in ("event", "competing")] == [
        ["Stroke"],
        ["Died"],
    ]


def test_a_panel_of_measurements_has_no_skipped_question():
    panel = pd.DataFrame({"age": np.arange(100.0), "assay": [np.nan] * 40 + [*range(60)]})
    assert not list(skipped_questions(panel))
