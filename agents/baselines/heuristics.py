"""How the baselines choose a move. The levels differ only in their habits."""

import numpy as np

from rummy500.agents.hands.outs import count_in, outs
from rummy500.agents.hands.planner import (
    IMPOSSIBLE,
    Offer,
    Plan,
    best_plan,
    draw_plan,
    dutiful_plan,
    offer_for,
    plan_after,
    usable_cards,
)
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import (
    ACTION_COUNT,
    ACTIONS,
    DRAW_STOCK,
    DRAW_TOP,
    NO_ACTION,
    hand_after,
    is_discard,
    spent,
)
from rummy500.env.engine.cards import FULL_BOARD, JOKER, Cards, has, list_cards, load, plus, points_of, single
from rummy500.env.engine.legal import is_listed, list_legal, wants_any_meld
from rummy500.env.engine.melds import lay_offs, load_wants
from rummy500.env.engine.moves import draw_depth
from rummy500.env.engine.sampling import unseen_cards
from rummy500.env.engine.state import DRAW, MAX_CARDS, Array, Record, as_int, record
from rummy500.env.engine.streams import below, uniform

HABITS = record(
    at_random=np.bool_,  # Every move is a uniform choice, and the other habits are unused.
    tries=np.int64,  # Unseen cards tried in place of the stock's.
    forgets=np.float64,  # The chance, before each meld, lay-off or swap, of discarding instead.
    careless=np.float64,  # The chance of a random discard.
    # The rest are in points.
    top_margin=np.float64,  # What the top card must gain over the stock.
    pile_margin=np.float64,  # What a larger draw must gain over the stock.
    out_worth=np.float64,  # In a draw: each unseen card that would then complete a meld.
    pile_risk=np.float64,  # Each point left in the hand, divided by the size of the smallest other hand.
    card_worth=np.float64,  # Each card taken beyond the first.
    keep_outs=np.float64,  # In a discard: each such unseen card that is given up.
    shed=np.float64,  # Each point that leaves the hand.
    caution=np.float64,  # A discard that the table would take.
)

# Combinations of melds tried: in play, which is exhaustive for all but huge hands, and to size up a draw.
PLAY_BUDGET = 4096
TRYOUT_BUDGET = 32
_JOKER_KEEP = 1e6
_HELD_OUT = 2  # A card of a finished meld counts as this many unseen cards that would finish one.


@kernel
def _worth(table: Record, plan: Plan, unseen: Cards, habits: Record) -> float:
    return plan.points + habits.out_worth * count_in(unseen, outs(table.rules, plan.left.once))


@kernel
def _stock_worth(table: Record, hand: Cards, offer: Offer, unseen: Cards, habits: Record, stream: Record) -> float:
    """The mean worth of the hand with each of a few unseen cards."""
    pool = scratch(MAX_CARDS, np.int8)
    count = list_cards(unseen, pool)
    tries = min(habits.tries, count)
    usable = usable_cards(table.rules, hand.once, offer)
    stuck = hand.jokers == 0 and hand.once & usable == 0
    useless = FULL_BOARD & ~usable if stuck else 0  # With one of these there is still nothing to lay.
    total = 0.0
    for tried in range(tries):
        place = below(stream, count - tried)
        card = as_int(pool[place])
        pool[place] = pool[count - tried - 1]
        drawn = plus(hand, single(card))
        if has(useless, card):
            plan = Plan(0, NO_ACTION, drawn)
        else:
            plan = best_plan(table.rules, drawn, offer, False, TRYOUT_BUDGET)
        total += _worth(table, plan, unseen, habits)
    return total / tries


@kernel
def smallest_other_hand(table: Record) -> int:
    smallest = MAX_CARDS
    for seat in range(table.rules.players):
        if seat != table.player:
            smallest = min(smallest, table.seats[seat].hand_size)
    return smallest


@kernel
def _choose_draw(table: Record, hand: Cards, legal: Array, count: int, habits: Record, stream: Record) -> int:
    rules = table.rules
    offer = offer_for(table, as_int(table.player))
    unseen = unseen_cards(table, hand, as_int(table.player))
    now = best_plan(rules, hand, offer, False, TRYOUT_BUDGET)
    idle = _worth(table, now, unseen, habits)
    tries_stock = habits.tries > 0 and table.stock_size > 0
    choice = DRAW_STOCK
    best = _stock_worth(table, hand, offer, unseen, habits, stream) if tries_stock else idle
    for i in range(1, count):
        action = as_int(legal[i])
        plan = draw_plan(table, hand, offer, action, TRYOUT_BUDGET)
        worth = _worth(table, plan, unseen, habits)
        if action == DRAW_TOP:
            worth = worth - habits.top_margin if worth > idle else IMPOSSIBLE
        else:
            burden = points_of(rules, plan.left) - points_of(rules, now.left)
            worth -= habits.pile_margin + habits.pile_risk * burden / smallest_other_hand(table)
            worth += habits.card_worth * (draw_depth(table, action) - 1)
        if worth > best:
            choice = action
            best = worth
    return choice


@kernel
def _choose_table_move(table: Record, hand: Cards, legal: Array, count: int) -> int:
    """The first move of the plan that scores most, or NO_ACTION. `legal` starts with `count` table moves."""
    rules = table.rules
    offer = offer_for(table, as_int(table.player))
    if table.owes:
        plan = dutiful_plan(table, hand, offer, load(table.duty_cards), PLAY_BUDGET)
    else:
        plan = best_plan(rules, hand, offer, False, PLAY_BUDGET)
    if is_listed(legal, count, plan.first):
        return plan.first
    choice = NO_ACTION
    bound = table.owes and rules.pile_penalty == 0
    best = IMPOSSIBLE - 1 if bound else 0
    must_meld = bound and wants_any_meld(load(table.duty_cards))
    for i in range(count):
        points = plan_after(rules, hand, offer, as_int(legal[i]), must_meld, PLAY_BUDGET).points
        if points > best:
            choice = as_int(legal[i])
            best = points
    return choice


@kernel
def _choose_discard(table: Record, hand: Cards, discards: Array, habits: Record, stream: Record) -> int:
    """The card that it costs least to part with."""
    rules = table.rules
    wants = load_wants(table)
    unseen = unseen_cards(table, hand, as_int(table.player))
    careless = uniform(stream) < habits.careless
    choice = NO_ACTION
    least = np.inf
    for i in range(len(discards)):
        action = as_int(discards[i])
        card = as_int(ACTIONS[action].card)
        cost = uniform(stream) * 1e-3  # Breaks ties, and is all a careless discard has.
        if card == JOKER:
            cost += _JOKER_KEEP
        elif not careless:
            left = hand_after(hand, action).once
            ready = outs(rules, left)
            cost += habits.caution * has(lay_offs(wants) | wants.swaps, card)
            cost -= habits.keep_outs * (count_in(unseen, ready) + _HELD_OUT * count_in(Cards(left, 0, 0), ready))
            cost -= habits.shed * points_of(rules, spent(action))
        if cost < least:
            choice = action
            least = cost
    return choice


@kernel
def baseline_action(table: Record, hand: Cards, habits: Record, stream: Record) -> int:
    """The move of a baseline with these habits, for the seat to move."""
    legal = scratch(ACTION_COUNT, np.int16)
    count = list_legal(table, hand, legal)
    if count == 1:
        return as_int(legal[0])
    if habits.at_random:
        return as_int(legal[below(stream, count)])
    if table.phase == DRAW:
        return _choose_draw(table, hand, legal, count, habits, stream)
    table_moves = 0
    while table_moves < count and not is_discard(as_int(legal[table_moves])):
        table_moves += 1
    if table_moves and (table.owes or uniform(stream) >= habits.forgets):
        action = _choose_table_move(table, hand, legal, table_moves)
        if action != NO_ACTION:
            return action
    return _choose_discard(table, hand, legal[table_moves:count], habits, stream)


@entry
def baseline_actions(views: Array, habits: Array, streams: Array, out: Array) -> None:
    for i in range(len(views)):
        out[i] = baseline_action(views[i].table, load(views[i].hand), habits[0], streams[i])
