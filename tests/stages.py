"""The workflow's steps, called in one process."""

import json

from ruamel.yaml import YAML

from strokerisk import auc, plan
from strokerisk.cohort.clean import clean
from strokerisk.cohort.simulate import simulate
from strokerisk.cohort.visits import visit_cohort
from strokerisk.home import ROOT
from strokerisk.methods import Method, imputer_entry, selector_entry
from strokerisk.steps.fit import fit_split
from strokerisk.steps.impute import impute_split
from strokerisk.steps.select import select_split
from strokerisk.steps.split import draw_splits, part_split
from strokerisk.study import load_study


def cleaned(path, view="base"):
    study = load_study(path)
    if view.startswith("visit"):
        return visit_cohort(cleaned(path), **plan.cleaning(study, view))
    return clean(**plan.cleaning(study, view)).cohort


def simulated(folder):
    """The simulated study, with its tables written to a folder."""
    study = YAML(typ="safe").load(ROOT / "config" / "simulated.yaml")
    for name, table in simulate()._asdict().items():
        table.to_csv(folder / f"{name}.csv", index=False)
    study["data"] |= {"table": "table.csv", "dictionary": "dictionary.csv", "drop": ["true_risk"]}
    for visit in study["visits"][1:]:
        visit["table"] = "visits.csv"
    (folder / "simulated.yaml").write_text(json.dumps(study))
    return folder / "simulated.yaml"


class Split:
    """One split of a study, with each step done once when first asked for."""

    def __init__(self, path, split=0, cohort=None, splits=None):
        self.study, self._done = load_study(path), {}
        self.cohort = cohort or cleaned(path)
        self.splits = splits or draw_splits(self.cohort, **plan.splitting(self.study))
        parting = plan.parting(self.study)
        self.training, self.test = part_split(self.cohort, self.splits, split, **parting)

    def __getitem__(self, name):
        """The result of ``imputer``, ``imputer+selector`` or ``imputer+selector+model``."""
        if name not in self._done:
            names = name.split("+")
            self._done[name] = [self._impute, self._select, self._fit][len(names) - 1](*names)
        return self._done[name]

    def scores(self, method):
        return self[method].scores(self[method.split("+")[0]][0].apply(self.test.X))

    def auc(self, method):
        return auc(self.test.y, self.scores(method))

    def _needed(self, entry, imputer):
        needed = entry.needs and self[entry.needs.format(imputer=imputer)]
        return needed[0] if type(needed) is tuple else needed

    def _impute(self, imputer):
        entry = imputer_entry(imputer)
        return impute_split(
            plan.step(self.study, entry), self.training, self._needed(entry, imputer)
        )

    def _select(self, imputer, selector):
        entry = selector_entry(selector_entry(selector).same_as or selector)
        step = plan.step(self.study, entry)
        return select_split(step, self[imputer][1], self._needed(entry, imputer))

    def _fit(self, imputer, selector, model):
        step = plan.fitting(self.study, Method(imputer, selector, model))
        return fit_split(step, self[imputer][1], self[f"{imputer}+{selector}"])
