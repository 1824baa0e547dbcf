"""The records that hold a game. What everyone knows (`TABLE`) is kept apart from what is hidden."""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

# Compiled code reads a record's fields as attributes, which a type checker cannot follow.
Record: TypeAlias = Any
Array: TypeAlias = NDArray[Any]

# Widens a record's narrow field to 64 bits. Without it, Numba compiles a kernel again for each width it is given.
as_int = cast(Callable[[Any], int], np.int64)

MAX_SEATS = 8
MAX_JOKERS = 4
MAX_CARDS = 2 * 52 + MAX_JOKERS
MAX_MELDS = MAX_CARDS // 3
MAX_RUN = 13
MAX_SET = 4
NOBODY = -1

DRAW, PLAY, ROUND_OVER, MATCH_OVER = range(4)  # TABLE.phase
TOP_OR_ALL, ALL, DEEP = range(3)  # RULES.pile_draw


def record(**fields: Any) -> np.dtype[np.void]:
    """A structured type with these fields, in this order."""
    return np.dtype(list(fields.items()), align=True)


RULES = record(
    target=np.int32,
    pile_penalty=np.int16,
    low_ace_points=np.int16,
    joker_points=np.int16,
    going_out_bonus=np.int16,
    stall_turns=np.int16,
    max_rounds=np.int16,
    players=np.int8,
    decks=np.int8,
    jokers=np.int8,
    hand_size=np.int8,
    pile_draw=np.int8,
    reshuffles=np.int8,
    quiet_first_turn=np.bool_,
    layoff_needs_meld=np.bool_,
    joker_swap=np.bool_,
    closing_discard=np.bool_,
    sets=np.bool_,
    wrap=np.bool_,
    face_values=np.bool_,
)

CARDS = record(once=np.int64, twice=np.int64, jokers=np.int64)  # A stored `cards.Cards`.
WANTS = record(low=np.int64, high=np.int64, sets=np.int64, swaps=np.int64)  # A stored `melds.Wants`.

# A run steps through the ranks from its first card, and a set through the suits, both in a circle.
MELD = record(
    jokers=np.int64,  # The cards that jokers stand for.
    first=np.int8,
    size=np.int8,
    is_run=np.bool_,
    owners=(np.int8, MAX_RUN),  # By rank in a run, by suit in a set.
)

SEAT = record(
    known=CARDS,  # Seen to be taken, and not played since.
    discarded=np.int64,  # This round.
    passed=np.int64,  # What it left in the pile at its latest draw.
    unlaid=np.int64,  # What the table would have taken when it last ended a turn.
    score=np.int32,
    round_score=np.int32,  # Of the round finished last.
    penalty=np.int32,
    laid=np.int16,  # Points on the table.
    hand_size=np.int8,
    last_discard=np.int8,
    opened=np.bool_,
    first_turn=np.bool_,
)

TABLE = record(
    rules=RULES,
    round=np.int16,  # Rounds finished.
    idle_turns=np.int16,
    player=np.int8,
    phase=np.int8,
    winner=np.int8,
    stock_size=np.int8,
    pile_size=np.int8,
    meld_count=np.int8,
    stock_outs=np.int8,
    progressed=np.bool_,  # This turn counts against a stall.
    owes=np.bool_,  # The player has a duty.
    # Under `deep`: the top card taken, and the copies gained this turn. Only the hand tells if it is banned.
    top_taken=np.int8,
    top_copies=np.int8,
    wants=WANTS,
    duty_cards=CARDS,  # `all`: the pile that was taken. `deep`: its deepest card.
    melded=CARDS,
    pile_cards=CARDS,
    recycled=CARDS,  # What the latest reshuffle put in the stock.
    seats=(SEAT, MAX_SEATS),
    pile=(np.int8, MAX_CARDS),  # Bottom to top.
    melds=(MELD, MAX_MELDS),  # Oldest first.
)

GAME = record(table=TABLE, hands=(CARDS, MAX_SEATS), seed=np.uint64, stock=(np.int8, MAX_CARDS))
VIEW = record(table=TABLE, hand=CARDS, seat=np.int64)
