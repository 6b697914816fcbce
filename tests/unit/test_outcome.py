import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cohorts import arrays
from strokerisk import OutcomeFolds, make_outcome
from strokerisk.errors import InputError

TIMES, CAUSES = np.array([1, 2, 2, 3, 4, 5]), np.array([2, 1, 0, 1, 0, 0])


def test_the_worked_case():
    y = make_outcome(TIMES, CAUSES == 1, 3, CAUSES == 2)
    assert y["weight"] == pytest.approx([1, 1, 0, 4 / 3, 4 / 3, 4 / 3])
    assert np.average(y["case"], weights=y["weight"]) == pytest.approx(7 / 18)
    assert np.average(CAUSES == 2, weights=y["weight"]) == pytest.approx(1 / 6)
    assert list(y["time"]) == list(TIMES)
    assert list(y["followup"]) == [1, 2, 2, 3, 3, 3]


def test_the_papers_censoring_follows_every_non_case_to_the_horizon():
    y = make_outcome(TIMES, CAUSES == 1, 3, CAUSES == 2, censoring="paper")
    assert list(y["weight"]) == [1] * 6
    assert list(y["followup"]) == [3, 2, 3, 3, 3, 3]


def test_at_the_horizon_an_event_is_a_case_and_a_censoring_is_not_a_dropout():
    y = make_outcome([3, 3, 4], [1, 0, 1], 3, competing=[1, 0, 0])
    assert list(y["case"]) == [True, False, False]
    assert list(y["weight"]) == [1, 1, 1]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 2)), max_size=30))
def test_the_weighted_share_of_cases_is_aalen_johansen(people):
    time, cause = np.array([*people, (9, 0)]).T
    free, incidence = 1.0, 0.0
    for t in range(7):
        at_risk = (time >= t).sum()
        incidence += free * ((time == t) & (cause == 1)).sum() / at_risk
        free *= 1 - ((time == t) & (cause > 0)).sum() / at_risk
    y = make_outcome(time, cause == 1, 6, cause == 2)
    assert np.average(y["case"], weights=y["weight"]) == pytest.approx(incidence)


@pytest.mark.parametrize(
    ("time", "event", "message"),
    [
        ([1, -1, 2], [0, 1, 0], r"time is negative.* 1 row \(1\)"),
        ([1, np.nan, 2], [0, 1, 0], "missing"),
        ([1, 1, 2], [0, 2, np.nan], r"event is neither 0 nor 1 in 2 rows \(1, 2\)"),
        ([1, 1, 2], [0, 1], "each of 3 people"),
    ],
)
def test_bad_outcomes_are_refused(time, event, message):
    with pytest.raises(InputError, match=message):
        make_outcome(time, event, 2)


def test_folds_share_out_people_and_cases_evenly():
    _, y = arrays(people=403)
    folds = OutcomeFolds(10).assign(y)
    assert np.ptp(np.bincount(folds)) == 1
    assert np.ptp(np.bincount(folds[y["case"]])) <= 1
    assert (folds != OutcomeFolds(10, seed=1).assign(y)).any()


def test_folds_need_a_case_each():
    with pytest.raises(InputError, match="5 folds from 2 cases"):
        OutcomeFolds(5).assign([1, 1] + [0] * 20)


def test_one_fold_is_refused_with_the_counts():
    with pytest.raises(InputError, match="1 fold from 9 cases and 9 non-cases"):
        OutcomeFolds(1).assign([0, 1] * 9)
