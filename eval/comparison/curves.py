"""Learning curves: reading a run's, and the mean of several seeds'."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rummy500.agents.names import agent_name
from rummy500.agents.trained.weights import load_weights
from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error
from rummy500.env.rules import Rules
from rummy500.env.support.files import read_settings, read_text

CURVE_FORMAT = 1
MEAN_COLUMNS = ("decisions", "mean", "sd", "seconds")
Points = list[dict[str, float]]
_COLUMNS = ("decisions", "seconds", "win_rate", "low", "high")
_MAX_CURVE_BYTES = 16 * 2**20

# Seeds are never measured at exactly the same time, since a measurement waits for the end of an update. They count as
# measured together if they are no further apart than these shares of the run's length and of the training so far.
_SLACK_OF_LENGTH = 1 / 32
_SLACK_SO_FAR = 1 / 4


class XAxis(NamedTuple):
    column: str
    unit: float
    label: str


X_AXES = {
    "minutes": XAxis("seconds", 60, "Training time (minutes)"),
    "decisions": XAxis("decisions", 1e6, "Decisions in training (millions)"),
}


class LearningCurve(NamedTuple):
    points: Points
    judge: str
    rules: Rules
    clock: str  # The column in which the run's length is set: decisions or seconds.
    length: float

    @classmethod
    def of(cls, points: Points, settings: Mapping[str, Any], rules: Rules) -> "LearningCurve":
        """`settings` are those of a run's settings.toml."""
        judge = agent_name(settings["judge"])
        if settings.get("decisions"):
            return cls(points, judge, rules, "decisions", float(settings["decisions"]))
        return cls(points, judge, rules, "seconds", 60 * float(settings["minutes"]))


def column(points: Points, name: str) -> Array:
    return np.array([point[name] for point in points], float)


def read_curve(run: Path) -> LearningCurve:
    points = _read_points(run / "curve.csv")
    rules = load_weights(run).rules[0]
    path = run / "settings.toml"
    settings = read_settings(path)
    try:
        return LearningCurve.of(points, settings, rules)
    except (KeyError, TypeError, ValueError):
        raise Rummy500Error(f"{path} must give the run's judge, and its minutes or decisions. Restore them.") from None


def _read_points(path: Path) -> Points:
    fix = "Resume the run to write it again, or compare without a figure."
    if not path.exists():
        raise Rummy500Error(f"{path} is missing. {fix}")
    text = read_text(path, _MAX_CURVE_BYTES)
    try:
        rows = [row for row in csv.DictReader(io.StringIO(text)) if any(row.values())]
        points = [{name: float(row[name]) for name in _COLUMNS} for row in rows]
        newer = any(float(row.get("format", CURVE_FORMAT)) > CURVE_FORMAT for row in rows)
    except (csv.Error, KeyError, TypeError, ValueError):
        points = []
    if not points or not all(map(_is_possible, points)):
        raise Rummy500Error(f"{path} is not a learning curve, with numbers under {','.join(_COLUMNS)}. {fix}")
    if newer:
        raise Rummy500Error(f"{path} has a later format than {CURVE_FORMAT}. Upgrade rummy500.")
    return sorted(points, key=lambda point: point["decisions"])


def _is_possible(point: Mapping[str, float]) -> bool:
    in_range = all(0 <= value < math.inf for value in point.values())
    return in_range and max(point["win_rate"], point["low"], point["high"]) <= 1


def mean_curve(curves: Sequence[LearningCurve]) -> Points:
    """The win rate's `mean` and `sd` wherever every seed was measured, at the seeds' mean `decisions` and `seconds`.

    Nothing is interpolated: a value between two measurements averages their noise, and so hides some of the spread.
    """
    return [
        {
            "decisions": round(column(points, "decisions").mean()),
            "mean": float(column(points, "win_rate").mean()),
            "sd": float(column(points, "win_rate").std(ddof=1)),
            "seconds": float(column(points, "seconds").mean()),
        }
        for points in _measured_together(curves)
    ]


def _measured_together(curves: Sequence[LearningCurve]) -> list[Points]:
    """Each set of measurements, one from every seed, that are close together and are one another's nearest."""
    clock = curves[0].clock
    times = [_times(curve, clock) for curve in curves]
    length = min(curve.length for curve in curves if curve.clock == clock)

    def nearest(time: float) -> list[int]:
        return [int(np.abs(own - time).argmin()) for own in times]

    sets = []
    for first, time in enumerate(times[0]):
        indices = nearest(time)
        chosen = [own[index] for own, index in zip(times, indices, strict=True)]
        close = max(chosen) - min(chosen) <= min(_SLACK_OF_LENGTH * length, _SLACK_SO_FAR * min(chosen))
        if close and indices[0] == first and all(nearest(each) == indices for each in chosen):
            sets.append([curve.points[index] for curve, index in zip(curves, indices, strict=True)])
    return sets


def _times(curve: LearningCurve, clock: str) -> Array:
    """A finished run's last measurement counts as made at its length, however far the last update went past it."""
    times = column(curve.points, clock)
    if curve.clock == clock:
        times[-1] = min(times[-1], curve.length)
    return times
