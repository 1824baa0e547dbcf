"""The mean of several seeds' curves has only what was measured."""

import statistics
from xml.etree import ElementTree

import numpy as np
import pytest

from rummy500.env import Rules
from rummy500.eval.comparison.curves import LearningCurve, mean_curve
from rummy500.eval.comparison.figure import curves_figure

EIGHTHS = 75.0 * np.arange(1, 9)  # Of ten minutes.


def curve(seconds, rate=0.5, speed=1000, rules=None, **settings):
    rates = np.broadcast_to(rate, len(seconds))
    points = [
        {"decisions": speed * at, "seconds": at, "win_rate": won, "low": won - 0.04, "high": won + 0.04}
        for at, won in zip(seconds, rates, strict=True)
    ]
    return LearningCurve.of(points, {"judge": "svaer", "minutes": 10} | settings, rules or Rules())


def test_the_spread_is_that_of_the_measurements():
    rates = np.random.default_rng(0).uniform(0.2, 0.8, (3, 8))
    curves = [curve(EIGHTHS + seed, rates[seed], speed=1000 + 300 * seed) for seed in range(3)]
    points = mean_curve(curves)
    assert [point["mean"] for point in points] == pytest.approx([statistics.mean(each) for each in rates.T])
    assert [point["sd"] for point in points] == pytest.approx([statistics.stdev(each) for each in rates.T])
    assert [point["seconds"] for point in points] == pytest.approx(EIGHTHS + 1)


@pytest.mark.parametrize(
    ("other", "together"),
    [
        pytest.param(curve(sorted([*EIGHTHS, 120, 145, 290])), EIGHTHS, id="extra saves"),
        pytest.param(curve([*EIGHTHS[:7] * 1.02, 600]), [*EIGHTHS[:7] * 1.01, 600], id="drifting"),
        pytest.param(curve([75, 150, 190]), [75, 150], id="stopped early"),
        pytest.param(curve([*EIGHTHS, 750, 900], minutes=15), EIGHTHS, id="extended"),
        pytest.param(curve([150, 300, 450, 600, 750], minutes=20), EIGHTHS[1::2], id="longer"),
        pytest.param(curve([680]), [640], id="one long update"),
        pytest.param(curve(EIGHTHS - 37), [], id="never together"),
    ],
)
def test_the_mean_is_only_where_every_seed_was_measured(other, together):
    for curves in ([curve(EIGHTHS), other], [other, curve(EIGHTHS)]):
        assert [point["seconds"] for point in mean_curve(curves)] == pytest.approx(list(together))
    assert curves_figure({"a": curves}, "minutes", "svg")


def test_runs_of_so_many_decisions_are_matched_by_decisions():
    curves = [curve(EIGHTHS / slowness, speed=1000 * slowness, decisions=600_000) for slowness in (1, 1.7)]
    assert [point["decisions"] for point in mean_curve(curves)] == list(1000 * EIGHTHS)


def texts(groups, x="minutes"):
    drawing = ElementTree.fromstring(curves_figure(groups, x, "svg"))
    return [text.text for text in drawing.iter("{http://www.w3.org/2000/svg}text")]


def test_names_stay_text():
    names = ["_first", r"$\frac$", "<b>&\x01"]
    shown = " ".join(texts({name: [curve(EIGHTHS, judge="$a_$")] for name in names}, "decisions"))
    assert all(part in shown for part in ("_first", r"$\frac$", "<b>&", "Against $a_$", "(millions)", "95% interval"))
    assert b"/Type3" not in curves_figure({"a": [curve(EIGHTHS)]}, "minutes", "pdf")


def test_each_judge_and_each_set_of_rules_has_its_own_panel():
    groups = {
        "a": [curve(EIGHTHS), curve(EIGHTHS, judge="let")],
        "b": [curve(EIGHTHS, judge="Svær")],
        "c": [curve(EIGHTHS, rules=Rules(players=3))],
    }
    assert [text for text in texts(groups) if text.startswith("Against")] == [
        "Against svaer (danish, 2 players)",
        "Against let (danish, 2 players)",
        "Against svaer (danish, 3 players)",
    ]
