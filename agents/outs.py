"""Which cards would make a meld with a hand."""

from rummy500.agents.planner import step_down, step_up
from rummy500.env.engine.cards import ACES, FULL_BOARD, RANKS, Cards, shift_down, shift_suits
from rummy500.env.engine.jit import kernel
from rummy500.env.engine.machine import popcount
from rummy500.env.engine.state import Record


@kernel
def run_outs(rules: Record, held: int) -> int:
    """The cards that make a run of three with two held ones."""
    below, above = shift_down(held, 1), shift_down(held, RANKS - 1)
    middle = below & above & (FULL_BOARD if rules.wrap else ~ACES)
    return middle | step_down(rules, held & below) | step_up(rules, held & above)


@kernel
def set_outs(rules: Record, held: int) -> int:
    """The cards that make a set of three with two held ones."""
    a, b, c = shift_suits(held, 1), shift_suits(held, 2), shift_suits(held, 3)
    return (a & b) | (a & c) | (b & c) if rules.sets else 0


@kernel
def outs(rules: Record, held: int) -> int:
    return run_outs(rules, held) | set_outs(rules, held)


@kernel
def count_in(cards: Cards, board: int) -> int:
    """How many of the real cards are on the board, second copies included."""
    return popcount(cards.once & board) + popcount(cards.twice & board)
