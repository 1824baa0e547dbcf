"""The action ids. They are keyed by card, so an id means the same move in every position and rule set."""

import numpy as np

from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import (
    JOKER,
    KINDS_OF_CARD,
    RANKS,
    REAL_CARDS,
    SUIT_BITS,
    SUITS,
    Cards,
    minus,
    rank_step,
    suit_step,
)
from rummy500.env.engine.state import MAX_CARDS, Array, as_int, record

# ACTION.kind. The first three are also the ids of their only action.
DRAW_STOCK, DRAW_TOP, DRAW_PILE, DRAW_DEEP, RUN, SET, LAY_LOW, LAY_HIGH, LAY_SET, SWAP, DISCARD = range(11)
NO_ACTION = -1

# How a meld can open, from its first card: R is a real card and * a joker.
RUN_SHAPES = ("RRR", "*RR", "R*R", "RR*", "R**R", "R***R", "R****R")
SET_SHAPES = RUN_SHAPES[:4]
NATURAL, JOKER_FIRST, JOKER_MIDDLE, JOKER_LAST = range(4)  # A run with n jokers inside has shape n + 2.

MIN_DEEP_DRAW = 2
FIRST_DEEP_DRAW = DRAW_PILE + 1
FIRST_RUN = FIRST_DEEP_DRAW + MAX_CARDS - MIN_DEEP_DRAW + 1
FIRST_SET = FIRST_RUN + len(RUN_SHAPES) * REAL_CARDS
FIRST_LAY = FIRST_SET + len(SET_SHAPES) * REAL_CARDS
FIRST_JOKER_LAY = FIRST_LAY + 3 * REAL_CARDS
FIRST_SWAP = FIRST_JOKER_LAY + 3 * REAL_CARDS
FIRST_DISCARD = FIRST_SWAP + REAL_CARDS
ACTION_COUNT = FIRST_DISCARD + KINDS_OF_CARD

# The fields leave no padding. Its stray bytes would keep the compiler from merging the kernels' copies of the table.
ACTION = record(
    real=np.int64,  # The real cards that leave the hand.
    named=np.int64,  # The cards that the move's jokers stand for.
    kind=np.int16,
    card=np.int16,  # The card the move is about; for a meld, its first.
    size=np.int16,  # The number of cards laid, or drawn by a deep draw.
    jokers=np.int16,  # Jokers that leave the hand.
)


def _opening(kind: int, first: int, shape: str) -> tuple[int, ...]:
    step = rank_step if kind == RUN else suit_step
    real, named = (sum(1 << step(first, i) for i, c in enumerate(shape) if c == mark) for mark in "R*")
    return real, named, kind, first, len(shape), shape.count("*")


def _all_actions() -> Array:
    cards = [SUIT_BITS * suit + rank for suit in range(SUITS) for rank in range(RANKS)]
    lays = (LAY_LOW, LAY_HIGH, LAY_SET)
    rows: list[tuple[int, ...]] = [(0, 0, kind, 0, 0, 0) for kind in (DRAW_STOCK, DRAW_TOP, DRAW_PILE)]
    rows += [(0, 0, DRAW_DEEP, 0, depth, 0) for depth in range(MIN_DEEP_DRAW, MAX_CARDS + 1)]
    rows += [_opening(RUN, card, shape) for shape in RUN_SHAPES for card in cards]
    rows += [_opening(SET, card, shape) for shape in SET_SHAPES for card in cards]
    rows += [(1 << card, 0, kind, card, 1, 0) for kind in lays for card in cards]
    rows += [(0, 1 << card, kind, card, 1, 1) for kind in lays for card in cards]
    rows += [(1 << card, 0, kind, card, 1, 0) for kind in (SWAP, DISCARD) for card in cards]
    rows.append((0, 0, DISCARD, JOKER, 1, 1))
    return np.array(rows, ACTION)


ACTIONS = _all_actions()


@kernel
def is_draw(action: int) -> bool:
    return action < FIRST_RUN


@kernel
def is_meld(action: int) -> bool:
    return FIRST_RUN <= action < FIRST_LAY


@kernel
def is_lay_off(action: int) -> bool:
    return FIRST_LAY <= action < FIRST_SWAP


@kernel
def is_swap(action: int) -> bool:
    return FIRST_SWAP <= action < FIRST_DISCARD


@kernel
def is_discard(action: int) -> bool:
    return action >= FIRST_DISCARD


@kernel
def deep_draw(depth: int) -> int:
    return FIRST_DEEP_DRAW + depth - MIN_DEEP_DRAW


@kernel
def spent(action: int) -> Cards:
    """The cards that a move takes from the hand."""
    move = ACTIONS[action]
    return Cards(move.real, 0, as_int(move.jokers))


@kernel
def hand_after(hand: Cards, action: int) -> Cards:
    """The hand after a move that is not a draw."""
    left = minus(hand, spent(action))
    return Cards(left.once, left.twice, left.jokers + is_swap(action))
