"""Counts the calls of the text agents in some matches, match by match."""

from collections.abc import Sequence

import numpy as np

from rummy500.agents.adapter import Adapter
from rummy500.agents.plugins import described
from rummy500.agents.text.agent import TextAgent, TextCounts, begin_match, end_match
from rummy500.env.engine.state import Array
from rummy500.eval.errors import EvaluationError
from rummy500.eval.matches.tally import AGENT, OPPONENT


def no_text_counts(matches: int) -> Array:
    """matches × sides × the fields of `TextCounts`."""
    return np.zeros((matches, 2, len(TextCounts._fields)), np.int32)


class TextCounter:
    """Make it before the matches are played. `seating` is matches × seats of indices of `adapters`, the agent first."""

    def __init__(self, adapters: Sequence[Adapter], seating: Array, matches: range, first_game: int) -> None:
        self._matches = matches
        self._first_game = first_game
        self._places = [
            (row, seat, adapter, OPPONENT if index else AGENT)
            for index, adapter in enumerate(adapters)
            if isinstance(adapter.agent, TextAgent)
            for row, seat in np.argwhere(seating == index).tolist()
        ]
        for row, seat, adapter, _ in self._places:
            begin_match(adapter.agent, first_game + row, seat, matches[row] + 1)

    def finish(self) -> Array:
        counts = no_text_counts(len(self._matches))
        for row, seat, adapter, side in self._places:
            of_seat, error = end_match(adapter.agent, self._first_game + row, seat)
            if error:  # The match was too short for the agent to give up by itself.
                raise EvaluationError(f"The agent {adapter.name} raised {described(error)} at every call.") from error
            counts[row, side] += of_seat
        return counts
