"""Numbers that describe one legal move: the hand that it leaves, and what it offers the others."""

import numpy as np

from rummy500.agents.features.estimates import FEATURE_BUDGET, mass, pair_chance, quick_plan, seat_plan
from rummy500.agents.features.v1.columns import MOVE_COLUMNS, POINTS
from rummy500.agents.hands.outs import neighbours, outs, partners, run_outs, same_rank
from rummy500.agents.hands.planner import Offer, Plan, draw_plan, move_points, offer_after
from rummy500.env.compiling.intrinsics import popcount
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import (
    ACTIONS,
    DRAW_STOCK,
    DRAW_TOP,
    RUN,
    SET,
    hand_after,
    is_discard,
    is_draw,
    is_lay_off,
    is_swap,
    spent,
)
from rummy500.env.engine.cards import (
    FULL_BOARD,
    JOKER,
    Cards,
    board_of,
    board_points,
    has,
    load,
    minus,
    plus,
    points_of,
    single,
    size_of,
)
from rummy500.env.engine.legal import may_lay_off, settles
from rummy500.env.engine.melds import lay_offs
from rummy500.env.engine.moves import draw_depth, pile_top
from rummy500.env.engine.state import Record, as_int

_MOVE_SIZE = MOVE_COLUMNS.size


@kernel
def _write_hand(table: Record, hand: Cards, plan: Plan, offer: Offer, out: Record) -> None:
    rules = table.rules
    left = plan.left
    melded = outs(rules, hand.once) & hand.once
    out.hand_size = size_of(hand)
    out.hand_points = points_of(rules, hand)
    out.goes_out = size_of(hand) == 0
    out.can_go_out = size_of(left) <= 1
    out.nearly_out = size_of(left) == 2
    out.left_size = size_of(left)
    out.left_points = points_of(rules, left)
    out.left_jokers = left.jokers
    out.natural_melds = board_points(rules, melded)
    out.can_meld = melded != 0 or (hand.jokers > 0 and partners(rules, hand.once) & hand.once != 0)
    out.fitting = board_points(rules, hand.once & lay_offs(offer.wants))


@kernel
def _write_prospects(table: Record, hand: Cards, plan: Plan, offer: Offer, estimates: Record, out: Record) -> None:
    """The cards that would help the hand, and where they probably are."""
    rules = table.rules
    left = plan.left.once
    in_stock = estimates.in_stock[:]
    wanted = outs(rules, left) & ~hand.once
    near = partners(rules, left)
    out.outs = mass(in_stock, wanted)
    out.out_points = mass(estimates.stock_points[:], wanted)
    out.run_outs = mass(in_stock, run_outs(rules, left))
    out.all_outs = mass(in_stock, outs(rules, hand.once))
    out.blocked_outs = mass(estimates.others_hold[:], wanted)
    out.pile_outs = board_points(rules, wanted & table.pile_cards.once)
    out.fit_draws = mass(in_stock, lay_offs(offer.wants) | offer.wants.swaps)
    out.partner_draws = mass(estimates.stock_points[:], near)
    out.loose = popcount(left & ~near)
    out.loose_points = board_points(rules, left & ~near)
    shown = outs(rules, left & table.seats[table.player].known.once)
    out.secret_outs = mass(estimates.others_hold[:], wanted & ~shown)


@kernel
def _write_card(table: Record, card: int, rest: Cards, estimates: Record, out: Record) -> None:
    """How a card relates to the rest of the hand, and what the next player could do with it."""
    rules = table.rules
    bit = (1 << card) & FULL_BOARD
    known = load(table.seats[estimates.next_seat].known)
    out.card_points = points_of(rules, single(card))
    out.card_exposed = has(board_of(load(table.seats[table.player].known)), card)
    out.next_pile_outs = mass(estimates.next_holds[:], outs(rules, known.once | table.pile_cards.once | bit))
    if card == JOKER:
        return
    near = partners(rules, bit)
    out.card_fits = has(table.wants.low | table.wants.high | table.wants.sets, card)
    out.card_swaps = has(table.wants.swaps, card)
    out.card_in_meld = has(outs(rules, rest.once), card)
    out.next_can_lay = out.card_fits * may_lay_off(rules, table.seats[estimates.next_seat].opened)
    out.card_rank_mates = popcount(same_rank(bit) & rest.once)
    out.card_next_to = popcount(neighbours(bit, 1) & rest.once)
    out.card_near = popcount(neighbours(bit, 2) & rest.once)
    out.card_partners = mass(estimates.in_stock[:], near)
    out.pile_partners = popcount(near & table.pile_cards.once)
    out.next_partners = mass(estimates.next_holds[:], near)
    out.next_pair = pair_chance(rules, estimates.next_holds[:], card)
    out.next_pile_pair = pair_chance(rules, estimates.next_or_pile[:], card)
    out.others_pair = pair_chance(rules, estimates.others_hold[:], card)


@kernel
def _as_in_column(points: float) -> float:
    """Points, rounded as a column holds them. The released values of `next_gain` have this rounding in them."""
    return POINTS * np.float64(np.float32(points * (1 / POINTS)))


@kernel
def _write_gift(table: Record, card: int, estimates: Record, state: Record, out: Record) -> None:
    """What a discard adds to the points that the next player is known to be able to lay."""
    known = load(table.seats[estimates.next_seat].known)
    pile = load(table.pile_cards)
    wants = table.wants
    fits = wants.low | wants.high | wants.sets | wants.swaps
    if has(partners(table.rules, known.once | pile.once | fits) | fits | 1 << JOKER, card):
        known = plus(known, single(card))
        alone = seat_plan(table, estimates.next_seat, known)
        out.next_gain = alone.points - _as_in_column(state.next_plan_points)
        with_pile = seat_plan(table, estimates.next_seat, plus(known, pile))
        out.next_pile_gain = with_pile.points - _as_in_column(state.next_pile_plan_points)


@kernel
def _write_opening(table: Record, hand: Cards, action: int, opened: int, estimates: Record, out: Record) -> None:
    """Who could use the places that a table move opens. `hand` is the hand after it."""
    named = ACTIONS[action].named if table.rules.joker_swap else 0
    pile = table.pile_cards.once
    out.opens_to_others = mass(estimates.others_hold[:], opened)
    out.opens_to_stock = mass(estimates.in_stock[:], opened)
    out.opens_to_pile = popcount(opened & pile)
    out.opens_to_self = popcount(opened & hand.once)
    out.joker_to_others = mass(estimates.others_hold[:], named)
    out.joker_to_stock = mass(estimates.in_stock[:], named)
    out.joker_to_pile = popcount(named & pile)
    out.joker_to_self = popcount(named & hand.once)
    out.exposed_spent = popcount(ACTIONS[action].real & table.seats[table.player].known.once)


@kernel
def _write_draw(table: Record, hand: Cards, offer: Offer, action: int, estimates: Record, out: Record) -> Plan:
    depth = draw_depth(table, action)
    taken = pile_top(table, depth)
    plan = draw_plan(table, hand, offer, action, FEATURE_BUDGET)
    out.top = action == DRAW_TOP
    out.pile = action != DRAW_TOP
    out.depth = depth
    out.points = points_of(table.rules, taken)
    out.jokers_moved = taken.jokers
    _write_card(table, as_int(table.pile[table.pile_size - depth]), hand, estimates, out)
    return plan


@kernel
def _plan_without(rules: Record, hand: Cards, now: Plan, offer: Offer, action: int) -> Plan:
    """The plan for the hand after a move. Discarding a card that the old plan had no use for needs no new search."""
    if is_discard(action) and ACTIONS[action].real & now.left.once and size_of(now.left) > 2:
        return Plan(now.points, now.first, minus(now.left, spent(action)))
    return quick_plan(rules, hand, offer)


@kernel
def write_move(
    table: Record, hand: Cards, now: Plan, offer: Offer, action: int, estimates: Record, state: Record, out: Record
) -> Plan:
    """`now` is the mover's plan before the move, and `state` its state's columns. Returns the plan after it."""
    rules = table.rules
    plan = now
    laid = 0
    for i in range(_MOVE_SIZE):
        out.values[i] = 0
    if action == DRAW_STOCK:
        out.stock = 1
    elif is_draw(action):
        plan = _write_draw(table, hand, offer, action, estimates, out)
        hand = plus(hand, pile_top(table, draw_depth(table, action)))
    else:
        kind = ACTIONS[action].kind
        card = as_int(ACTIONS[action].card)
        out.run = kind == RUN
        out.set = kind == SET
        out.lay_off = is_lay_off(action)
        out.swap = is_swap(action)
        out.discard = is_discard(action)
        out.jokers_moved = ACTIONS[action].jokers
        out.shirks = table.owes and (is_discard(action) or not settles(rules, hand, load(table.duty_cards), action))
        hand = hand_after(hand, action)
        if is_discard(action):
            _write_card(table, card, hand, estimates, out)
            _write_gift(table, card, estimates, state, out)
        else:
            laid = move_points(rules, action, offer.own_jokers)
            before = lay_offs(offer.wants)
            offer = offer_after(rules, offer, action)
            _write_opening(table, hand, action, lay_offs(offer.wants) & ~before, estimates, out)
            out.points = laid
        plan = _plan_without(rules, hand, now, offer, action)
    out.plan_change = laid + plan.points - now.points
    _write_hand(table, hand, plan, offer, out)
    _write_prospects(table, hand, plan, offer, estimates, out)
    return plan
