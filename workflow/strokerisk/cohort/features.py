"""A table's columns as a matrix of features."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats
from strokerisk.cohort.recipe import Column, learn
from strokerisk.errors import InputError
from strokerisk.names import name_key


class Raw(NamedTuple):
    """A column on its way to being a feature."""

    column: Column
    cells: pd.Series  # filled, and with the missing codes blanked
    value_labels: dict[str, str]


class Features(NamedTuple):
    X: Floats
    recipe: list[Column]
    dropped: dict[str, str]

    def fields(self) -> dict[str, Any]:
        """As a ``Cohort`` has them."""
        features = [
            (*feature, column.name) for column in self.recipe for feature in column.features
        ]
        names, labels, sources = map(list, zip(*features, strict=True))
        return {
            "X": self.X,
            "names": names,
            "labels": labels,
            "sources": sources,
            "dropped": self.dropped,
        }


def make_features(
    raws: list[Raw], data: dict[str, Any], min_count: int, dropped: dict[str, str]
) -> Features:
    """In order of name, drop what is mostly missing or constant, and encode the rest."""
    categorical, dropped = set(map(name_key, data["categorical"])), dict(dropped)
    recipe, blocks = [], []
    for column, cells, value_labels in sorted(raws, key=lambda raw: name_key(raw.column.name)):
        declared = value_labels if name_key(column.name) in categorical else None
        learnt = learn(column, cells, declared, data["max_missing"], min_count)
        if isinstance(learnt, str):
            dropped[column.name] = learnt
        else:
            recipe.append(learnt)
            blocks.append(learnt.encode(cells))
    if not recipe:
        raise InputError("no feature is left. See data.drop and data.max_missing.")
    return Features(np.vstack(blocks).T, recipe, dropped)
