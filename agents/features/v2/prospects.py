"""What the pile and the table could give the mover later, and the next seat sooner."""

import math

from rummy500.agents.features.estimates import mass, pair_chance
from rummy500.agents.hands.outs import outs, partners
from rummy500.agents.hands.planner import Offer, Plan
from rummy500.env.compiling.intrinsics import lowest
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import FULL_BOARD, JOKER, Cards, board_points, load, plus, points_of
from rummy500.env.engine.melds import lay_offs
from rummy500.env.engine.state import MIN_MELD, Array, Record


@kernel
def write_pile_outs(table: Record, both: Cards, estimates: Record, out: Record) -> None:
    """What would meld with the pile, if it is still there at the mover's next turn. `both` is the hand and the pile."""
    rules = table.rules
    melding = outs(rules, both.once)
    out.later_pile = melding & both.once != 0 or (both.jokers > 0 and partners(rules, both.once) & both.once != 0)
    out.later_pile_fed = mass(estimates.others_hold[:], melding & ~both.once)
    out.later_pile_drawn = mass(estimates.in_stock[:], melding & ~both.once) / max(table.stock_size, 1)


@kernel
def write_pile_gain(rules: Record, plan: Plan, with_pile: Plan, out: Record) -> None:
    out.later_pile_gain = with_pile.points - plan.points
    out.later_pile_burden = points_of(rules, with_pile.left) - points_of(rules, plan.left)


@kernel
def write_fits(table: Record, offer: Offer, estimates: Record, out: Record) -> None:
    """Where the cards that the table would take probably are."""
    fitting = lay_offs(offer.wants) | offer.wants.swaps
    out.fit_chance = mass(estimates.in_stock[:], fitting) / max(table.stock_size, 1)
    out.next_fits = mass(estimates.next_holds[:], fitting)
    out.next_fits_share = out.next_fits / max(table.seats[estimates.next_seat].hand_size, 1)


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
def write_threat(table: Record, pile: Cards, pairs: Array, estimates: Record, out: Record) -> None:
    """What the next seat could do with this pile. `pairs` is from `write_pairs`."""
    rules = table.rules
    holds = estimates.next_holds[:]
    seat = table.seats[estimates.next_seat]
    shown = plus(load(seat.known), pile)
    completing = outs(rules, shown.once)
    may_lack = completing & shown.once == 0 and shown.jokers == 0
    completing &= FULL_BOARD & ~pile.once
    none = may_lack * (1 - holds[JOKER]) * math.exp(-mass(pairs, pile.once) - mass(holds, completing))
    melded = MIN_MELD * (_points_mass(rules, pairs, pile.once) + _points_mass(rules, holds, completing))
    out.next_takes = 1 - none
    out.next_takes_points = (1 - none) * points_of(rules, pile)
    out.next_takes_melded = melded
