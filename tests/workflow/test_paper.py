"""The paper analysis through the real workflow: its tables, its reruns, and its archive."""

import json
import os
import re
import shutil
import zipfile
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cohorts import table, write_study
from project import Project
from stages import Split
from strokerisk.analyses import methods_of
from strokerisk.fingerprint import file_digest

LABEL = "=1+1 <script> $x_$ 50% & up"
EXTRA = "mean_unrounded+l1lr+cox"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    base = tmp_path_factory.mktemp("workflow")
    project = Project(base, data={"dictionary": "labels.csv"}, methods=[EXTRA])
    (project.folder / "labels.csv").write_text(f"column,label\nage,{LABEL}\n")
    project.build("archive", "check_solver", "--cores", "2")
    return project


@pytest.fixture
def project(built):
    yield built
    built.write()


@contextmanager
def edited(path, old, new):
    """With its date kept."""
    source, dates = path.read_text(), (path.stat().st_atime_ns, path.stat().st_mtime_ns)
    assert old in source
    try:
        path.write_text(source.replace(old, new, 1))
        os.utime(path, ns=dates)
        yield
    finally:
        path.write_text(source)
        os.utime(path, ns=dates)


def work(jobs):
    """Less the tables, figures and pages."""
    return {job for job in jobs if not job.startswith(("report/", "figure/"))}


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


def test_a_label_stays_text(project):
    assert "=1+1 &lt;script&gt; $x_$ 50% &amp; up" in (project.results / "report.html").read_text()
    assert project.table("table6_risk_factors")["label"][0] == f"'{LABEL}"


def test_a_comment_or_a_touched_table_reruns_nothing(project):
    project.write()
    project.study.write_text("# A comment.\n" + project.study.read_text())
    assert project.pending() == set()


def test_a_raw_value_or_a_packages_version_reruns_everything(project, tmp_path):
    everything = project.pending("--forceall")
    with edited(project.folder / "small.csv", ",900001,", ",900002,"):
        assert project.pending() == everything
    (tmp_path / "scipy-99.dist-info").mkdir()
    (tmp_path / "scipy-99.dist-info" / "METADATA").write_text("Name: scipy\nVersion: 99\n")
    project.path.append(tmp_path)
    try:
        assert project.pending() == everything
    finally:
        project.path.pop()


def test_editing_the_mcr_solver_reruns_the_mcr_fits_and_nothing_upstream(project):
    with edited(project.code / "workflow/strokerisk/solvers/mcr.py", "STEPS = 500", "STEPS = 501"):
        assert work(project.pending()) == {
            *(f"fit/base/median+{selector}+mcr" for selector in ("cm", "l1lr", "manual")),
            "select/base/median+cm_mcr",
            "fit/base/median+cm_mcr+cox",
            "score",
        }


def test_editing_a_plot_reruns_that_figure_and_the_report(project):
    with edited(project.code / "workflow/strokerisk/report/figure2.py", '"Train"', '"Training"'):
        assert project.pending() == {"figure/figure2", "report/page", "report/provenance"}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (
            {"manual_features": ["age"]},
            (
                "check/manual_features select/base/median+manual fit/base/median+manual+svm "
                "fit/base/median+manual+mcr fit/base/median+manual+cox"
            ),
        ),
        (
            {"tuning": {"forward_alpha": 1}},
            "select/base/median+forward fit/base/median+forward+svm",
        ),
        ({"methods": [EXTRA, "median+all+svm"]}, "select/base/median+all fit/base/median+all+svm"),
        ({"methods": []}, ""),
    ],
)
def test_a_setting_or_a_method_reruns_its_own_jobs_and_the_tables(project, change, expected):
    project.write(**change)
    pending = project.pending()
    assert work(pending) == {*expected.split(), "score"}
    assert {"report/table4_auc", "report/methods", "report/page"} <= pending


def test_each_target_stops_at_its_stage(project):
    def stages(target):
        return {job.split("/")[0] for job in project.pending(target, "--forceall")}

    assert stages("audit") == {"clean", "report"}
    assert "score" not in stages("fit")
    assert "figure" not in stages("tables")
    # Regularised EM needs a selection, and cm_mcr a fit.
    assert "fit" not in stages("impute")
    assert [job for job in project.pending("select", "--forceall") if job.startswith("fit")] == [
        "fit/base/median+cm+mcr"
    ]


def test_provenance_holds_the_inputs_the_settings_the_costs_and_the_outputs(project):
    record = json.loads((project.results / "provenance.json").read_text())
    assert record["inputs"]["small.csv"] == file_digest(project.folder / "small.csv")
    assert record["settings"]["tuning"]["prefilter"] == 200
    assert record["packages"]["numpy"] == np.__version__
    assert record["stages"]["fit_method"]["jobs"] == len(methods_of(record["settings"]))
    assert 50 < record["stages"]["fit_method"]["peak_mb"] < 2000
    assert record["outputs"]["tables/table4_auc.csv"] == file_digest(
        project.results / "tables/table4_auc.csv"
    )


def test_verify_notices_a_changed_a_missing_and_an_added_file(project, tmp_path):
    assert project.command("verify", "results/small/archive.zip")[0] == 0
    with (
        zipfile.ZipFile(project.results / "archive.zip") as real,
        zipfile.ZipFile(tmp_path / "a.zip", "w") as copy,
    ):
        for name in set(real.namelist()) - {"report.html"}:
            copy.writestr(name, real.read(name) + b"0" * (name == "tables/fits.csv"))
        copy.writestr("more.csv", "")
    status, output = project.command("verify", str(tmp_path / "a.zip"))
    assert status
    assert output.endswith(
        "changed: tables/fits.csv; missing: report.html; not listed: more.csv.\n"
    )


def test_the_archive_and_the_data_give_the_same_tables_elsewhere_on_one_core(project, tmp_path):
    elsewhere = Project(tmp_path, code=tmp_path / "a user's folder" / "source")
    elsewhere.study.unlink()
    shutil.unpack_archive(project.results / "archive.zip", elsewhere.folder)
    for name in ("small.csv", "labels.csv"):
        shutil.copy(project.folder / name, elsewhere.folder)
    elsewhere.build("--cores", "1")
    expected = project.tables()
    del expected["check_solver.csv"]
    assert elsewhere.tables() == expected
    assert expected == {
        path.name: path.read_bytes() for path in (elsewhere.folder / "tables").iterdir()
    }


def test_a_missing_column_gets_one_line_and_starts_nothing(project):
    write_study(project.folder, name="bad", outcome={"time": "day"})
    assert project.command("run", "bad.yaml") == (
        1,
        'Error: bad.csv has no column "day", which outcome.time names. Did you mean "days"?\n',
    )
    assert not (project.folder / "results" / "bad").exists()


def test_a_mistake_found_in_a_job_is_the_last_line_and_has_no_traceback(project):
    write_study(project.folder, table().assign(age=1), name="bad")
    status, output = project.command("run", "bad.yaml")
    assert status
    assert output.endswith(
        'Error: manual_features names "age", which is not a feature: it is constant.\n'
    )
    assert not re.search("Traceback|impute_split:", output)


def test_another_study_file_of_the_same_name_is_refused(project):
    write_study(project.folder / "other")
    status, output = project.command("run", "other/small.yaml")
    assert status
    assert "other/small.yaml and small.yaml would both write" in output


def test_a_removed_analysis_is_no_longer_shown(project):
    """This changes the results, so it comes last."""
    (project.results / "tables" / "my notes.txt").write_text("mine")
    project.write(analyses=[])
    project.build("archive", "--cores", "4")
    with zipfile.ZipFile(project.results / "archive.zip") as archive:
        assert not [
            name
            for name in archive.namelist()
            if re.match(r"tables/(table\d|my)|figures/figure2", name)
        ]
        assert b"conservative mean" not in archive.read("report.html")
    assert {name for name in project.tables() if not name.startswith(("audit", "methods"))} == {
        "performance.csv",
        "fits.csv",
        "selected_features.csv",
        "my notes.txt",
    }
    assert set(project.table("performance")["method"]) == {EXTRA}
