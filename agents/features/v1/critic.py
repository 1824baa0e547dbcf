"""Numbers about the hidden cards, for the critic alone.

The critic judges whole games: true ones in training, and in search ones sampled from a view. No policy sees these.
"""

import numpy as np

from rummy500.agents.features.estimates import quick_plan
from rummy500.agents.features.v1.columns import HAND_COLUMNS
from rummy500.agents.hands.outs import count_in, outs, partners
from rummy500.agents.hands.planner import offer_for
from rummy500.env.compiling.intrinsics import popcount, scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import Cards, board_points, load, minus, plus, points_of, single, size_of
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.melds import lay_offs
from rummy500.env.engine.sampling import unseen_cards
from rummy500.env.engine.state import DRAW, Array, Record, as_int
from rummy500.env.observations.write import seat_after

_HAND = HAND_COLUMNS.raw
_HAND_SIZE = HAND_COLUMNS.size
_HAND_FACTORS = HAND_COLUMNS.factors
HANDS_SIZE = 3 * _HAND_SIZE  # The mover, the next seat, and the mean of the rest.


@kernel
def _with_stock_card(game: Record, hand: Cards, depth: int) -> Cards:
    size = game.table.stock_size
    return plus(hand, single(as_int(game.stock[size - 1 - depth]))) if depth < size else hand


@kernel
def _write_hand(game: Record, seat: int, stock: Cards, out: Record) -> None:
    table = game.table
    rules = table.rules
    hand = load(game.hands[seat])
    offer = offer_for(table, seat)
    plan = quick_plan(rules, hand, offer)
    pile = load(table.pile_cards)
    left = plan.left
    wanted = outs(rules, left.once)
    out.points = points_of(rules, hand)
    out.jokers = hand.jokers
    out.plan = plan.points
    out.left = size_of(left)
    out.left_points = points_of(rules, left)
    out.can_go_out = size_of(left) <= 1
    out.loose = popcount(left.once & ~partners(rules, left.once))
    out.outs = count_in(stock, wanted)
    out.out_points = board_points(rules, wanted & stock.once)
    out.fits = board_points(rules, hand.once & lay_offs(offer.wants))
    with_pile = quick_plan(rules, plus(hand, pile), offer)
    out.pile_plan = with_pile.points - plan.points
    out.pile_left = size_of(with_pile.left)
    out.can_meld = with_pile.first >= 0
    top = plus(hand, single(as_int(table.pile[table.pile_size - 1]))) if table.pile_size else hand
    out.with_top = quick_plan(rules, top, offer).points - plan.points

    # The cards that the seat will get if everybody draws from the stock.
    turn = (seat - table.player - (table.phase != DRAW)) % rules.players
    drawn = _with_stock_card(game, hand, turn)
    one = quick_plan(rules, drawn, offer)
    two = quick_plan(rules, _with_stock_card(game, drawn, turn + rules.players), offer)
    out.with_draw = one.points - plan.points
    out.draw_goes_out = size_of(one.left) <= 1
    out.with_two = two.points - one.points
    out.two_go_out = size_of(two.left) <= 2
    skipped = _with_stock_card(game, hand, turn - 1 if turn else 1)
    out.with_skipped = quick_plan(rules, skipped, offer).points - plan.points
    out.pile_and_draw = board_points(rules, outs(rules, drawn.once | pile.once) & (drawn.once | pile.once))


@kernel
def write_hands(game: Record, out: Array) -> None:
    """Writes `HANDS_SIZE` scaled numbers."""
    table = game.table
    numbers = scratch(1, _HAND)[0]
    stock = unseen_cards(table, mover_hand(game), as_int(table.player))
    for seat in range(table.rules.players):
        if seat != table.player:
            stock = minus(stock, minus(load(game.hands[seat]), load(table.seats[seat].known)))
    for i in range(HANDS_SIZE):
        out[i] = 0
    for offset in range(table.rules.players):
        _write_hand(game, seat_after(table, as_int(table.player), offset), stock, numbers)
        at = min(offset, 2) * _HAND_SIZE
        share = 1.0 if offset < 2 else 1 / (table.rules.players - 2)
        for i in range(_HAND_SIZE):
            out[at + i] += share * np.float32(numbers.values[i] * _HAND_FACTORS[i])
