"""What the next card from the stock could add to a plan."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.features.estimates import quick_plan
from rummy500.agents.hands.outs import outs, partners
from rummy500.agents.hands.planner import Offer, Plan, usable_cards
from rummy500.env.compiling.intrinsics import lowest, scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import is_meld
from rummy500.env.engine.cards import JOKER, Cards, has, plus, points_of, single, size_of
from rummy500.env.engine.state import Record, record

_MANY_LEFT = 4
# Chances, summed by what the draw does. Picking a sum by its index is quicker than branching.
_TALLY = record(
    points=np.float64, by_helps=(np.float64, 2), by_opens=(np.float64, 2), by_left=(np.float64, _MANY_LEFT + 1)
)


class _Gain(NamedTuple):
    points: int
    left: int  # A number of cards.
    opens: bool  # It starts with a new meld.


@kernel
def _planned_gain(rules: Record, hand: Cards, offer: Offer) -> _Gain:
    plan = quick_plan(rules, hand, offer)
    return _Gain(plan.points, size_of(plan.left), is_meld(plan.first))


@kernel
def _add_draws(chance: float, gain: _Gain, tally: Record) -> None:
    tally.points += chance * gain.points
    tally.by_helps[np.uint64(gain.points > 0)] += chance
    tally.by_opens[np.uint64(gain.opens)] += chance
    tally.by_left[np.uint64(min(max(gain.left, 1), _MANY_LEFT))] += chance


@kernel
def _clear(tally: Record) -> None:
    tally.points = tally.by_helps[0] = tally.by_helps[1] = tally.by_opens[0] = tally.by_opens[1] = 0
    for left in range(_MANY_LEFT + 1):
        tally.by_left[left] = 0


@kernel
def _write_tally(tally: Record, out: Record) -> None:
    out.draw_gain = tally.points
    out.draw_helps = tally.by_helps[1]
    out.draw_opens = tally.by_opens[1]
    out.draw_goes_out = tally.by_left[1]
    out.draw_leaves_two = tally.by_left[2]
    out.draw_leaves_three = tally.by_left[3]


@kernel
def write_draw(table: Record, hand: Cards, plan: Plan, offer: Offer, estimates: Record, out: Record) -> None:
    """Only the cards that the plan leaves are planned for again, which is far quicker and nearly the same."""
    rules = table.rules
    left = plan.left
    stock = max(table.stock_size, 1)
    offer = Offer(offer.wants, offer.own_jokers, offer.opened or plan.points > 0)
    tried = usable_cards(rules, left.once, offer) | (partners(rules, left.once) if left.jokers else 0) | 1 << JOKER
    board = (tried | outs(rules, hand.once)) & estimates.likely  # The others extend a meld of the plan.
    tally = scratch(1, _TALLY)[0]
    _clear(tally)
    rest = 1.0
    while board:
        card = lowest(board)
        board &= board - 1
        chance = estimates.in_stock[card] / stock
        rest -= chance
        if has(tried, card):
            gain = _planned_gain(rules, plus(left, single(card)), offer)
        else:
            gain = _Gain(points_of(rules, single(card)), size_of(left), False)
        _add_draws(chance, gain, tally)
    _add_draws(max(rest, 0.0), _Gain(0, size_of(left) + 1, False), tally)
    _write_tally(tally, out)
