"""Figures with a row per method or feature: a dot for an estimate, a line for its interval."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator

from strokerisk.methods import UNROUNDED
from strokerisk.report.results import with_limits
from strokerisk.report.style import BLUE, GREY, ORANGE, figure


def draw_comparison(
    paths: Mapping[str, str], table: pd.DataFrame, settings: dict[str, Any]
) -> None:
    """Test AUC; and beside it the paired difference, which is what tells methods apart."""
    labels, column, other = settings["labels"], "difference", settings["reference"]
    if settings["against"]:
        plain = set(settings["against"].values())
        column, other = "change", plain.pop() if len(plain) == 1 else None
    with figure(paths, settings["notices"]["always"], _size(len(table))) as drawing:
        level, paired = _panels(drawing, table["label"], 2)
        _whiskers(level, table[["mean", "lower", "upper"]])
        level.set_xlabel("Test AUC (95% interval)")
        _whiskers(paired, table[with_limits(column)], baseline=0)
        paired.set_xlabel(
            textwrap.fill(f"Difference from {labels.get(other, 'the plain form')}", 32)
        )


def draw_quality(paths: Mapping[str, str], table: pd.DataFrame, settings: dict[str, Any]) -> None:
    table = table[(table["rows"] == "test") & (table["features"] == table["features"].max())]
    rounded = ~table["method"].str.contains(UNROUNDED)
    measures = {
        "rmsd": "RMSD",
        "mad": "Mean absolute\ndeviation",
        "bias": "Bias",
        "variance": "Proportionate\nvariance",
    }
    labels = table["label"][rounded].unique()
    with figure(paths, settings["notices"]["always"], _size(1.3 * len(labels) + 1)) as drawing:
        for axes, (measure, title) in zip(
            _panels(drawing, labels, 4), measures.items(), strict=True
        ):
            own = table[["mean", "lower", "upper"]][table["measure"] == measure]
            baseline = {"bias": 0, "variance": 1}.get(measure)
            _whiskers(axes, own[rounded[own.index]], baseline, -0.15, label="Rounded")
            _whiskers(
                axes,
                own[~rounded[own.index]],
                None,
                0.15,
                label="Unrounded",
                color=ORANGE,
                marker="s",
            )
            axes.xaxis.set_major_locator(MaxNLocator(2))
            axes.set_xlabel(title)
        title = "Average over features in held-out rows, on the min–max scale (95% interval)"
        drawing.legend(
            *axes.get_legend_handles_labels(), loc="outside upper center", ncols=2, title=title
        )


def draw_forest(paths: Mapping[str, str], table: pd.DataFrame, settings: dict[str, Any]) -> None:
    """A ratio per year of age is too near 1 to see, so continuous features are drawn per SD."""
    models = dict(list(table.groupby("model", sort=False)))
    rows = table.drop_duplicates("feature").set_index("feature")
    labels = [
        row.label + f", per {row.drawn_per:.3g}" * (row.drawn_per != 1) for row in rows.itertuples()
    ]
    with figure(
        paths, settings["notices"]["always"], _size(len(rows) * (0.8 + 0.3 * len(models)) + 1)
    ) as drawing:
        (axes,) = _panels(drawing, labels, 1)
        for number, (model, own) in enumerate(models.items()):
            ratios = own.set_index("feature")[["hazard_ratio", "lower", "upper"]]
            ratios = ratios.reindex(rows.index)
            look = {"color": [BLUE, ORANGE][number], "marker": "os"[number], "label": model}
            _whiskers(
                axes,
                ratios.pow(rows["drawn_per"], axis=0),
                1,
                0.3 * number - 0.15 * (len(models) - 1),
                **look,
            )
        if table.empty:
            axes.set(xlim=(0.5, 2), title="The model has no finite fit")
        axes.set_xscale("log")
        narrow = np.log10(np.divide(*axes.get_xlim()[::-1])) < 1.2
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5, 7) if narrow else (1, 2, 5)))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.minorticks_off()
        axes.set_xlabel("Adjusted hazard ratio (95% interval, log scale)")
        if len(models) > 1:
            drawing.legend(loc="outside upper right", ncols=2)


def _size(rows: float) -> tuple[float, float]:
    return 7.2, 1.1 + 0.33 * rows


def _panels(drawing: Figure, labels: Iterable[str], count: int) -> list[Axes]:
    panels = list(drawing.subplots(1, count, sharey=True, squeeze=False)[0])
    texts = [textwrap.fill(label, 42, max_lines=2, placeholder="…") for label in labels]
    panels[0].set_yticks(range(len(texts)), texts, fontsize=8)
    panels[0].set_ylim(max(len(texts), 1) - 0.5, -0.5)
    for axes in panels:
        axes.tick_params(left=False)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="y", color="#eeeeee")
        axes.xaxis.set_major_locator(MaxNLocator(4))
    return panels


def _whiskers(
    axes: Axes,
    estimates: pd.DataFrame,
    baseline: float | None = None,
    shift: float = 0,
    **look: Any,
) -> None:
    middle, lower, upper = estimates.to_numpy(float).T
    rows, look = np.arange(len(middle)) + shift, {"color": BLUE, "marker": "o"} | look
    if baseline is not None:
        axes.axvline(baseline, color=GREY, linewidth=0.8, linestyle=":")
    axes.hlines(rows, lower, upper, color=look["color"], linewidth=1.2)
    axes.plot(middle, rows, linestyle="", markersize=4, **look)
