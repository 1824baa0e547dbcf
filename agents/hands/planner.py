"""Finds the melds, lay-offs and swaps that score most this turn.

The search tries every choice of swaps and every combination of new melds, and lays off what each leaves. It sees the
table only as the boards of wanted cards, so a plan is advice: what is legal is still the engine's to say.
"""

from typing import NamedTuple

import numpy as np

from rummy500.agents.hands.combinations import IMPOSSIBLE, Plan, ace_change, search_melds
from rummy500.agents.hands.lay_offs import closing_bonus, extended, finish
from rummy500.agents.hands.outs import outs
from rummy500.env.compiling.intrinsics import lowest, popcount, scratch
from rummy500.env.compiling.jit import inline_kernel, kernel
from rummy500.env.engine.actions import (
    ACTION_COUNT,
    ACTIONS,
    FIRST_SWAP,
    LAY_HIGH,
    LAY_LOW,
    NO_ACTION,
    SWAP,
    hand_after,
    is_meld,
    spent,
)
from rummy500.env.engine.cards import (
    Cards,
    board_points,
    index_of,
    minus,
    plus,
    points_of,
)
from rummy500.env.engine.legal import (
    brings_duty,
    duty_of_draw,
    list_table_moves,
    may_lay_off,
    may_leave,
    settles,
    wants_any_meld,
)
from rummy500.env.engine.melds import (
    Wants,
    joined,
    lay_offs,
    load_wants,
    opening_wants,
    owner_slot,
)
from rummy500.env.engine.moves import draw_depth, pile_top
from rummy500.env.engine.state import Record, as_int


class Offer(NamedTuple):
    """What the table offers one seat."""

    wants: Wants
    own_jokers: int  # The places of the jokers that score for this seat.
    opened: bool


@kernel
def offer_for(table: Record, seat: int) -> Offer:
    own = 0
    for index in range(as_int(table.meld_count) if table.wants.swaps else 0):
        meld = table.melds[index]
        places = meld.jokers
        while places:
            card = lowest(places)
            own |= int(meld.owners[owner_slot(meld.is_run, card)] == seat) << card
            places &= places - 1
    return Offer(load_wants(table), own, table.seats[seat].opened)


@kernel
def move_points(rules: Record, action: int, own_jokers: int) -> int:
    """What a meld, lay-off or swap adds to the mover's points on the table."""
    move = ACTIONS[action]
    points = points_of(rules, spent(action)) + ace_change(rules, action)
    return points - (rules.joker_points if move.kind == SWAP and move.real & own_jokers else 0)


@kernel
def _plan_without_melds(rules: Record, hand: Cards, offer: Offer) -> Plan:
    if not may_leave(rules, hand):
        return Plan(IMPOSSIBLE, NO_ACTION, hand)
    loss, left = finish(rules, hand, offer.wants, may_lay_off(rules, offer.opened))
    return Plan(points_of(rules, hand) - loss, NO_ACTION, left)


@kernel
def _search_swaps(rules: Record, hand: Cards, offer: Offer, must_meld: bool, budget: int) -> Plan:
    """Through every choice of swaps, each with its own search of melds."""
    swappable = offer.wants.swaps & hand.once
    best = Plan(IMPOSSIBLE, NO_ACTION, hand)
    swaps = swappable
    while True:
        kept = minus(hand, Cards(swaps, 0, 0))
        held = Cards(kept.once, kept.twice, kept.jokers + popcount(swaps))
        plan = Plan(IMPOSSIBLE, NO_ACTION, held) if must_meld else _plan_without_melds(rules, held, offer)
        plan = search_melds(rules, held, offer.wants, plan, budget)
        gain = board_points(rules, swaps) - rules.joker_points * popcount(swaps & offer.own_jokers) if swaps else 0
        if plan.points != IMPOSSIBLE and gain + plan.points > best.points:
            first = FIRST_SWAP + index_of(lowest(swaps)) if swaps else plan.first
            best = Plan(gain + plan.points, first, plan.left)
        if swaps == 0:
            return best
        swaps = (swaps - 1) & swappable


@inline_kernel
def usable_cards(rules: Record, held: int, offer: Offer) -> int:
    """The cards that could be melded with two of these, laid off or swapped, without the help of a joker."""
    fitting = lay_offs(offer.wants) if may_lay_off(rules, offer.opened) else 0
    return outs(rules, held) | fitting | offer.wants.swaps


@kernel
def best_plan(rules: Record, hand: Cards, offer: Offer, must_meld: bool, budget: int) -> Plan:
    """The best way to lay cards from this hand. Each choice of swaps may try `budget` combinations of new melds."""
    if hand.jokers or hand.once == 0 or hand.once & usable_cards(rules, hand.once, offer):
        return _search_swaps(rules, hand, offer, must_meld, budget)
    return Plan(IMPOSSIBLE if must_meld else closing_bonus(rules, hand), NO_ACTION, hand)  # As for most hands.


@kernel
def offer_after(rules: Record, offer: Offer, action: int) -> Offer:
    """What the table offers once the seat has made a meld, lay-off or swap."""
    move = ACTIONS[action]
    wants = offer.wants
    card = 1 << move.card
    if is_meld(action):
        wants = joined(wants, opening_wants(rules, action))
    elif move.kind == SWAP:
        wants = Wants(wants.low, wants.high, wants.sets, wants.swaps & ~card)
    else:
        low = card * (move.kind == LAY_LOW)
        high = card * (move.kind == LAY_HIGH)
        wants = extended(rules, wants, low, high, 0 if low | high else card)
        wants = joined(wants, Wants(0, 0, 0, move.named if rules.joker_swap else 0))
    return Offer(wants, offer.own_jokers | move.named, offer.opened or is_meld(action))


@kernel
def plan_after(rules: Record, hand: Cards, offer: Offer, action: int, must_meld: bool, budget: int) -> Plan:
    """The best plan that starts with this meld, lay-off or swap."""
    after = offer_after(rules, offer, action)
    rest = best_plan(rules, hand_after(hand, action), after, must_meld and not is_meld(action), budget)
    return Plan(max(rest.points + move_points(rules, action, offer.own_jokers), IMPOSSIBLE), action, rest.left)


@kernel
def dutiful_plan(table: Record, hand: Cards, offer: Offer, duty_cards: Cards, budget: int) -> Plan:
    """The mover's best plan after a pile draw. If the duty cannot be settled, the penalty is taken off."""
    rules = table.rules
    best = Plan(IMPOSSIBLE, NO_ACTION, hand)
    if wants_any_meld(duty_cards):
        best = best_plan(rules, hand, offer, True, budget)
    else:
        moves = scratch(ACTION_COUNT, np.int16)
        for i in range(list_table_moves(table, hand, moves)):
            if settles(rules, hand, duty_cards, as_int(moves[i])):
                plan = plan_after(rules, hand, offer, as_int(moves[i]), False, budget)
                best = plan if plan.points > best.points else best
    if best.points > IMPOSSIBLE:
        return best
    plan = best_plan(rules, hand, offer, False, budget)
    return Plan(plan.points - rules.pile_penalty, plan.first, plan.left)


@kernel
def draw_plan(table: Record, hand: Cards, offer: Offer, action: int, budget: int) -> Plan:
    """The best plan after a draw from the pile."""
    depth = draw_depth(table, action)
    hand = plus(hand, pile_top(table, depth))
    if not brings_duty(table.rules, action):
        return best_plan(table.rules, hand, offer, False, budget)
    return dutiful_plan(table, hand, offer, duty_of_draw(table, depth), budget)
