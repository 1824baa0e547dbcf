"""What the belief reads from the order of the discards. The pile keeps that order, so no history is needed."""

from rummy500.agents.features.v1.evidence import write_near
from rummy500.agents.hands.outs import run_outs, set_outs
from rummy500.env.compiling.intrinsics import popcount
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import ACES, NO_CARD, RANKS, Cards, has, points_of, single
from rummy500.env.engine.state import Array, Record, as_int

ORDER_CLUES = 14  # The boards that `write_order_clues` gives.
_TWOS_AND_KINGS = ACES << 1 | ACES << (RANKS - 1)
_RECENT = 2  # Discards before the latest.


@kernel
def write_order_clues(table: Record, unseen: Cards, other: int, out: Array) -> None:
    seat = table.seats[other]
    recent = 0
    declined = 0  # The card that lay on top when the seat last drew.
    for place in range(table.pile_size - 1, -1, -1):
        card = as_int(table.pile[place])
        if declined == 0 and has(seat.passed, card):
            declined = 1 << card
        if has(seat.discarded, card) and card != seat.last_discard and popcount(recent) < _RECENT:
            recent |= 1 << card
    at = write_near(recent, out, as_int(0))
    at = write_near(declined, out, at)
    at = write_near(seat.discarded & ~table.pile_cards.once, out, at)
    live = unseen.once | seat.known.once
    # A seat keeps cards that could still become a meld, and with two decks second copies.
    for board in (run_outs(table.rules, live), set_outs(table.rules, live), _TWOS_AND_KINGS, unseen.twice, seat.passed):
        out[at] = board
        at += 1


@kernel
def write_order(table: Record, other: int, is_next: bool, out: Record) -> None:
    last = as_int(table.seats[other].last_discard)
    out.last_discard_points = 0 if last == NO_CARD else points_of(table.rules, single(last))
    out.in_pile = popcount(table.seats[other].discarded & table.pile_cards.once)
    out.is_next = is_next
