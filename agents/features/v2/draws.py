"""What the next card from the stock could add to a plan."""

from typing import NamedTuple

from rummy500.agents.features.estimates import quick_plan
from rummy500.agents.hands.outs import outs, partners
from rummy500.agents.hands.planner import Offer, Plan, usable_cards
from rummy500.env.compiling.intrinsics import lowest
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import is_meld
from rummy500.env.engine.cards import JOKER, Cards, has, plus, points_of, single, size_of
from rummy500.env.engine.state import Array, Record

_UNLIKELY = 0.01  # Expected copies in the stock, below which a card is not tried.


class _Gain(NamedTuple):
    points: int
    left: int  # A number of cards.
    opens: bool  # It starts with a new meld.


@kernel
def _planned_gain(rules: Record, hand: Cards, offer: Offer) -> _Gain:
    plan = quick_plan(rules, hand, offer)
    return _Gain(plan.points, size_of(plan.left), is_meld(plan.first))


@kernel
def _add_draws(chance: float, gain: _Gain, out: Record) -> None:
    out.draw_gain += chance * gain.points
    out.draw_helps += chance * (gain.points > 0)
    out.draw_opens += chance * gain.opens
    out.draw_goes_out += chance * (gain.left <= 1)
    out.draw_leaves_two += chance * (gain.left == 2)
    out.draw_leaves_three += chance * (gain.left == 3)


@kernel
def write_draw(table: Record, hand: Cards, plan: Plan, offer: Offer, in_stock: Array, out: Record) -> None:
    """Only the cards that the plan leaves are planned for again, which is far quicker and nearly the same."""
    rules = table.rules
    left = plan.left
    stock = max(table.stock_size, 1)
    offer = Offer(offer.wants, offer.own_jokers, offer.opened or plan.points > 0)
    tried = usable_cards(rules, left.once, offer) | (partners(rules, left.once) if left.jokers else 0) | 1 << JOKER
    board = tried | outs(rules, hand.once)  # The others extend a meld of the plan.
    out.draw_gain = out.draw_helps = out.draw_opens = 0
    out.draw_goes_out = out.draw_leaves_two = out.draw_leaves_three = 0
    rest = 1.0
    while board:
        card = lowest(board)
        board &= board - 1
        if in_stock[card] > _UNLIKELY:
            chance = in_stock[card] / stock
            rest -= chance
            if has(tried, card):
                gain = _planned_gain(rules, plus(left, single(card)), offer)
            else:
                gain = _Gain(points_of(rules, single(card)), size_of(left), False)
            _add_draws(chance, gain, out)
    _add_draws(max(rest, 0.0), _Gain(0, size_of(left) + 1, False), out)
