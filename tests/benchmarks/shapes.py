"""Random cohorts of many shapes, unlike the simulated study that the solvers were written on."""

import json
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from strokerisk import make_outcome

HORIZON, TRAITS = 1826, 25


class Shape(NamedTuple):
    """``cases`` and ``dropout`` are a typical person's chances by the horizon, were each alone."""

    people: int
    features: int
    yes_no: float = 0.4
    cases: float = 0.06
    dropout: float = 0.05

    def __str__(self):
        return f"{self.people:,} × {self.features:,}"

    def columns(self):
        """Noisy readings of hidden traits, some of which bear on the event. A fifth are gaps."""
        rng = np.random.default_rng(7)
        traits = rng.standard_normal((TRAITS, self.people))
        absent = rng.random((TRAITS, self.people)) < rng.uniform(0, 0.34, (TRAITS, 1))
        log_hazard = 0.35 * traits[:6].sum(axis=0) + 0.2 * traits[0] * traits[1] - 0.3
        rates = [
            np.full(self.people, -np.log1p(-self.dropout)),
            -np.log1p(-self.cases) * np.exp(log_hazard),
            0.08 * np.exp(traits[0] / 2),
        ]
        ends = np.ceil(rng.exponential(HORIZON / np.array(rates)))
        ends[0] = ends[0].clip(max=2 * HORIZON)
        columns = {"id": np.arange(self.people), "days": ends.min(0), "cause": ends.argmin(0)}
        for j in range(self.features):
            own = np.random.default_rng(j)  # so that a feature is the same at every size
            loading, kind, cut = own.uniform(0.1, 0.9), own.random(), own.uniform(0, 2)
            z = loading * traits[j % TRAITS] + (1 - loading**2) ** 0.5 * own.normal(
                size=self.people
            )
            if kind < self.yes_no:
                values = z > cut
            else:
                values = [np.digitize(z, [-1, 0, 0.7, 1.5]), 50 + 10 * z, np.exp(z / 2 + 2)][j % 3]
            gaps = absent[j % TRAITS] | (own.random(self.people) < 0.04)
            columns[f"x{j:04}"] = np.where(gaps, np.nan, np.round(values * 1.0, 1))
        return columns

    def arrays(self):
        """The features with their gaps, and the outcome."""
        _, days, cause, *features = self.columns().values()
        return np.column_stack(features), make_outcome(days, cause == 1, HORIZON, cause == 2)

    def write_study(self, folder, **settings):
        """The paper's protocol, unless ``settings`` say otherwise."""
        folder.mkdir(parents=True, exist_ok=True)
        columns = {name: pa.array(each, from_pandas=True) for name, each in self.columns().items()}
        pyarrow.csv.write_csv(pa.table(columns), folder / "cohort.csv")
        study = {
            "data": {"table": "cohort.csv", "id": "id"},
            "outcome": {
                "time": "days",
                "event": {"column": "cause", "values": [1]},
                "competing": {"column": "cause", "values": [2]},
                "horizon": HORIZON,
            },
            "evaluation": {"scheme": "holdout", "test_fraction": 0.1},
            "manual_features": list(columns)[3:19],
        }
        (folder / "study.yaml").write_text(json.dumps(study | settings))
        return folder / "study.yaml"


SHAPES = {
    "small": Shape(500, 30, cases=0.15),
    "usual": Shape(5000, 800),
    "wide": Shape(500, 5000, cases=0.15),
    "yes_no": Shape(5000, 800, yes_no=0.95),
    "many_cases": Shape(5000, 800, cases=0.55),
    "dropout": Shape(5000, 800, cases=0.1, dropout=0.7),
    "people": Shape(50_000, 800),
    "features": Shape(5000, 8000),
    "biobank": Shape(500_000, 200, cases=0.02),
}
