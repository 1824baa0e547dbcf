"""Mixed play: a move drawn from the softmax of the policy's scores, divided by a temperature."""

import math

import numpy as np

from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.state import Array, Record
from rummy500.env.engine.streams import uniform


@kernel
def _draw_move(scores: Array, first: int, end: int, temperature: float, stream: Record) -> int:
    """The highest score after adding Gumbel noise, which is a draw from the softmax."""
    best = first
    highest = -math.inf
    for row in range(first, end):
        noisy = scores[row] - temperature * math.log(-math.log(uniform(stream)))
        if noisy > highest:
            best = row
            highest = noisy
    return best


@entry
def _draw_moves(scores: Array, offsets: Array, temperature: float, streams: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = offsets[i]
        # A forced move takes nothing from the stream, since only some loops put it to the agent.
        if offsets[i + 1] - offsets[i] > 1:
            out[i] = _draw_move(scores, offsets[i], offsets[i + 1], temperature, streams[i])


def drawn_moves(scores: Array, offsets: Array, temperature: float, streams: Array) -> Array:
    """For each decision, the row of a move that is drawn with the decision's own random stream."""
    drawn = np.empty(len(offsets) - 1, np.int64)
    _draw_moves(np.ascontiguousarray(scores, np.float32), offsets, temperature, streams, drawn)
    return drawn
