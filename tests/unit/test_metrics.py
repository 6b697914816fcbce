import numpy as np
import pytest
from lifelines.utils import concordance_index
from sklearn.metrics import roc_auc_score
from sksurv.metrics import concordance_index_censored, cumulative_dynamic_auc
from sksurv.util import Surv

from cohorts import arrays
from strokerisk import auc, concordance, make_outcome
from strokerisk.errors import InputError
from strokerisk.metrics.intervals import average


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("digits", [0, 8])
def test_metrics_agree_with_their_peers_on_ties_and_weights(seed, digits):
    X, y = arrays(seed)
    score = X[:, 0].round(digits)
    assert auc(y, score) == pytest.approx(
        roc_auc_score(y["case"], score, sample_weight=y["weight"])
    )
    assert auc(y["case"].astype(int), score) == pytest.approx(roc_auc_score(y["case"], score))
    ours = concordance(y, score)
    assert ours == pytest.approx(concordance_index(y["followup"], -score, y["case"]))
    assert ours == pytest.approx(concordance_index_censored(y["case"], y["followup"], score)[0])


def test_auc_is_scikit_survivals_on_untied_times():
    rng = np.random.default_rng(0)
    time, event, score = rng.exponential(size=300), rng.random(300) < 0.6, rng.normal(size=300)
    survival = Surv.from_arrays(event, time)
    expected = cumulative_dynamic_auc(survival, survival, score, [0.7])[1]
    assert auc(make_outcome(time, event, 0.7), score) == pytest.approx(expected)


def test_metrics_refuse_what_they_cannot_measure():
    with pytest.raises(InputError, match="0 cases"):
        auc([0, 0], [1, 2])
    with pytest.raises(InputError, match="one number for each"):
        auc([0, 1], [1, np.nan])
    with pytest.raises(InputError, match="make_outcome"):
        concordance([0, 1], [1, 2])


def test_the_nadeau_bengio_interval_by_hand():
    # s² = 0.00625, and Student's t on 4 degrees of freedom is 2.776445.
    reach = 2.776445 * np.sqrt((1 / 5 + 1 / 9) * 0.00625)
    assert average([0.6, 0.65, 0.7, 0.75, 0.8], 1 / 9) == pytest.approx(
        (0.7, 0.7 - reach, 0.7 + reach)
    )
    assert np.isnan(average([0.6], 1 / 9).lower)
