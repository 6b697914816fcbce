"""The audit's figures."""

import textwrap
from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from strokerisk.arrays import Floats
from strokerisk.report.sheet import Sheet
from strokerisk.report.style import BLUE, GREY, ORANGE, figure


def draw_flow(paths: Mapping[str, str], flow: Sheet, notices: list[str]) -> None:
    """From the table's rows, past the exclusions, to the four ways of standing at the horizon."""
    (_, outset), *exclusions, (_, cohort) = flow.rows[:-4]
    reasons = [
        textwrap.fill(f"{why.partition(': ')[2]}: {n}", 44, subsequent_indent="   ")
        for why, n in exclusions
    ]
    excluded = "\n".join(["Excluded", *reasons]) if reasons else "No one excluded"
    gap = 0.55 + 0.15 * excluded.count("\n")  # all in inches
    top = 2.15 + gap
    with figure(paths, notices, (7.2, top + 0.55)) as drawing:
        axes = drawing.subplots()
        axes.set(xlim=(0, 7.2), ylim=(0, top + 0.3))
        axes.set_axis_off()

        def box(
            x: float, y: float, text: str, colour: str = BLUE, ha: str = "center", size: int = 9
        ) -> None:
            frame = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": colour}
            axes.text(x, y, text, ha=ha, va="center", fontsize=size, bbox=frame)

        def line(xs: list[float], ys: list[float]) -> None:
            axes.plot(xs, ys, color=GREY, linewidth=0.9)

        middle = (top + 1.6) / 2
        line([2.7, 2.7], [top, 1])
        line([2.7, 3.5], [middle, middle])
        box(2.7, top, f"{outset} rows in the table")
        box(3.5, middle, excluded, ORANGE, ha="left")
        box(2.7, 1.6, f"{cohort} people in the cohort")
        axes.text(2.8, 1.13, "By the horizon", color=GREY, fontsize=8)
        for x, (how, people) in zip(np.arange(0.9, 7, 1.8), flow.rows[-4:], strict=True):
            line([2.7, x, x], [1, 1, 0.4])
            box(x, 0.45, f"{people}\n{how.partition(': ')[2]}", size=8)


def draw_missingness(
    paths: Mapping[str, str], shares: Floats, limit: float, notices: list[str]
) -> None:
    """How many columns have each share missing."""
    with figure(paths, notices, (6, 3)) as drawing:
        axes = drawing.subplots()
        groups = [shares[shares <= limit], shares[shares > limit]]
        labels = [f"At most {limit:.0%} missing", "More: dropped"]
        axes.hist(
            groups,
            list(np.linspace(0, 1, 21)),
            stacked=True,
            color=[BLUE, ORANGE],
            label=labels,
            edgecolor="white",
        )
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="People without a value", ylabel="Number of columns", xlim=(0, 1))
        drawing.legend(loc="outside upper right", ncols=2)
