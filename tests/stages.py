"""The workflow's steps, called in one process."""

from strokerisk import plan
from strokerisk.cohort.clean import clean_file
from strokerisk.methods import Method, imputer_entry, selector_entry
from strokerisk.steps.fit import fit_split
from strokerisk.steps.impute import impute_split
from strokerisk.steps.select import select_split
from strokerisk.steps.split import draw_splits, part_split
from strokerisk.study import load_study


def cleaned(path):
    study = load_study(path)
    data = study["data"]
    return clean_file(data["table"], data.get("dictionary"), plan.cleaning(study))[0]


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
        preparation, fit = self[method.split("+")[0]][0], self[method]
        return fit.model.decision_function(preparation.apply(self.test.X)[:, fit.features.columns])

    def _needed(self, entry, imputer):
        return entry.needs and self[entry.needs.format(imputer=imputer)]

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
