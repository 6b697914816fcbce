"""Figure 2: train and cross-validated AUC against the number of features."""

from collections.abc import Mapping

import pandas as pd

from strokerisk.metrics.intervals import average
from strokerisk.report.style import BLUE, GREEN, GREY, ORANGE, figure
from strokerisk.tuning import Curves


def curve_points(curves: Curves, setting: int) -> pd.DataFrame:
    """One setting's curves, and the size that each rule picks along them."""
    one = slice(setting, setting + 1)
    curves = curves._replace(
        train_auc=curves.train_auc[..., one],
        cv_auc=curves.cv_auc[..., one],
        degenerate=curves.degenerate[..., one],
    )
    by_size = [average(aucs, 1 / (len(aucs) - 1), (0, 1)) for aucs in curves.cv_auc[..., 0].T]
    points = pd.DataFrame(by_size).set_axis(["cv_auc", "cv_lower", "cv_upper"], axis=1)
    points.insert(0, "train_auc", curves.train_auc.mean(axis=0))
    points.insert(0, "features", curves.sizes)
    points["picked_by_paper_rule"] = points.index == curves.preferences(penalise_overfit=True)[0][0]
    points["picked_by_cv_alone"] = points.index == curves.preferences()[0][0]
    return points


def draw_figure2(
    paths: Mapping[str, str], points: pd.DataFrame, alpha: float, notices: list[str]
) -> None:
    with figure(paths, notices, (7.2, 3.8)) as drawing:
        axes, sizes = drawing.subplots(), points["features"]
        axes.plot(sizes, points["train_auc"], "s--", color=ORANGE, markersize=3, label="Train")
        axes.plot(sizes, points["cv_auc"], "o-", color=BLUE, markersize=3, label="Cross-validated")
        band = points["cv_lower"], points["cv_upper"]
        axes.fill_between(sizes, *band, color=BLUE, alpha=0.12, linewidth=0, label="95% interval")
        for column, rule, marker, width, colour in [
            ("picked_by_paper_rule", "CV − (train − CV)", "o", 10, GREEN),
            ("picked_by_cv_alone", "CV alone", "D", 12, GREY),
        ]:
            ((size, auc),) = points.loc[points[column], ["features", "cv_auc"]].to_numpy()
            label = f"Best by {rule}:\n{size:.0f} feature{'s' * int(size > 1)}"
            axes.plot(
                size,
                auc,
                marker,
                color=colour,
                markersize=width,
                fillstyle="none",
                markeredgewidth=1.5,
                label=label,
            )
        axes.set_xscale("log")
        ticks = [tick * 10**power for power in range(5) for tick in (1, 2, 5)]
        ticks = [tick for tick in ticks if sizes.min() <= tick <= 1.1 * sizes.max()] or list(sizes)
        axes.set_xticks(ticks, map(str, ticks))
        axes.minorticks_off()
        axes.set(xlabel="Number of features (log scale)", ylabel="AUC")
        axes.set_title(
            f"Conservative mean with the SVM (first split, α = {alpha:g})", loc="left", fontsize=9
        )
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), labelspacing=1.1)
