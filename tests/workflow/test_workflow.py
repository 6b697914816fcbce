"""The real workflow, run from a copy of the checkout on a small study in another folder."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cohorts import table, write_study
from stages import Split
from strokerisk.analyses import methods_of
from strokerisk.home import ROOT

LABEL = "=1+1 <script> $x_$ 50% & up"


class Project:
    def __init__(self, base):
        self.code, self.folder = base / "code", base / "a user's folder"
        for part in ("workflow", "envs", "profiles"):
            shutil.copytree(ROOT / part, self.code / part)
        shutil.copy(ROOT / "Snakefile", self.code)
        self.results = self.folder / "results" / "small"
        self.write()
        (self.folder / "labels.csv").write_text(f"column,label\nage,{LABEL}\n")

    def write(self, **changes):
        settings = {"data": {"dictionary": "labels.csv"}, "methods": ["mean_unrounded+l1lr+cox"]}
        self.study = write_study(self.folder, **settings | changes)

    def run(self, *arguments, study="small.yaml"):
        command = [sys.executable, "-c", "from strokerisk.cli import main; main()", "run", study]
        environment = os.environ | {"PYTHONPATH": str(self.code / "workflow")}
        return subprocess.run(
            [*command, *arguments], cwd=self.folder, env=environment, capture_output=True, text=True
        )

    def build(self, *arguments):
        run = self.run(*arguments)
        assert run.returncode == 0, run.stderr[-3000:]
        return run

    def pending(self):
        """The logs of the jobs that a run would start."""
        return set(re.findall(r"log: .*logs/(.*)\.log", self.build("--dry-run").stdout))

    def table(self, name):
        return pd.read_csv(self.results / "tables" / f"{name}.csv")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("workflow"))
    project.build("report", "check_solver", "--cores", "2")
    return project


@pytest.fixture
def project(built):
    yield built
    built.write()


def test_the_papers_tables_have_the_papers_rows(project):
    rows = {
        "table3_selection": "cm+svm cm+mcr l1lr+svm l1lr+mcr manual+svm manual+mcr",
        "table4_auc": "cm+mcr cm+svm manual+svm forward+svm l1cox+cox manual+cox",
        "table5_concordance": "cm+mcr manual+mcr cm+svm manual+svm cm_mcr+cox manual+cox",
    }
    values = (
        project.table("performance").set_index(["metric", "method", "split"])["value"].sort_index()
    )
    for name, methods in rows.items():
        figures, metric = project.table(name), "concordance" if "5" in name else "auc"
        assert list(figures["method"]) == [f"median+{method}" for method in methods.split()]
        for row in figures.itertuples():
            paired = values[metric, row.method] - values[metric, "median+manual+cox"]
            assert row.mean == pytest.approx(values[metric, row.method].mean())
            assert row.difference == pytest.approx(paired.mean())
            reach = 12.7062 * np.sqrt((1 / 2 + 1) * paired.var())
            assert row.difference_upper == pytest.approx(min(paired.mean() + reach, 1), abs=1e-5)
    assert project.table("table2_imputation").notna().all(axis=None)
    assert project.table("table6_risk_factors")["feature"][0] == "age"
    assert project.table("figure2")["picked_by_paper_rule"].sum() == 1
    assert list(project.table("check_solver")["agrees"]) == [True] * 3
    assert project.table("fits")["warnings"].isna().all()


def test_predictions_are_the_librarys_and_give_the_reported_figures(project):
    split = Split(project.study, split=1)
    predictions = pd.read_csv(project.results / "private" / "predictions.csv").query("split == 1")
    reported = project.table("performance").query("split == 1 and metric == 'auc'")
    assert sorted(reported["method"]) == methods_of(split.study)
    for method, value in zip(reported["method"], reported["value"], strict=True):
        scores = predictions["score"][predictions["method"] == method]
        assert scores.to_numpy() == pytest.approx(split.scores(method), abs=1e-6)
        y = split.test.y
        assert value == pytest.approx(roc_auc_score(y["case"], scores, sample_weight=y["weight"]))


def test_ids_stay_private_and_labels_stay_text(project):
    shared = [
        p
        for p in project.results.rglob("*.*")
        if "private" not in p.relative_to(project.results).parts
    ]
    ids = re.compile(
        rb"(?<![\w.+/])(" + "|".join(map(str, table()["id"])).encode() + rb")(?![\w+/])"
    )
    assert ids.search((project.results / "private" / "predictions.csv").read_bytes())
    assert len(shared) > 25
    assert [path.name for path in shared if ids.search(path.read_bytes())] == []
    assert "=1+1 &lt;script&gt; $x_$ 50% &amp; up" in (project.results / "report.html").read_text()


def test_a_rewritten_but_equal_input_reruns_nothing(project):
    project.write()
    assert project.pending() == set()


def test_editing_the_mcr_solver_reruns_the_mcr_fits_and_nothing_upstream(project):
    solver = project.code / "workflow" / "strokerisk" / "solvers" / "mcr.py"
    source = solver.read_text()
    solver.write_text(source.replace("MAX_STEPS = 500", "MAX_STEPS = 501"))
    try:
        pending = project.pending()
    finally:
        solver.write_text(source)
    assert {job for job in pending if not job.startswith("report/")} == {
        *(f"fit/base/median+{selector}+mcr" for selector in ("cm", "l1lr", "manual")),
        "select/base/median+cm_mcr",
        "fit/base/median+cm_mcr+cox",
        "score",
    }


def test_other_hand_picked_features_rerun_only_their_methods(project):
    project.write(manual_features=["age"])
    assert {job for job in project.pending() if not job.startswith("report/")} == {
        *(f"fit/base/median+manual+{model}" for model in ("svm", "mcr", "cox")),
        "select/base/median+manual",
        "check_hand_picked",
        "score",
    }


def test_the_number_of_cores_changes_no_table(project):
    def tables():
        return {path.name: path.read_bytes() for path in (project.results / "tables").iterdir()}

    on_two = tables()
    project.build("--cores", "1", "--forceall")
    assert tables() == on_two
    # With four, a job shares its splits among processes.
    project.build("--cores", "4", "--force", "results/small/private/base/fit/median+cm+mcr.npz")
    project.build()
    assert tables() == on_two


def test_a_missing_column_gets_one_line_and_starts_nothing(project):
    write_study(project.folder, name="bad", outcome={"time": "day"})
    run = project.run(study="bad.yaml")
    assert run.returncode
    assert (run.stdout + run.stderr).strip() == (
        'Error: bad.csv has no column "day", which outcome.time names. Did you mean "days"?'
    )
    assert not (project.folder / "results" / "bad").exists()


def test_a_mistake_found_in_a_job_is_shown_without_a_traceback(project):
    write_study(project.folder, table().assign(age=1), name="bad")
    run = project.run(study="bad.yaml")
    assert run.returncode
    assert (
        'Error: manual_features names "age", which is not a feature: it is constant.' in run.stderr
    )
    assert "Traceback" not in run.stderr
    assert "impute_split:" not in run.stderr
