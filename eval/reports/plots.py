"""The report's plots, each as the text of an SVG image."""

import contextlib
import io
import math
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from rummy500.eval.reports.tables import STYLE_TITLES, row_labels, style_text
from rummy500.eval.result import Result, shares_won
from rummy500.eval.stats.intervals import Interval, rate_interval
from rummy500.eval.tournaments import ANCHOR, Tournament

_INK = "#17613f"
_FAINT = "#77807b"
_COLOURS = ("#17613f", "#c2571a", "#2b62a8", "#8a4a9c", "#a58a00", "#b02a4c", "#008c94", "#555555")
_WIDTH = 8.4
_ROW_HEIGHT = 0.34  # Inches.
_LABEL_LENGTH = 36
_CURVE_POINTS = 80
_SETTINGS: Any = {
    "svg.fonttype": "none",  # The browser draws the text, in any script.
    "svg.hashsalt": "rummy500",  # The same results give the same file.
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _FAINT,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#e6e9e7",
    "ytick.left": False,
    "legend.frameon": False,
}


@contextlib.contextmanager
def plot_style() -> Iterator[None]:
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _figure(rows: int) -> Figure:
    return Figure((_WIDTH, 0.9 + _ROW_HEIGHT * rows), layout="constrained")


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def printable(label: str) -> str:
    return "".join(character if character.isprintable() else " " for character in label)


def _short(label: str) -> str:
    label = printable(label)
    half = _LABEL_LENGTH // 2
    return label if len(label) <= _LABEL_LENGTH else f"{label[: half - 1]}…{label[-half:]}"


def _name_rows(axes: Any, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), [_short(label) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)


def _dots(axes: Any, values: Sequence[float], intervals: Sequence[Interval], even: float, title: str) -> None:
    """A dot and a bar for each row. A bar without a bound runs to the edge."""
    finite = [x for x in (even, *values, *(bound for pair in intervals for bound in pair)) if math.isfinite(x)]
    room = 0.08 * (max(finite) - min(finite)) or 1
    edges = min(finite) - room, max(finite) + room
    rows = range(len(values))
    axes.axvline(even, color=_FAINT, linestyle="--", linewidth=1)
    axes.hlines(rows, *np.clip(intervals, *edges).T, color=_INK, linewidth=5, alpha=0.35)
    axes.plot(values, rows, "o", color=_INK, markersize=4.5, clip_on=False)
    axes.set(xlim=edges, xlabel=title)
    axes.grid(axis="x")


def results_plot(results: Sequence[Result]) -> str:
    figure = _figure(len(results))
    wins, margins = figure.subplots(1, 2, sharey=True)
    _dots(wins, [r.win_rate for r in results], [r.ci95 for r in results], 1 / results[0].rules.players, "Matches won")
    _dots(margins, [r.margin for r in results], [r.margin_ci95 for r in results], 0, "Margin, in points a round")
    wins.set_xlim(0, 1)
    wins.xaxis.set_major_formatter(PercentFormatter(1))
    _name_rows(wins, row_labels(results))
    return _svg(figure)


def settling_plot(results: Sequence[Result]) -> str:
    """Each win rate and its interval as the deals came in."""
    figure = Figure((_WIDTH, 3.2), layout="constrained")
    axes = figure.subplots()
    lines = []
    for index, result in enumerate(results):
        players = result.rules.players
        colour = _COLOURS[index % len(_COLOURS)]
        shares = shares_won(result)
        deals = np.unique(np.linspace(0, len(shares), _CURVE_POINTS).round().astype(int))[1:]
        lows, highs = np.array([rate_interval(shares[:count]) for count in deals]).T
        axes.fill_between(deals * players, lows, highs, color=colour, alpha=0.16, linewidth=0)
        lines += axes.plot(deals * players, shares.cumsum()[deals - 1] / deals, ".-", color=colour, markevery=[-1])
    axes.axhline(1 / results[0].rules.players, color=_FAINT, linestyle="--", linewidth=1)
    axes.set(xlim=(0, None), ylim=(-0.01, 1.01), xlabel="Matches played", ylabel="Matches won")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    figure.legend(lines, [_short(label) for label in row_labels(results)], loc="outside right upper")
    return _svg(figure)


def ratings_plot(tournament: Tournament) -> str:
    figure = _figure(len(tournament.ratings))
    ratings = tournament.ratings.values()
    axes = figure.subplots()
    _dots(axes, [rating.elo for rating in ratings], [rating.ci95 for rating in ratings], 0, f"Elo above {ANCHOR}")
    _name_rows(axes, list(tournament.ratings))
    return _svg(figure)


def style_plot(styles: Sequence[tuple[str, dict[str, float]]]) -> str:
    figure = _figure(len(styles) - 1)
    panels = figure.subplots(1, len(STYLE_TITLES), sharey=True)
    for axes, (habit, title) in zip(panels, STYLE_TITLES.items(), strict=True):
        values = [style[habit] for _, style in styles]
        bars = axes.barh(range(len(values)), values, height=0.6, color=_INK, alpha=0.75)
        axes.bar_label(bars, [style_text(habit, value) for value in values], padding=3, fontsize=8.5)
        axes.set(xlim=(0, 1.7 * max(values) or 1), xticks=[])
        axes.set_title(title, loc="left")
        axes.spines["bottom"].set_visible(False)
    _name_rows(panels[0], [name for name, _ in styles])
    return _svg(figure)
