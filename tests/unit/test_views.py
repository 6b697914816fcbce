"""Aggregates, the filter on people, and visits."""

import numpy as np
import pandas as pd
import pytest

from cohorts import write_study
from stages import cleaned
from strokerisk.errors import InputError

nan = np.nan
PLAIN = {"exclude": [], "missing_codes": {}}


def test_an_aggregate_averages_the_answered_items_before_any_filter(tmp_path):
    raw = pd.DataFrame(
        {
            "id": range(4),
            "days": 40,
            "cause": 0,
            "a": [1, 9, 3, nan],
            "b": [2, 4, 1, nan],
            "c": [6, nan, nan, nan],
        }
    )
    data = {"exclude": [], "missing_codes": {"a": [9]}, "aggregates": {"mood": ["a", "b", "c"]}}
    path = write_study(tmp_path, raw, data=data)
    assert cleaned(path).names == ["a", "b"]
    np.testing.assert_array_equal(cleaned(path, "aggregates").X[:, 2], [3, 4, 2, nan])
    path = write_study(tmp_path, raw, data=data | {"max_missing_per_person": 0.5})
    assert list(cleaned(path).ids) == list(cleaned(path, "aggregates").ids) == ["0", "1", "2"]
    assert list(cleaned(path).flow.values()) == [4, 1]


PEOPLE = pd.DataFrame(
    [
        # id, days, cause, pressure
        (1, 100, 1, 110),  # a stroke after the last visit, within its horizon
        (2, 15, 1, 120),  # a stroke before it, though they came
        (3, 200, 0, 130),  # missed it
        (4, 60, 2, 140),  # missed the second visit; died later
        (5, 21, 1, 150),  # a stroke on the day
        (6, 120, 1, nan),  # a stroke beyond its horizon
        (7, 101, 1, 170),  # a stroke exactly at its horizon
    ],
    columns=["id", "days", "cause", "pressure"],
)
LATER = pd.DataFrame(
    [
        # id, visit, day, pressure, grip
        (1, 2, 10, 111, nan),
        (6, 2, 11, nan, nan),
        (7, 2, 9, 171, nan),
        (3, 2, 10, 131, nan),
        (1, 3, 20, nan, 5),
        (2, 3, 20, 122, 6),
        (4, 3, 22, nan, 7),
        (5, 3, 21, 152, 8),
        (6, 3, 19, 162, 9),
        (7, 3, 21, 172, nan),
    ],
    columns=["ID", "visit", "day", "Pressure", "grip"],
)


def study(folder, form, later=LATER):
    visits = [{"time": 0}]
    for number, rows in later.groupby("visit"):
        if form == "long":
            visits.append(
                {
                    "table": "later.csv",
                    "rows": {"column": "visit", "values": [number]},
                    "time": "day",
                }
            )
        else:
            rows.drop(columns="visit").dropna(axis=1, how="all").to_csv(
                folder / f"{number}.csv", index=False
            )
            visits.append({"table": f"{number}.csv", "time": "day"})
    later.to_csv(folder / "later.csv", index=False)
    return write_study(folder, PEOPLE, data=PLAIN, visits=visits)


@pytest.mark.parametrize("form", ["long", "a table per visit"])
def test_who_remains_at_the_last_visit_and_what_is_known_of_them(form, tmp_path):
    path = study(tmp_path, form)
    expected = {
        "visit1": {"pressure": [110, 140, nan, 170]},
        "visit2": {"Pressure": [111, 140, nan, 171]},  # 6's later value fills nothing
        "visit3": {"grip": [5, 7, 9, nan], "Pressure": [111, 140, 162, 172]},
    }
    for view, features in expected.items():
        cohort = cleaned(path, view)
        assert list(cohort.ids) == ["1", "4", "6", "7"]
        assert list(cohort.time) == [80, 38, 101, 80]
        assert list(cohort.outcome(80, "weighted")["case"]) == [True, False, False, True]
        assert list(cohort.competing) == [False, True, False, False]
        assert cohort.names == list(features)
        np.testing.assert_array_equal(cohort.X.T, list(features.values()))


@pytest.mark.parametrize(
    ("later", "message"),
    [
        (LATER.replace({"day": {9: 30}}), r"Visit 2 comes after a later one in 1 row \(id 7\)"),
        (pd.concat([LATER, LATER[:1]]), r'"ID" repeats \(1\)'),
    ],
)
def test_visits_out_of_order_or_repeated_are_refused(later, message, tmp_path):
    with pytest.raises(InputError, match=message):
        cleaned(study(tmp_path, "long", later), "visit1")
