"""What the belief reads about another seat: what it has taken, discarded and left lying."""

import math

from rummy500.agents.hands.outs import neighbours, outs, same_rank, set_outs
from rummy500.env.compiling.intrinsics import popcount
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import (
    ACES,
    FULL_BOARD,
    JOKER,
    NO_CARD,
    TEN_TO_KING,
    Cards,
    board_of,
    load,
    size_of,
)
from rummy500.env.engine.melds import lay_offs, load_wants
from rummy500.env.engine.sampling import hidden_count
from rummy500.env.engine.state import TOP_OR_ALL, Array, Record, as_int

CLUES = 30  # The boards that `write_clues` gives.


@kernel
def write_near(board: int, out: Array, at: int) -> int:
    """Three clues: the cards of the same ranks as these, and those one and two ranks away."""
    real = board & FULL_BOARD
    out[at] = same_rank(real)
    out[at + 1] = neighbours(real, 1)
    out[at + 2] = neighbours(real, 2)
    return at + 3


@kernel
def write_clues(table: Record, hand: Cards, other: int, out: Array) -> None:
    """Boards of the cards that stand in some relation to what the other seat has shown."""
    rules = table.rules
    seat = table.seats[other]
    wants = load_wants(table)
    passed = seat.passed & FULL_BOARD
    known = seat.known.once
    at = write_near(seat.discarded, out, as_int(0))
    at = write_near(0 if seat.last_discard == NO_CARD else 1 << seat.last_discard, out, at)
    at = write_near(known, out, at)
    at = write_near(passed, out, at)
    at = write_near(hand.once, out, at)
    at = write_near(table.melded.once, out, at)
    kinds = (ACES, TEN_TO_KING, 1 << JOKER, board_of(load(table.recycled)))
    shown = (seat.discarded, seat.unlaid, lay_offs(wants), wants.swaps)
    melding = (
        outs(rules, known),
        outs(rules, passed),
        outs(rules, passed | known),
        set_outs(rules, hand.once | passed),
    )
    for board in kinds + shown + melding:
        out[at] = board
        at += 1


@kernel
def write_context(table: Record, other: int, unseen: Cards, out: Record) -> None:
    seat = table.seats[other]
    hidden = hidden_count(table, other)
    out.even_logit = math.log((hidden + 0.01) / (size_of(unseen) - hidden + 0.01))
    out.hidden = hidden
    out.known = seat.hand_size - hidden
    out.few_cards = 2 / (seat.hand_size + 1)
    out.opened = seat.opened
    out.laid = seat.laid
    out.discards = popcount(seat.discarded)
    out.stock = table.stock_size
    out.pile = table.pile_size
    out.crowd = table.rules.players - 2
    out.free_top = table.rules.pile_draw == TOP_OR_ALL
    out.closing = table.rules.closing_discard
