"""What looking ahead found: a value for every legal move."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

_CLOSE_ERRORS = 2.0


class _Fields(NamedTuple):
    action: int
    values: dict[int, float]
    win_chance: float


class Advice(_Fields):
    """An agent's opinion of a position. Chances are of winning the match against equals, from 0 to 1.

    It unpacks into its first three fields.
    """

    action: int  # The move with the highest value.
    values: dict[int, float]  # The chance after each legal move.
    win_chance: float  # The chance after `action`.
    errors: Mapping[int, float] = MappingProxyType({})  # The standard error of each value's distance from `action`'s.
    points: Mapping[int, float] = MappingProxyType({})  # The round's expected margin after each move.

    def is_close(self, action: int) -> bool:
        """Whether this move and the advised one are too close to call."""
        return self.win_chance - self.values[action] <= _CLOSE_ERRORS * self.errors.get(action, 0)
