"""The records that hold a game. What everyone knows (`TABLE`) is kept apart from what is hidden."""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from rummy500.env.rule_fields import DECLARED, MAX_CARDS, MAX_SEATS
from rummy500.env.rule_fields import MAX_JOKERS as MAX_JOKERS
from rummy500.env.support.declarations import Declaration

# Compiled code reads a record's fields as attributes, which a type checker cannot follow.
Record: TypeAlias = Any
Array: TypeAlias = NDArray[Any]

# Widens a record's narrow field to 64 bits. Without it, Numba compiles a kernel again for each width it is given.
as_int = cast(Callable[[Any], int], np.int64)

MIN_MELD = 3
MAX_MELDS = MAX_CARDS // MIN_MELD
MAX_RUN = 13
MAX_SET = 4
NOBODY = -1

DRAW, PLAY, ROUND_OVER, MATCH_OVER = range(4)  # TABLE.phase
# A rule with choices is stored as the index of the chosen one.
TOP_OR_ALL, ALL, DEEP = map(DECLARED["pile_draw"].choices.index, ("top_or_all", "all", "deep"))
ONLY_HIGH, ONLY_LOW = map(DECLARED["aces"].choices.index, ("high", "low"))


def record(**fields: Any) -> np.dtype[np.void]:
    """A structured type with these fields, in this order."""
    return np.dtype(list(fields.items()), align=True)


def _narrowest_type(rule: Declaration) -> np.dtype[Any]:
    if rule.kind == "switch":
        return np.dtype(np.bool_)
    largest = len(rule.choices) or max(rule.high, -rule.low)
    return np.min_scalar_type(-largest - 1)  # Asked about a negative number, NumPy gives a signed type.


_RULE_TYPES = {name: _narrowest_type(rule) for name, rule in DECLARED.items() if name != "name"}
RULES = record(**dict(sorted(_RULE_TYPES.items(), key=lambda field: -field[1].itemsize)))  # Widest first: no padding.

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
    duty_cards=CARDS,  # `all`: the pile that was taken. Else the card to lay, or none for any meld.
    melded=CARDS,
    pile_cards=CARDS,
    recycled=CARDS,  # What the latest reshuffle put in the stock.
    seats=(SEAT, MAX_SEATS),
    pile=(np.int8, MAX_CARDS),  # Bottom to top.
    melds=(MELD, MAX_MELDS),  # Oldest first.
)

GAME = record(table=TABLE, hands=(CARDS, MAX_SEATS), seed=np.uint64, stock=(np.int8, MAX_CARDS))
VIEW = record(table=TABLE, hand=CARDS, seat=np.int64)
