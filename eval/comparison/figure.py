"""Learning curves as a figure for a paper."""

import io
import itertools
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from rummy500.env.engine.state import Array
from rummy500.env.rules import Rules
from rummy500.eval.comparison.curves import X_AXES, LearningCurve, Points, column, mean_curve
from rummy500.eval.reports.plots import plot_style, printable
from rummy500.eval.stats.seeds import FEWEST_SEEDS

# Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow, which is faint on white.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^DvPX*"  # One more than the colours, so that the pairs do not soon repeat.
_WIDTH = 5.5  # Inches, like the two below.
_PANEL_HEIGHT = 3.0
_LEGEND_ROW_HEIGHT = 0.18
_LEGEND_COLUMNS = 2
_NAME_WIDTH = 34  # Characters in a line, like the one below.
_TITLE_WIDTH = 72
_DOTS_AN_INCH = 200
_SETTINGS: Any = {"pdf.fonttype": 42, "font.size": 9, "axes.titlesize": 9, "ytick.left": True}  # 42 is TrueType.
_NO_DATE: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}  # The same curves give the same file.


class _Look(NamedTuple):
    colour: str
    marker: str


def curves_figure(groups: Mapping[str, Sequence[LearningCurve]], x: str, kind: str) -> bytes:
    """The bytes of a pdf, png or svg file. Win rates against different judges or rules get different panels."""
    panels = list(dict.fromkeys((curve.judge, curve.rules) for curves in groups.values() for curve in curves))
    looks = dict(zip(groups, map(_Look, itertools.cycle(_COLOURS), itertools.cycle(_MARKERS)), strict=False))
    legend_rows = len(groups) / _LEGEND_COLUMNS + 1
    height = len(panels) * (_PANEL_HEIGHT + legend_rows * _LEGEND_ROW_HEIGHT)
    picture = io.BytesIO()
    with plot_style(), matplotlib.rc_context(_SETTINGS):
        figure = Figure((_WIDTH, height), layout="constrained")
        for part, (judge, rules) in zip(figure.subfigures(len(panels), squeeze=False).flat, panels, strict=True):
            axes = part.subplots()
            entries = {}
            for name, curves in groups.items():
                if alike := [curve for curve in curves if (curve.judge, curve.rules) == (judge, rules)]:
                    _draw_group(axes, alike, x, looks[name])
                    entries[_label(name, len(alike))] = looks[name]
            _label_axes(axes, judge, rules, x)
            _add_legend(part, entries)
        figure.savefig(picture, format=kind, dpi=_DOTS_AN_INCH, metadata=_NO_DATE.get(kind))
    return picture.getvalue()


def _positions(points: Points, x: str) -> Array:
    return column(points, X_AXES[x].column) / X_AXES[x].unit


def _draw_group(axes: Any, curves: Sequence[LearningCurve], x: str, look: _Look) -> None:
    if len(curves) < FEWEST_SEEDS:
        points = curves[0].points
        rates, lows, highs = (column(points, name) for name in ("win_rate", "low", "high"))
        _draw_with_spread(axes, _positions(points, x), rates, lows, highs, look)
        return
    faint = {"color": look.colour, "marker": look.marker, "markersize": 2, "linewidth": 0.5, "alpha": 0.45}
    for curve in curves:
        axes.plot(_positions(curve.points, x), column(curve.points, "win_rate"), **faint)
    points = mean_curve(curves)
    mean = column(points, "mean")
    deviation = column(points, "sd")
    _draw_with_spread(axes, _positions(points, x), mean, mean - deviation, mean + deviation, look)


def _draw_with_spread(axes: Any, positions: Array, rates: Array, lows: Array, highs: Array, look: _Look) -> None:
    """The spread is a bar at each measurement, since a band would claim to know it between them."""
    axes.vlines(positions, lows, highs, color=look.colour, linewidth=4, alpha=0.4)
    axes.plot(positions, rates, color=look.colour, marker=look.marker, markersize=4, linewidth=1.4, zorder=3)


def _label_axes(axes: Any, judge: str, rules: Rules, x: str) -> None:
    axes.axhline(1 / rules.players, color="grey", linestyle="--", linewidth=0.8, zorder=1)
    axes.set_title(textwrap.fill(printable(f"Against {judge} ({rules})"), _TITLE_WIDTH))
    axes.set(xlabel=X_AXES[x].label, ylabel="Matches won", xlim=(0, None), ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")


def _label(name: str, seeds: int) -> str:
    shown = "one run, 95% interval" if seeds < FEWEST_SEEDS else f"mean ± SD of {seeds} seeds"
    return f"{printable(name)} ({shown})" if name else shown


def _add_legend(part: Any, entries: Mapping[str, _Look]) -> None:
    lines = [Line2D([], [], color=look.colour, marker=look.marker, markersize=4) for look in entries.values()]
    legend = part.legend(lines, ["name"] * len(lines), loc="outside lower center", ncols=_LEGEND_COLUMNS, fontsize=8)
    # The labels are set afterwards, since Matplotlib before 3.10 leaves out one that starts with an underscore.
    for text, label in zip(legend.get_texts(), entries, strict=True):
        text.set_text(textwrap.fill(label, _NAME_WIDTH))
