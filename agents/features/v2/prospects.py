"""Looks one draw ahead from a hand: at the stock, at the pile, and at what the next seat could do."""

import math

from rummy500.agents.features.estimates import mass, pair_chance, quick_plan
from rummy500.agents.hands.outs import outs, partners
from rummy500.agents.hands.planner import Offer, Plan, usable_cards
from rummy500.env.compiling.intrinsics import lowest
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import is_meld
from rummy500.env.engine.cards import (
    FULL_BOARD,
    JOKER,
    Cards,
    board_points,
    has,
    load,
    plus,
    points_of,
    single,
    size_of,
)
from rummy500.env.engine.melds import lay_offs
from rummy500.env.engine.state import Array, Record

_UNLIKELY = 0.01  # Expected copies in the stock, below which a card is not tried.
_MELD_CARDS = 3


@kernel
def _add_draws(chance: float, gain: float, left: int, opens: bool, out: Record) -> None:
    out.draw_gain += chance * gain
    out.draw_helps += chance * (gain > 0)
    out.draw_opens += chance * opens
    out.draw_goes_out += chance * (left <= 1)
    out.draw_leaves_two += chance * (left == 2)
    out.draw_leaves_three += chance * (left == 3)


@kernel
def write_draw(table: Record, hand: Cards, plan: Plan, offer: Offer, in_stock: Array, out: Record) -> None:
    """Only the cards that the plan leaves are planned for again, which is far quicker and nearly the same."""
    rules = table.rules
    left = plan.left
    stock = max(table.stock_size, 1)
    offer = Offer(offer.wants, offer.own_jokers, offer.opened or plan.points > 0)
    tried = usable_cards(rules, left.once, offer) | (partners(rules, left.once) if left.jokers else 0) | 1 << JOKER
    extending = outs(rules, hand.once) & ~tried
    rest = 1.0
    board = tried | extending
    while board:
        card = lowest(board)
        board &= board - 1
        if in_stock[card] > _UNLIKELY:
            chance = in_stock[card] / stock
            rest -= chance
            after = Plan(points_of(rules, single(card)), plan.first, left)
            if has(tried, card):
                after = quick_plan(rules, plus(left, single(card)), offer)
            _add_draws(chance, float(after.points), size_of(after.left), has(tried, card) and is_meld(after.first), out)
    _add_draws(max(rest, 0.0), 0.0, size_of(left) + 1, False, out)


@kernel
def write_pile(table: Record, both: Cards, plan: Plan, with_pile: Plan, estimates: Record, out: Record) -> None:
    """What the pile would give the mover, if it is still there at its next turn. `both` is the hand and the pile."""
    rules = table.rules
    melding = outs(rules, both.once)
    out.later_pile = melding & both.once != 0 or (both.jokers > 0 and partners(rules, both.once) & both.once != 0)
    out.later_pile_gain = with_pile.points - plan.points
    out.later_pile_burden = points_of(rules, with_pile.left) - points_of(rules, plan.left)
    out.later_pile_fed = mass(estimates.others_hold[:], melding & ~both.once)
    out.later_pile_drawn = mass(estimates.in_stock[:], melding & ~both.once) / max(table.stock_size, 1)


@kernel
def write_pairs(table: Record, board: int, estimates: Record, out: Array) -> None:
    """For each of these cards, the rough chance that the next seat holds two that meld with it."""
    while board:
        card = lowest(board)
        board &= board - 1
        out[card] = pair_chance(table.rules, estimates.next_holds[:], card)


@kernel
def _points_mass(rules: Record, by_card: Array, board: int) -> float:
    total = 0.0
    while board:
        card = lowest(board)
        board &= board - 1
        total += by_card[card] * board_points(rules, 1 << card)
    return total


@kernel
def write_threat(table: Record, offer: Offer, pile: Cards, pairs: Array, estimates: Record, out: Record) -> None:
    """What the next seat could do. `pairs` is from `write_pairs`."""
    rules = table.rules
    holds = estimates.next_holds[:]
    seat = table.seats[estimates.next_seat]
    fitting = lay_offs(offer.wants) | offer.wants.swaps
    out.fit_chance = mass(estimates.in_stock[:], fitting) / max(table.stock_size, 1)
    out.next_fits = mass(holds, fitting)
    out.next_fits_share = out.next_fits / max(seat.hand_size, 1)
    shown = plus(load(seat.known), pile)
    completing = outs(rules, shown.once)
    may_lack = completing & shown.once == 0 and shown.jokers == 0
    completing &= FULL_BOARD & ~pile.once
    none = may_lack * (1 - holds[JOKER]) * math.exp(-mass(pairs, pile.once) - mass(holds, completing))
    melded = _MELD_CARDS * (_points_mass(rules, pairs, pile.once) + _points_mass(rules, holds, completing))
    out.next_takes = 1 - none
    out.next_takes_points = (1 - none) * points_of(rules, pile)
    out.next_takes_melded = melded
