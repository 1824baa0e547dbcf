"""What looking ahead found: a value for every legal move."""

from dataclasses import dataclass, field

_CLOSE_ERRORS = 2.0


@dataclass(frozen=True)
class Advice:
    """An agent's opinion of a position. Chances are of winning the match against equals, from 0 to 1."""

    action: int  # The move with the highest value.
    values: dict[int, float]  # The chance after each legal move.
    win_chance: float  # The chance after `action`.
    errors: dict[int, float]  # The standard error of each value's distance from `action`'s.
    points: dict[int, float]  # The round's expected margin after each move.
    # What the agent would play after each move, until the turn ends or a card comes off the stock.
    turns: dict[int, list[int]] = field(default_factory=dict)

    def is_close(self, action: int) -> bool:
        """Whether this move and the advised one are too close to call."""
        return self.win_chance - self.values[action] <= _CLOSE_ERRORS * self.errors[action]
