"""Learning curves as pictures and as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

from rummy500.eval.comparison.curves import CURVE_FORMAT, LearningCurve
from rummy500.train.run.config import Config

Curve = list[dict[str, float]]


def csv_text(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> str:
    """The columns are the first row's, unless they are given. Each row also carries the format's version."""
    text = io.StringIO()
    writer = csv.DictWriter(text, [*(columns or rows[0]), "format"])
    writer.writeheader()
    writer.writerows({**row, "format": CURVE_FORMAT} for row in rows)
    return text.getvalue()


def learning_curve(curve: Curve, config: Config) -> LearningCurve:
    return LearningCurve.of(curve, config.to_dict(), config.tables[0])


def curve_png(curve: Curve, config: Config) -> bytes:
    return seeds_png([learning_curve(curve, config)])


def seeds_png(curves: Sequence[LearningCurve]) -> bytes:
    from rummy500.eval.comparison.figure import curves_figure  # Matplotlib is slow to import.

    return curves_figure({"": curves}, "decisions", "png")
