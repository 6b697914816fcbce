"""Calibration, ROC and decision curves, side by side."""

import textwrap
from collections.abc import Mapping

import pandas as pd
from matplotlib.ticker import PercentFormatter

from strokerisk.report.style import BLUE, GREEN, GREY, ORANGE, figure

_LOOKS = [(BLUE, "-"), (ORANGE, "--"), (GREEN, "-."), ("#CC79A7", ":")]


def draw_curves(
    paths: Mapping[str, str], curves: pd.DataFrame, labels: dict[str, str], notices: list[str]
) -> None:
    """``labels`` names the methods. The first gets a 95% band and the calibration panel."""
    with figure(paths, notices, (7.2, 3.3)) as drawing:
        panels = dict(zip(("calibration", "roc", "decision"), drawing.subplots(1, 3), strict=True))
        by_name = dict(list(curves.groupby(["curve", "method"])))
        first = next(iter(labels))

        points, axes = by_name["calibration", first], panels["calibration"]
        top = min(1.05 * points[["x", "upper"]].max(axis=None), 1)
        axes.plot([0, top], [0, top], color=GREY, linewidth=0.6)
        axes.vlines(points["x"], points["lower"], points["upper"], color=BLUE, linewidth=1)
        axes.plot(points["x"], points["y"], "o", color=BLUE, markersize=3)
        axes.set(xlabel="Predicted risk", ylabel="Observed incidence", xlim=(0, top), ylim=(0, top))

        for name in ("roc", "decision"):
            band = by_name[name, first]
            panels[name].fill_between(
                band["x"], band["lower"], band["upper"], color=BLUE, alpha=0.15, linewidth=0
            )
            for (method, label), (colour, dashes) in zip(labels.items(), _LOOKS, strict=False):
                line = by_name[name, method]
                panels[name].plot(
                    line["x"],
                    line["y"],
                    linestyle=dashes,
                    color=colour,
                    linewidth=1.2,
                    label=textwrap.shorten(label, 45),
                )
        panels["roc"].plot([0, 1], [0, 1], color=GREY, linewidth=0.6)
        panels["roc"].set(xlabel="1 − specificity", ylabel="Sensitivity", xlim=(0, 1), ylim=(0, 1))

        everyone, axes = by_name["decision", "everyone"], panels["decision"]
        axes.plot(
            everyone["x"], everyone["y"], color="#aaaaaa", linewidth=1.6, label="Flag everyone"
        )
        axes.axhline(0, color="black", linewidth=0.8, label="Flag no one")
        most = everyone["upper"].max()
        axes.set(
            xlabel="Risk threshold",
            ylabel="Net benefit",
            xlim=(0, everyone["x"].max()),
            ylim=(-0.12 * most, most),
        )

        for axis in (panels["calibration"].xaxis, panels["calibration"].yaxis, axes.xaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0 if top > 0.08 else 1))
        for each, title in zip(
            panels.values(), ("Calibration", "ROC", "Decision curve"), strict=True
        ):
            each.set_title(title, loc="left", fontsize=9)
            each.set_box_aspect(1)
        drawing.legend(
            *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, fontsize=8
        )
