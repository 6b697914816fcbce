"""Table 6: the features with the highest conservative mean."""

import pandas as pd

from strokerisk.metrics.intervals import average
from strokerisk.names import among
from strokerisk.report.sheet import Sheet, interval
from strokerisk.steps.associations import PERMUTATIONS, SPARSE, Associations

ROWS = 40


def risk_factor_table(
    found: Associations, title: str, hand_picked: list[str], test_to_train: float
) -> tuple[pd.DataFrame, Sheet]:
    means = found.scores.mean(axis=1).round(12).sort_values(ascending=False, kind="stable")
    best = found.features.loc[means.index[:ROWS]]
    # These scores come from training rows, which the splits mostly share. They vary far less
    # between splits than between cohorts, so the ratio is inverted, as in the jackknife.
    estimates = [
        average(found.scores.loc[n].dropna(), 1 / test_to_train, (0, 1)) for n in best.index
    ]
    figures = pd.concat(
        [
            best["label"].rename_axis("feature").reset_index(),
            pd.DataFrame(estimates),
            best[["direction", "missing", "sparse"]].reset_index(drop=True),
        ],
        axis=1,
    ).assign(hand_picked=among(best["source"], hand_picked), noise_floor=found.noise_floor)

    rows = [
        [
            row.label + " †" * row.hand_picked + " ‡" * row.sparse,
            row.feature,
            interval(row.mean, row.lower, row.upper),
            "yes" if row.mean > found.noise_floor else "no",
            row.direction,
            f"{row.missing:.0%}",
        ]
        for row in figures.itertuples()
    ]
    header = ["Feature", "Column", "Average μ − σ", "Above noise", "In cases", "Missing"]
    notes = [
        "These are associations of one feature at a time, not causes. Scores are averaged over the "
        "splits' training rows under median imputation, with 95% jackknife intervals that do not "
        "allow for having picked the highest.",
        f"The noise floor is {found.noise_floor:.3f}: the highest score of any feature in "
        f"{PERMUTATIONS} permutations of the outcome.",
        f"† Hand-picked. ‡ Sparse: under {SPARSE:.0%} of people differ from the median. Such a "
        "feature scores about 0.5 whatever its worth, which is above other noise.",
    ]
    return figures, Sheet(title, header, rows, notes)
