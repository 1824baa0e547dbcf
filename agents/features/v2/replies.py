"""What the next seat could do with the cards that it is known to hold."""

from typing import NamedTuple

from rummy500.agents.features.estimates import quick_plan
from rummy500.agents.features.v2.columns import PROSPECT_COLUMNS
from rummy500.agents.features.v2.draws import write_draw
from rummy500.agents.hands.outs import partners
from rummy500.agents.hands.planner import Offer, Plan, offer_for, usable_cards
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import JOKER, Cards, has, load, minus, plus, points_of, single, size_of
from rummy500.env.engine.melds import lay_offs
from rummy500.env.engine.moves import pile_top
from rummy500.env.engine.sampling import hidden_count
from rummy500.env.engine.state import Record, as_int

_PROSPECTS = PROSPECT_COLUMNS.raw


class Replies(NamedTuple):
    """The plans of the next seat's known cards."""

    alone: Plan
    with_top: Plan
    with_pile: Plan


@kernel
def _their_offer(table: Record, seat: int, offer: Offer) -> Offer:
    return Offer(offer.wants, offer_for(table, seat).own_jokers, table.seats[seat].opened)


@kernel
def plan_replies(table: Record, seat: int, offer: Offer, taken: int) -> Replies:
    """`offer` is the mover's, after it has taken so many cards from the pile."""
    rules = table.rules
    known = load(table.seats[seat].known)
    theirs = _their_offer(table, seat, offer)
    alone = quick_plan(rules, known, theirs)
    if taken == table.pile_size:
        return Replies(alone, alone, alone)
    top = single(as_int(table.pile[table.pile_size - 1 - taken]))
    pile = minus(load(table.pile_cards), pile_top(table, taken))
    return Replies(alone, quick_plan(rules, plus(known, top), theirs), quick_plan(rules, plus(known, pile), theirs))


@kernel
def _plan_with(rules: Record, hand: Cards, plan: Plan, offer: Offer, card: int) -> Plan:
    """`plan` is the hand's without the card. Most cards are of no use to it, and need no new search."""
    fitting = lay_offs(offer.wants)
    near = partners(rules, hand.once if hand.jokers else hand.once & fitting)
    if has(usable_cards(rules, hand.once, offer) | fitting | near | 1 << JOKER, card):
        return quick_plan(rules, plus(hand, single(card)), offer)
    return Plan(plan.points, plan.first, plus(plan.left, single(card)))


@kernel
def replies_to_discard(table: Record, seat: int, before: Replies, offer: Offer, card: int) -> Replies:
    known = load(table.seats[seat].known)
    theirs = _their_offer(table, seat, offer)
    with_top = _plan_with(table.rules, known, before.alone, theirs, card)
    with_pile = _plan_with(table.rules, plus(known, load(table.pile_cards)), before.with_pile, theirs, card)
    return Replies(before.alone, with_top, with_pile)


@kernel
def write_replies(table: Record, seat: int, replies: Replies, out: Record) -> None:
    rules = table.rules
    hidden = hidden_count(table, seat)
    alone = hidden + size_of(replies.alone.left)
    with_top = hidden + size_of(replies.with_top.left)
    with_pile = hidden + size_of(replies.with_pile.left)
    out.reply_points = replies.alone.points
    out.reply_few = 2 / (alone + 2)
    out.reply_top_few = 2 / (with_top + 2)
    out.reply_pile_few = 2 / (with_pile + 2)
    out.reply_pile_burden = points_of(rules, replies.with_pile.left) - points_of(rules, replies.alone.left)
    out.reply_goes_out = min(alone, with_top, with_pile) <= 1


@kernel
def write_next_draw(table: Record, plan: Plan, estimates: Record, out: Record) -> None:
    """`plan` is that of the next seat's known cards."""
    seat = table.seats[estimates.next_seat]
    known = load(seat.known)
    offer = offer_for(table, estimates.next_seat)
    draw = scratch(1, _PROSPECTS)[0]
    write_draw(table, known, plan, offer, estimates, draw)
    hidden = hidden_count(table, estimates.next_seat)
    out.next_hidden_few = 1 / (hidden + 1)
    out.next_draw_gain = draw.draw_gain
    out.next_draw_goes_out = draw.draw_goes_out / (hidden + 1) ** 2
