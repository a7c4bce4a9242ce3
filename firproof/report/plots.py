"""Plots and equations, drawn by matplotlib, which is loaded only when there is one to draw."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from firproof.exhibits import Equation, Plot
from firproof.files import written_whole
from firproof.parameters import InputError
from firproof.report.words import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PLOT_SUFFIXES = (".png", ".svg", ".pdf")

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers part the next seven.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
_MARKERS = ("", "o", "s", "^", "x")
_LINE_STYLES = {"line": "-", "dashed": "--", "points": "none"}
_STYLE: dict[str, Any] = {
    "axes.edgecolor": "#777777",
    "axes.formatter.limits": (-4, 6),
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "font.size": 9.5,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "mathtext.fontset": "dejavusans",
    # A fixed salt names each glyph, marker and clip after its content, the same on every run.
    "svg.hashsalt": "firproof",
}


def check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(f"cannot draw {path}: its name must end in {', '.join(PLOT_SUFFIXES)}")


def save_plots(plots: Sequence[Plot], path: Path) -> None:
    """Draw the plots one above another, in the format that the suffix names."""
    check_plot_path(path)
    with _figure(10, 3.2 * len(plots)) as figure, written_whole(path) as draft:
        for axes, plot in zip(figure.subplots(len(plots), squeeze=False).flat, plots, strict=True):
            axes.set_title(printable(plot.heading), parse_math=False)
            _draw(plot, axes)
        figure.savefig(draft, dpi=130)


def plot_svg(plot: Plot) -> str:
    with _figure(7.2, 3.3) as figure:
        _draw(plot, figure.subplots())
        return _svg(figure)


def equation_svg(equation: Equation) -> str:
    with _figure(1, 1) as figure:
        figure.text(0, 0, f"${equation.latex}$", size=13.5, math_fontfamily="cm")
        return _svg(figure)


@contextmanager
def _figure(width: float, height: float) -> Iterator["Figure"]:
    """A figure that needs no screen, and that nobody's matplotlibrc can change."""
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")
        yield Figure((width, height), layout="constrained")


def _svg(figure: "Figure") -> str:
    buffer = io.StringIO()
    figure.savefig(buffer, format="svg", transparent=True, bbox_inches="tight", pad_inches=0.03)
    return buffer.getvalue()


def _draw(plot: Plot, axes: "Axes") -> None:
    def shown(values: Sequence[float], log: bool) -> Any:
        """What an axis has no place for becomes a gap in the curve."""
        array = np.asarray(values, np.float64)
        return np.where(np.isfinite(array) & ((array > 0) | (not log)), array, np.nan)

    lines = []
    for index, curve in enumerate(plot.curves):
        lap, turn = divmod(index, len(_COLOURS))
        colour = _COLOURS[turn]
        dotted = curve.style == "points" or len(curve.x) == 1
        x = shown(curve.x, plot.log_x)
        lines += axes.plot(
            x,
            shown(curve.y, plot.log_y),
            color=colour,
            linestyle=_LINE_STYLES[curve.style],
            marker=_MARKERS[(lap + dotted) % len(_MARKERS)],
            markevery=1 if dotted else max(1, len(x) // 12),
        )
        if len(curve.low):
            axes.fill_between(x, curve.low, curve.high, color=colour, alpha=0.2, linewidth=0)
    if np.isfinite(axes.dataLim.get_points()).all():
        axes.set_xscale("log" if plot.log_x else "linear")
        axes.set_yscale("log" if plot.log_y else "linear")
    axes.set_xlabel(printable(plot.x_label), parse_math=False)
    axes.set_ylabel(textwrap.fill(printable(plot.y_label), 40), parse_math=False)
    labels = [textwrap.fill(printable(curve.label), 26) for curve in plot.curves]
    legend = axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1.01, 1))
    for text in legend.get_texts():
        text.set_parse_math(False)
