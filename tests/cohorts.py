"""Small random cohorts for the tests."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from strokerisk import make_outcome
from strokerisk.home import ROOT

NHANES = Path(__file__).parents[2] / "shared" / "data" / "nhanes"
HORIZON = 30


def follow_up(rng, log_hazard):
    """Whole-number times, so with ties; causes 0 (dropout), 1 (event) and 2 (competing event)."""
    people = len(log_hazard)
    ends = rng.exponential([np.full(people, 150), 150 * np.exp(-log_hazard), np.full(people, 200)])
    return np.ceil(ends.min(axis=0)), ends.argmin(axis=0)


def arrays(seed=0, people=400, features=8, signal=0.8):
    """Standardised features, every third one yes/no, of which the first two bear on the outcome."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(people, features)) + 0.5 * rng.normal(size=(people, 1))
    X[:, 2::3] = X[:, 2::3] > 0.5
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    time, cause = follow_up(rng, signal * (X[:, 0] - X[:, 1 % features] / 2))
    return X, make_outcome(time, cause == 1, HORIZON, cause == 2)


def table(seed=0, people=320):
    """A raw table with gaps, a missing code, a text column and people to exclude."""
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(6, people)) + 0.5 * rng.normal(size=people)
    time, cause = follow_up(rng, 0.8 * z[0] + 0.5 * z[1])
    features = pd.DataFrame(
        {
            "age": (70 + 6 * z[0]).round(),
            "pressure": (135 + 20 * z[1]).round(1),
            "smoker": np.where(rng.random(people) < 0.05, 9, z[2] > 0.5),
            "grade": np.digitize(z[3], [-1, 0, 1]),
            "assay": np.exp(z[4] / 2).round(3),
            "site": np.take(["north", "south", "west"], np.digitize(z[5], [-0.5, 0.5])),
        }
    )
    return features.mask(rng.random(features.shape) < 0.1).assign(
        id=np.arange(people) * 7 + 900001, days=time, cause=cause, earlier=np.arange(people) < 20
    )


def write_study(folder, raw=None, name="small", data=(), outcome=(), **settings):
    """Save a table and a study of it; the arguments change or add keys."""
    study = {
        "data": {
            "table": f"{name}.csv",
            "id": "id",
            "missing_codes": {"smoker": [9]},
            "exclude": [{"column": "earlier", "values": [True]}],
        }
        | dict(data),
        "outcome": {
            "time": "days",
            "event": {"column": "cause", "values": [1]},
            "competing": {"column": "cause", "values": [2]},
            "horizon": HORIZON,
        }
        | dict(outcome),
        "evaluation": {"splits": 2, "folds": 3},
        "manual_features": ["age", "site"],
    } | settings
    folder.mkdir(parents=True, exist_ok=True)
    (table() if raw is None else raw).to_csv(folder / f"{name}.csv", index=False)
    (folder / f"{name}.yaml").write_text(json.dumps(study, indent=1))
    return folder / f"{name}.yaml"


def nhanes_study():
    """Cardiovascular death within five years, for those without an earlier stroke."""
    return {
        "data": {
            "table": str(NHANES / "nhanes.csv.gz"),
            "dictionary": str(NHANES / "dictionary.csv"),
            "id": "SEQN",
            "exclude": [{"column": "prior_stroke", "values": [1]}],
            "drop": ["stroke_death", "SDDSRVYR", "RIDAGEMN", "RIDAGEEX"],
            "categorical": ["RIDRETH1", "DMDMARTL", "DMDBORN", "HUQ040", "OCD150"],
            "fill": {"BPQ050A": 2, "SMQ040": 3},
        },
        "outcome": {
            "time": "months",
            "event": {"column": "cvd_death", "values": [1]},
            "competing": {"column": "death", "values": [1]},
            "horizon": 60,
        },
        "manual_features": ["RIDAGEYR", "RIAGENDR", "BPXSY1", "BPQ050A", "DIQ010", "SMQ040"],
    }


def write_chs(folder, end_in="events", earlier="STBLMOD"):
    """Random files in BioLINCC's layout beside the CHS study file; and each person's outcome."""
    rng = np.random.default_rng(0)
    names = "AGE2 GEND01 AVZMSYS AVZMDIA CRE44 GLU44 DIABADA ECGLVH AFIB MIBLMOD SMOKE HTNMED06"
    baseline = pd.DataFrame(rng.integers(3, size=(600, 12)), columns=names.split())
    time, cause = follow_up(rng, 0.7 * baseline["AGE2"] - 1)
    truth = pd.DataFrame({"IDNO": np.arange(600) + 3000001, "days": 60 * time, "cause": cause})
    ended = truth.assign(
        EVTYPE=np.choose(cause, [0, 3, rng.choice([9, 11], 600)]),
        INCREC=1,
        TTOEVENT=truth["days"].where(cause > 0),
    )
    decoys = ended.assign(EVTYPE=rng.choice([1, 3], 600), TTOEVENT=truth["days"] - 30)
    decoys["INCREC"] = np.where(decoys["EVTYPE"] == 3, 2, 1)
    end = truth["days"] + 90 * (cause == 1)
    events = pd.concat([ended, decoys[::3]]).drop(columns=["days", "cause"])
    baseline = baseline.assign(idno=truth["IDNO"], **{earlier: np.arange(600) < 25})
    (events if end_in == "events" else baseline)["CENSTIME"] = end
    for name, frame in {
        "BASELINE/basebothfinal.csv": baseline,
        "EVENTS/events.csv": events,
    }.items():
        (folder / name).parent.mkdir(parents=True)
        frame.to_csv(folder / name, index=False)
    return Path(shutil.copy(ROOT / "config" / "chs.yaml", folder)), truth[25:]
