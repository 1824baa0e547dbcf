"""Which cards would make a meld with a hand."""

from rummy500.env.compiling.intrinsics import popcount
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import Cards, shift_down, shift_suits, shift_up
from rummy500.env.engine.melds import run_starts
from rummy500.env.engine.state import Record


@kernel
def run_outs(rules: Record, held: int) -> int:
    """The cards that make a run of three with two held ones."""
    starts = run_starts(rules, 3)
    second = shift_down(held, 1)  # The starts whose second card is held.
    third = shift_down(held, 2)
    return (starts & second & third) | shift_up(starts & held & third, 1) | shift_up(starts & held & second, 2)


@kernel
def set_outs(rules: Record, held: int) -> int:
    """The cards that make a set of three with two held ones."""
    a = shift_suits(held, 1)
    b = shift_suits(held, 2)
    c = shift_suits(held, 3)
    return (a & b) | (a & c) | (b & c) if rules.sets else 0


@kernel
def outs(rules: Record, held: int) -> int:
    return run_outs(rules, held) | set_outs(rules, held)


@kernel
def count_in(cards: Cards, board: int) -> int:
    """How many of the real cards are on the board, second copies included."""
    return popcount(cards.once & board) + popcount(cards.twice & board)


@kernel
def same_rank(held: int) -> int:
    """The cards that share a rank with another card, which is held."""
    return shift_suits(held, 1) | shift_suits(held, 2) | shift_suits(held, 3)


@kernel
def neighbours(held: int, distance: int) -> int:
    """The cards that many ranks from a held card of their suit."""
    return shift_down(held, distance) | shift_up(held, distance)


@kernel
def partners(rules: Record, held: int) -> int:
    """The cards that could share a meld of three with a held one."""
    return neighbours(held, 1) | neighbours(held, 2) | (same_rank(held) if rules.sets else 0)
