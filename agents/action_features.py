"""Numbers that describe one legal move: the hand that it leaves, and what it offers the others."""

from rummy500.agents.heuristics import draw_plan
from rummy500.agents.outlook import FEATURE_BUDGET, mass, pair_chance, quick_plan, seat_plan
from rummy500.agents.outs import neighbours, outs, partners, run_outs, same_rank
from rummy500.agents.planner import Chances, Plan, chances_after, move_points
from rummy500.agents.state_features import POINTS, SOME_CARDS
from rummy500.agents.vectors import vector_record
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
from rummy500.env.engine.jit import kernel
from rummy500.env.engine.legal import may_lay_off, settles
from rummy500.env.engine.machine import popcount
from rummy500.env.engine.melds import lay_offs
from rummy500.env.engine.moves import draw_depth, pile_top
from rummy500.env.engine.state import Record

_FEW = 3.0
_CARD_POINTS = 10.0

MOVE_NAMES = (
    *("stock", "top", "pile", "run", "set", "lay_off", "swap", "discard", "points", "jokers_moved", "shirks"),
    # The hand after the move, and what is `left` of it once all that can be laid is laid.
    *("hand_size", "hand_points", "goes_out", "plan_change", "left_size", "left_points", "left_jokers"),
    *("can_go_out", "nearly_out", "can_meld", "natural_melds", "fitting"),
    *("outs", "out_points", "run_outs", "all_outs", "blocked_outs", "pile_outs", "fit_draws", "partner_draws"),
    *("loose", "loose_points", "secret_outs"),
    # The card drawn from the top, or discarded.
    *("card_points", "card_fits", "card_swaps", "card_in_meld", "card_rank_mates", "card_next_to", "card_near"),
    *("card_partners", "card_exposed", "next_pair", "next_pile_pair", "next_partners", "others_pair", "pile_partners"),
    *("next_gain", "next_pile_gain", "next_pile_outs", "next_can_lay"),
    # What a meld, lay-off or swap opens.
    *("opens_to_others", "opens_to_stock", "opens_to_pile", "opens_to_self", "joker_to_others", "joker_to_stock"),
    *("joker_to_pile", "joker_to_self", "exposed_spent", "depth"),
)
MOVE = vector_record(MOVE_NAMES)
MOVE_SIZE = len(MOVE_NAMES)


@kernel
def _write_hand(table: Record, hand: Cards, plan: Plan, chances: Chances, out: Record) -> None:
    rules, left = table.rules, plan.left
    melded = outs(rules, hand.once) & hand.once
    out.hand_size, out.hand_points = size_of(hand) / SOME_CARDS, points_of(rules, hand) / POINTS
    out.goes_out, out.can_go_out, out.nearly_out = size_of(hand) == 0, size_of(left) <= 1, size_of(left) == 2
    out.left_size, out.left_points = size_of(left) / SOME_CARDS, points_of(rules, left) / POINTS
    out.left_jokers, out.natural_melds = left.jokers, board_points(rules, melded) / POINTS
    out.can_meld = melded != 0 or (hand.jokers > 0 and partners(rules, hand.once) & hand.once != 0)
    out.fitting = board_points(rules, hand.once & lay_offs(chances.wants)) / (2 * _CARD_POINTS)


@kernel
def _write_prospects(table: Record, hand: Cards, plan: Plan, chances: Chances, outlook: Record, out: Record) -> None:
    """The cards that would help the hand, and where they probably are."""
    rules, left, in_stock = table.rules, plan.left.once, outlook.in_stock[:]
    wanted, near = outs(rules, left) & ~hand.once, partners(rules, left)
    out.outs, out.out_points = mass(in_stock, wanted) / _FEW, mass(outlook.stock_points[:], wanted) / (_FEW * 10)
    out.run_outs = mass(in_stock, run_outs(rules, left)) / _FEW
    out.all_outs = mass(in_stock, outs(rules, hand.once)) / _FEW
    out.blocked_outs = mass(outlook.others_hold[:], wanted)
    out.pile_outs = board_points(rules, wanted & table.pile_cards.once) / _CARD_POINTS
    out.fit_draws = mass(in_stock, lay_offs(chances.wants) | chances.wants.swaps) / _FEW
    out.partner_draws = mass(outlook.stock_points[:], near) / (2 * POINTS)
    out.loose, out.loose_points = popcount(left & ~near) / _FEW, board_points(rules, left & ~near) / (_FEW * 10)
    shown = outs(rules, left & table.seats[table.player].known.once)
    out.secret_outs = mass(outlook.others_hold[:], wanted & ~shown)


@kernel
def _write_card(table: Record, card: int, rest: Cards, outlook: Record, out: Record) -> None:
    """How a card relates to the rest of the hand, and what the next player could do with it."""
    rules, bit, known = table.rules, (1 << card) & FULL_BOARD, load(table.seats[outlook.next_seat].known)
    out.card_points = points_of(rules, single(card)) / _CARD_POINTS
    out.card_exposed = has(board_of(load(table.seats[table.player].known)), card)
    out.next_pile_outs = mass(outlook.next_holds[:], outs(rules, known.once | table.pile_cards.once | bit))
    if card == JOKER:
        return
    near = partners(rules, bit)
    out.card_fits = has(table.wants.low | table.wants.high | table.wants.sets, card)
    out.card_swaps, out.card_in_meld = has(table.wants.swaps, card), has(outs(rules, rest.once), card)
    out.next_can_lay = out.card_fits * may_lay_off(rules, table.seats[outlook.next_seat].opened)
    out.card_rank_mates = popcount(same_rank(bit) & rest.once)
    out.card_next_to, out.card_near = popcount(neighbours(bit, 1) & rest.once), popcount(neighbours(bit, 2) & rest.once)
    out.card_partners, out.pile_partners = (
        mass(outlook.in_stock[:], near) / _FEW,
        popcount(near & table.pile_cards.once),
    )
    out.next_partners = mass(outlook.next_holds[:], near)
    out.next_pair = _FEW * pair_chance(rules, outlook.next_holds[:], card)
    out.next_pile_pair = _FEW * pair_chance(rules, outlook.next_or_pile[:], card)
    out.others_pair = pair_chance(rules, outlook.others_hold[:], card)


@kernel
def _write_gift(table: Record, card: int, outlook: Record, state: Record, out: Record) -> None:
    """What a discard adds to the points that the next player is known to be able to lay."""
    known, pile, wants = load(table.seats[outlook.next_seat].known), load(table.pile_cards), table.wants
    fits = wants.low | wants.high | wants.sets | wants.swaps
    if has(partners(table.rules, known.once | pile.once | fits) | fits | 1 << JOKER, card):
        known = plus(known, single(card))
        out.next_gain = seat_plan(table, outlook.next_seat, known).points / POINTS - state.next_plan_points
        with_pile = seat_plan(table, outlook.next_seat, plus(known, pile))
        out.next_pile_gain = with_pile.points / POINTS - state.next_pile_plan_points


@kernel
def _write_opening(table: Record, hand: Cards, action: int, opened: int, outlook: Record, out: Record) -> None:
    """Who could use the places that a table move opens. `hand` is the hand after it."""
    named, pile = ACTIONS[action].named if table.rules.joker_swap else 0, table.pile_cards.once
    out.opens_to_others, out.opens_to_stock = mass(outlook.others_hold[:], opened), mass(outlook.in_stock[:], opened)
    out.opens_to_pile, out.opens_to_self = popcount(opened & pile), popcount(opened & hand.once)
    out.joker_to_others, out.joker_to_stock = mass(outlook.others_hold[:], named), mass(outlook.in_stock[:], named)
    out.joker_to_pile, out.joker_to_self = popcount(named & pile), popcount(named & hand.once)
    out.exposed_spent = popcount(ACTIONS[action].real & table.seats[table.player].known.once) / _FEW


@kernel
def _write_draw(table: Record, hand: Cards, chances: Chances, action: int, outlook: Record, out: Record) -> Plan:
    depth = draw_depth(table, action)
    taken, plan = pile_top(table, depth), draw_plan(table, hand, chances, action, FEATURE_BUDGET)
    out.top, out.pile, out.depth = action == DRAW_TOP, action != DRAW_TOP, depth / SOME_CARDS
    out.points, out.jokers_moved = points_of(table.rules, taken) / POINTS, taken.jokers
    _write_card(table, table.pile[table.pile_size - depth] + 0, hand, outlook, out)
    return plan


@kernel
def _plan_without(rules: Record, hand: Cards, now: Plan, chances: Chances, action: int) -> Plan:
    """The plan for the hand after a move. Discarding a card that the old plan had no use for needs no new search."""
    if is_discard(action) and ACTIONS[action].real & now.left.once and size_of(now.left) > 2:
        return Plan(now.points, now.first, minus(now.left, spent(action)))
    return quick_plan(rules, hand, chances)


@kernel
def write_move(
    table: Record, hand: Cards, now: Plan, chances: Chances, action: int, outlook: Record, state: Record, out: Record
) -> None:
    """`now` is what the mover could lay before the move, and `state` its finished state features."""
    rules, plan, laid = table.rules, now, 0
    for i in range(MOVE_SIZE):
        out.values[i] = 0
    if action == DRAW_STOCK:
        out.stock = 1
    elif is_draw(action):
        plan = _write_draw(table, hand, chances, action, outlook, out)
        hand = plus(hand, pile_top(table, draw_depth(table, action)))
    else:
        kind, card = ACTIONS[action].kind, ACTIONS[action].card + 0
        out.run, out.set, out.lay_off, out.swap = kind == RUN, kind == SET, is_lay_off(action), is_swap(action)
        out.discard, out.jokers_moved = is_discard(action), ACTIONS[action].jokers
        out.shirks = table.owes and (is_discard(action) or not settles(rules, hand, load(table.duty_cards), action))
        hand = hand_after(hand, action)
        if is_discard(action):
            _write_card(table, card, hand, outlook, out)
            _write_gift(table, card, outlook, state, out)
        else:
            laid, before = move_points(rules, action, chances.own_jokers), lay_offs(chances.wants)
            chances = chances_after(rules, chances, action)
            _write_opening(table, hand, action, lay_offs(chances.wants) & ~before, outlook, out)
            out.points = laid / POINTS
        plan = _plan_without(rules, hand, now, chances, action)
    out.plan_change = (laid + plan.points - now.points) / (POINTS / 2)
    _write_hand(table, hand, plan, chances, out)
    _write_prospects(table, hand, plan, chances, outlook, out)
