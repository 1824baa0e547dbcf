"""What the belief reads beyond version 1. The pile keeps the order of the discards, so no history is needed."""

from rummy500.agents.features.columns import write_scaled
from rummy500.agents.features.v1.evidence import CLUES as OLD_CLUES
from rummy500.agents.features.v1.evidence import CONTEXT_SIZE as OLD_CONTEXT
from rummy500.agents.features.v1.evidence import write_evidence as write_old_evidence
from rummy500.agents.features.v1.evidence import write_near
from rummy500.agents.features.v2.columns import CONTEXT_COLUMNS
from rummy500.agents.hands.outs import run_outs, set_outs
from rummy500.env.compiling.intrinsics import popcount, scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.cards import ACES, NO_CARD, RANKS, Cards, has, load, points_of, single
from rummy500.env.engine.sampling import unseen_cards
from rummy500.env.engine.state import Array, Record, as_int
from rummy500.env.observations.write import seat_after

CLUES = OLD_CLUES + 14
_CONTEXT = CONTEXT_COLUMNS.raw
_CONTEXT_FACTORS = CONTEXT_COLUMNS.factors
_TWOS_AND_KINGS = ACES << 1 | ACES << (RANKS - 1)
_RECENT = 2  # Discards before the latest.


@kernel
def _write_clues(table: Record, unseen: Cards, other: int, out: Array) -> None:
    seat = table.seats[other]
    recent = 0
    declined = 0  # The card that lay on top when the seat last drew.
    for place in range(table.pile_size - 1, -1, -1):
        card = as_int(table.pile[place])
        if declined == 0 and has(seat.passed, card):
            declined = 1 << card
        if has(seat.discarded, card) and card != seat.last_discard and popcount(recent) < _RECENT:
            recent |= 1 << card
    at = write_near(recent, out, as_int(OLD_CLUES))
    at = write_near(declined, out, at)
    at = write_near(seat.discarded & ~table.pile_cards.once, out, at)
    live = unseen.once | seat.known.once
    # A seat keeps cards that could still become a meld, and with two decks second copies.
    for board in (run_outs(table.rules, live), set_outs(table.rules, live), _TWOS_AND_KINGS, unseen.twice, seat.passed):
        out[at] = board
        at += 1


@entry
def _add_evidence(views: Array, contexts: Array, clues: Array) -> None:
    context = scratch(1, _CONTEXT)[0]
    for i in range(len(views)):
        table = views[i].table
        unseen = unseen_cards(table, load(views[i].hand), views[i].seat)
        for turn in range(contexts.shape[1]):
            other = seat_after(table, views[i].seat, turn + 1)
            last = as_int(table.seats[other].last_discard)
            context.last_discard_points = 0 if last == NO_CARD else points_of(table.rules, single(last))
            context.in_pile = popcount(table.seats[other].discarded & table.pile_cards.once)
            context.is_next = turn == 0
            write_scaled(context.values[:], _CONTEXT_FACTORS, contexts[i, turn][OLD_CONTEXT:])
            _write_clues(table, unseen, other, clues[i, turn])


def write_evidence(views: Array, contexts: Array, clues: Array) -> None:
    write_old_evidence(views, contexts, clues)
    _add_evidence(views, contexts, clues)
