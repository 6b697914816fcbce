"""The look that all figures share."""

import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from matplotlib import rc_context
from matplotlib.figure import Figure

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#555555"


@contextmanager
def figure(
    paths: Mapping[str, str], notices: list[str], size: tuple[float, float]
) -> Iterator[Figure]:
    """A figure with the study's notices at its foot, saved as ``png`` and ``pdf`` on leaving."""
    with rc_context(
        {
            "font.size": 9,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "pdf.fonttype": 42,
            "text.parse_math": False,
        }
    ):
        drawing = Figure(figsize=size, layout="constrained")
        yield drawing
        if notices:
            foot = textwrap.fill(" ".join(notices), int(size[0] * 17))
            drawing.supxlabel(foot, fontsize=7, color=GREY)
        drawing.savefig(paths["png"], dpi=300)
        drawing.savefig(paths["pdf"], metadata={"CreationDate": None})
