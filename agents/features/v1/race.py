"""A formula for the chance of winning a match. It is rough, and only features use it."""

import math

import numpy as np

from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.state import MAX_SEATS, Array, Record

_ROUND_GAIN = 90.0  # Points that the leader gains in a round of good play.
_ROUND_SPREAD = 75.0  # The logistic scale of one round's margin.
_OVERSHOOT = 0.5  # Rounds: the last one is played out, however near the target is.


@kernel
def race_chance(rules: Record, scores: Array, seat: int, blur: float) -> float:
    """`blur` is the doubt about the scores themselves, in points: 0 if they are final for the round."""
    best = scores[0]
    for other in range(rules.players):
        best = max(best, scores[other])
    rounds = (rules.target - best) / _ROUND_GAIN + _OVERSHOOT if best < rules.target else 0.0
    scale = max(math.sqrt(rounds * _ROUND_SPREAD**2 + blur**2), 1e-3)
    total = 0.0
    for other in range(rules.players):
        total += math.exp((scores[other] - best) / scale)
    return math.exp((scores[seat] - best) / scale) / total


@kernel
def win_chance(table: Record, seat: int) -> float:
    """From the totals of the finished rounds."""
    scores = scratch(MAX_SEATS, np.float64)
    for other in range(table.rules.players):
        scores[other] = table.seats[other].score
    return race_chance(table.rules, scores, seat, 0.0)
