"""The other analyses through the real workflow, on a cohort with markers planted in it."""

import base64
import os
import re
import shutil
import signal
import subprocess
import time
import zipfile

import numpy as np
import pandas as pd
import pytest

from cohorts import table, write_chs, write_study
from project import Project
from strokerisk import load_model


def marked(seed=0):
    raw = table(seed, people=600)
    raw["id"] = "ZQXID" + raw["id"].astype(str)
    raw["note"] = "ZQXNOTE" + raw["id"]
    raw["existing"] = 1 / (1 + np.exp((78 - raw["age"]) / 8))
    raw.loc[[40, 41], "site"] = "ZQXLEVEL"
    raw.loc[42, ["assay", "pressure"]] = 987654.0
    return raw


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    raw = marked()
    exclude = [{"column": "earlier", "values": [True]}, {"column": "id", "values": [raw["id"][50]]}]
    project = Project(
        tmp_path_factory.mktemp("analyses"),
        raw,
        data={
            "drop": ["note"],
            "exclude": exclude,
            "dictionary": "labels.csv",
            "aggregates": {"both": ["grade", "smoker"]},
        },
        analyses=["clinical", "cox", "visits"],
        methods=["hotdeck+all+mcr_kernel@aggregates"],
        cox={"strata": "smoker", "coefficients": {"age": 0.1}},
        visits=[{"time": 0}, {"table": "later.csv", "time": 2}],
        clinical={
            "baseline": ["grade"],
            "scores": ["existing"],
            "thresholds": [0.2],
            "subgroups": ["site", {"column": "age", "cuts": [70]}],
        },
    )
    (project.folder / "labels.csv").write_text(
        "column,label\nage,=1+1 <script>document.title=1</script> $x_$\n"
    )
    raw[["id", "pressure", "assay"]][::-1][:550].to_csv(project.folder / "later.csv", index=False)
    project.build("archive", "--cores", "2")
    return project


def test_every_analysis_gives_its_rows_with_intervals(project):
    rows = {
        "clinical": 6,
        "clinical_validation": 6,
        "clinical_thresholds": 6,
        "clinical_subgroups": 5,
        "cox": 7,
        "visits": 5,
    }
    for name, count in rows.items():
        figures = project.table(name).filter(regex="^(lower|upper|auc_lower|sensitivity_upper)$")
        assert len(figures) == count
        assert figures.size
        assert figures.notna().all(axis=None)
    assert (
        project.table("clinical_validation")
        .query("auc > 0.65")["calibration_slope"]
        .between(0.5, 1.6)
        .all()
    )
    assert project.table("clinical_features")["feature"][0] == "age"
    assert project.table("clinical_stack")["mean"].sum() == pytest.approx(1)
    assert project.table("fits")["warnings"].isna().all()


def test_no_marker_is_anywhere_but_in_private(project):
    project.build("--report", "snakemake.html")
    snakemake_report = (project.folder / "snakemake.html").read_text()
    embedded = re.findall(r"base64,([\w+/=]+)", snakemake_report)
    files = {
        "snakemake.html": snakemake_report.encode() + b"".join(map(base64.b64decode, embedded))
    }
    assert b"Calibration, ROC and decision curves on test rows" in files["snakemake.html"]
    files |= {
        str(path): path.read_bytes()
        for path in project.results.rglob("*.*")
        if "private" not in path.relative_to(project.results).parts
    }
    with zipfile.ZipFile(project.results / "archive.zip") as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    marker = re.compile(rb"ZQX(ID|NOTE|LEVEL)|(?<![\d.])9\.?87654")
    assert marker.search((project.results / "private" / "predictions.csv").read_bytes())
    assert "model/model.json" in files
    assert [name for name, content in files.items() if marker.search(content)] == []


def test_the_page_leads_with_the_answer_and_runs_no_ones_text_in_a_browser(project, tmp_path):
    page = (project.results / "report.html").read_text()
    lead = re.search(r'class="answer">(.*?)</div>', page, re.DOTALL)[1]
    row = project.table("clinical").iloc[0]
    assert f"has an AUC of {row['mean']:.3f}" in lead
    assert ("not reliably better" in lead) == (row["difference_lower"] <= 0)
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    if not (browser := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update --disable-sync --dump-dom"
    )
    command = [
        browser,
        *flags.split(),
        *["--no-sandbox"] * (os.geteuid() == 0),
        f"--user-data-dir={tmp_path}",
    ]
    shown = subprocess.run(
        [*command, (project.results / "report.html").as_uri()],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert "<title>small</title>" in shown.stdout
    assert "&lt;script&gt;document.title=1" in shown.stdout


def test_predict_and_a_second_study_apply_the_frozen_model(project):
    raw = marked(seed=1).drop(index=[40, 41, 42])
    path = write_study(
        project.folder,
        raw,
        name="second",
        data={"drop": ["note"], "exclude": []},
        analyses=["external"],
        frozen_model="results/small/model/model.json",
    )
    output = project.build(study=path.name)
    assert not re.search("fit_|impute_", output)
    expected = load_model(project.results / "model" / "model.json").predict(raw)
    risks = pd.read_csv(project.folder / "results/second/private/external_predictions.csv")
    assert risks["risk"].to_numpy() == pytest.approx(expected, abs=1e-12)
    figures = pd.read_csv(project.folder / "results/second/tables/external_validation.csv").iloc[0]
    assert 0.6 < figures["auc_lower"] < figures["auc"] < figures["auc_upper"]
    assert figures["observed_expected_lower"] < 1 < figures["observed_expected_upper"]


def test_the_chs_study_shows_the_published_figures_and_resumes_when_killed(project, tmp_path):
    path, _ = write_chs(project.folder)
    path.write_text(
        path.read_text().replace("splits: 5", "splits: 2")
        + "analyses: []\nmethods: [median+cm+mcr]\n"
    )
    results = project.folder / "results" / "chs"
    with project.start("run", "chs.yaml", start_new_session=True, stdout=subprocess.DEVNULL) as run:
        while not list(results.glob("private/base/impute/median/*")) and run.poll() is None:
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGKILL)
    assert not (results / "tables" / "methods.csv").exists()
    project.build(study="chs.yaml")
    resumed = (results / "tables" / "methods.csv").read_text()
    assert ",0.777,censoring: paper" in resumed
    assert "untested on the real files" in (results / "report.html").read_text()
    # With four cores, a job shares its splits among processes.
    project.build("tables", "--forceall", "--cores", "4", study="chs.yaml")
    assert (results / "tables" / "methods.csv").read_text() == resumed


def test_the_imputers_errors_are_tabulated_and_drawn(project):
    write_study(project.folder, name="gaps", analyses=["imputation"])
    project.build("results/gaps/figures/imputation_quality.png", study="gaps.yaml")
    errors = pd.read_csv(project.folder / "results/gaps/tables/imputation_quality.csv")
    assert len(errors) == 8 * 2 * 2 * 4
    assert (errors["minimum"] <= errors["maximum"]).all()
    rmsd = errors.query("rows == 'test' and measure == 'rmsd'").set_index("method")["mean"]
    assert rmsd["regression_unrounded+cm+svm"] < rmsd["mean_unrounded+cm+svm"]
