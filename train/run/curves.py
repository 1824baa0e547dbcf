"""Learning curves as pictures and as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rummy500.train.run.config import Config

CURVE_FORMAT = 1
Curve = list[dict[str, float]]
_MILLION = 1e6
_POINTS_OF_THE_MEAN = 50


def csv_text(rows: Sequence[Mapping[str, Any]]) -> str:
    """Each row carries the format's version. All the other cells are numbers or our own words."""
    text = io.StringIO()
    writer = csv.DictWriter(text, [*rows[0], "format"])
    writer.writeheader()
    writer.writerows({**row, "format": CURVE_FORMAT} for row in rows)
    return text.getvalue()


def _column(curve: Curve, key: str) -> np.ndarray:
    return np.array([entry[key] for entry in curve])


def _new_axes() -> Any:
    from matplotlib.figure import Figure  # It takes a while to import.

    return Figure(figsize=(7, 4), layout="constrained").subplots()


def _png(axes: Any, config: Config) -> bytes:
    from matplotlib.ticker import PercentFormatter

    rules = config.tables[0]
    axes.axhline(1 / rules.players, color="grey", linestyle="--", label="fair share")
    axes.set_title(f"Against {config.settings.judge} ({rules})", parse_math=False, wrap=True)
    axes.set(xlabel="million decisions", xlim=(0, None), ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="best")
    picture = io.BytesIO()
    axes.figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()


def curve_png(curve: Curve, config: Config) -> bytes:
    axes = _new_axes()
    millions = _column(curve, "decisions") / _MILLION
    axes.fill_between(millions, _column(curve, "low"), _column(curve, "high"), alpha=0.2, label="95% interval")
    axes.plot(millions, _column(curve, "win_rate"), marker="o", markersize=3, label="matches won")
    return _png(axes, config)


def mean_curve(curves: Sequence[Curve]) -> Curve:
    """The mean and standard deviation of the win rate, over the stretch that all the curves cover."""
    first = max(curve[0]["decisions"] for curve in curves)
    last = max(min(curve[-1]["decisions"] for curve in curves), first)
    decisions = np.unique(np.linspace(first, last, _POINTS_OF_THE_MEAN).round())
    rates = np.array([np.interp(decisions, _column(c, "decisions"), _column(c, "win_rate")) for c in curves])
    points = zip(decisions.tolist(), rates.mean(axis=0).tolist(), rates.std(axis=0, ddof=1).tolist(), strict=True)
    return [{"decisions": int(at), "mean": mean, "sd": deviation} for at, mean, deviation in points]


def seeds_png(curves: Sequence[Curve], config: Config) -> bytes:
    axes = _new_axes()
    for index, curve in enumerate(curves):
        label = None if index else "each seed"
        axes.plot(_column(curve, "decisions") / _MILLION, _column(curve, "win_rate"), "C7.-", lw=0.7, label=label)
    joint = mean_curve(curves)
    millions = _column(joint, "decisions") / _MILLION
    mean = _column(joint, "mean")
    deviation = _column(joint, "sd")
    axes.fill_between(millions, mean - deviation, mean + deviation, alpha=0.25, label="± a standard deviation")
    axes.plot(millions, mean, lw=2, label=f"mean of {len(curves)} seeds")
    return _png(axes, config)
