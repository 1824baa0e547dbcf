"""Version 2 as a whole: the compiled calls that Python makes. Each group of columns has a function that writes it."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.features.estimates import ESTIMATES, quick_plan, win_chance, write_estimates
from rummy500.agents.features.feature_set import FeatureSet, write_scaled
from rummy500.agents.features.v1.critic import HANDS_SIZE, write_hands
from rummy500.agents.features.v1.evidence import CLUES, write_clues, write_context
from rummy500.agents.features.v1.moves import write_move
from rummy500.agents.features.v1.state import Plans, write_state
from rummy500.agents.features.v2.columns import CONTEXT_COLUMNS, MOVE_COLUMNS, STATE_COLUMNS, TRUTH_COLUMNS
from rummy500.agents.features.v2.draws import write_draw
from rummy500.agents.features.v2.evidence import ORDER_CLUES, write_order, write_order_clues
from rummy500.agents.features.v2.prospects import (
    write_fits,
    write_pairs,
    write_pile_gain,
    write_pile_outs,
    write_threat,
)
from rummy500.agents.features.v2.replies import (
    Replies,
    plan_replies,
    replies_to_discard,
    write_next_draw,
    write_replies,
)
from rummy500.agents.features.v2.standing import write_endings, write_going_out, write_standing, write_truth
from rummy500.agents.hands.planner import Offer, Plan, move_points, offer_after, offer_for
from rummy500.env.compiling.intrinsics import copy_record, scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import ACTIONS, DRAW_STOCK, hand_after, is_discard, is_draw, spent
from rummy500.env.engine.cards import BOARD_BITS, Cards, load, minus, plus
from rummy500.env.engine.moves import draw_depth, pile_top
from rummy500.env.engine.sampling import unseen_cards
from rummy500.env.engine.state import ONLY_HIGH, ONLY_LOW, Array, Record, as_int
from rummy500.env.observations.write import seat_after

# Compiled code can read a module's arrays and types, but not an object's attributes.
_MOVE = MOVE_COLUMNS.raw
_MOVE_FACTORS = MOVE_COLUMNS.factors
_STATE = STATE_COLUMNS.raw
_STATE_FACTORS = STATE_COLUMNS.factors
_CONTEXT = CONTEXT_COLUMNS.raw
_CONTEXT_FACTORS = CONTEXT_COLUMNS.factors
_TRUTH = TRUTH_COLUMNS.raw
_TRUTH_FACTORS = TRUTH_COLUMNS.factors


class _Situation(NamedTuple):
    """The mover's, now or after a move."""

    hand: Cards
    plan: Plan
    offer: Offer
    pile: Cards
    with_pile: Plan  # Of the hand and the pile together.
    replies: Replies
    laid: int  # Points that the move has laid.


class _Shared(NamedTuple):
    """What all the moves of a decision draw on."""

    estimates: Record
    before: float  # The mover's chance before the round.
    pairs: Array  # From `write_pairs`.


@kernel
def _situation(table: Record, hand: Cards, plan: Plan, offer: Offer, laid: int, next_seat: int) -> _Situation:
    """With the pile as it is."""
    pile = load(table.pile_cards)
    with_pile = quick_plan(table.rules, plus(hand, pile), offer)
    return _Situation(hand, plan, offer, pile, with_pile, plan_replies(table, next_seat, offer, as_int(0)), laid)


@kernel
def _after(table: Record, now: _Situation, action: int, plan: Plan, next_seat: int) -> _Situation:
    """`plan` is that of the hand after the move. A draw or a discard only moves cards between hand and pile."""
    if is_draw(action):
        depth = draw_depth(table, action)
        taken = pile_top(table, depth)
        pile = minus(now.pile, taken)
        replies = plan_replies(table, next_seat, now.offer, depth)
        return _Situation(plus(now.hand, taken), plan, now.offer, pile, now.with_pile, replies, now.laid)
    hand = hand_after(now.hand, action)
    if is_discard(action):
        replies = replies_to_discard(table, next_seat, now.replies, now.offer, as_int(ACTIONS[action].card))
        return _Situation(hand, plan, now.offer, plus(now.pile, spent(action)), now.with_pile, replies, now.laid)
    laid = move_points(table.rules, action, now.offer.own_jokers)
    return _situation(table, hand, plan, offer_after(table.rules, now.offer, action), laid, next_seat)


@kernel
def _write_hand_prospects(table: Record, at: _Situation, shared: _Shared, out: Record) -> None:
    """Those that any move can change."""
    estimates = shared.estimates
    write_draw(table, at.hand, at.plan, at.offer, estimates, out)
    write_pile_gain(table.rules, at.plan, at.with_pile, out)
    write_endings(table, at.hand, at.laid, shared.before, estimates, out)
    write_replies(table, estimates.next_seat, at.replies, out)


@kernel
def _write_table_prospects(table: Record, at: _Situation, shared: _Shared, out: Record) -> None:
    """Those that change only when cards are laid."""
    write_pile_outs(table, plus(at.hand, at.pile), shared.estimates, out)
    write_fits(table, at.offer, shared.estimates, out)


@kernel
def _write_prospects(table: Record, now: _Situation, shared: _Shared, out: Record) -> None:
    _write_hand_prospects(table, now, shared, out)
    _write_table_prospects(table, now, shared, out)
    write_threat(table, now.pile, shared.pairs, shared.estimates, out)
    write_going_out(table, now.plan.points, shared.before, shared.estimates, out)


@kernel
def _change_prospects(table: Record, now: _Situation, action: int, plan: Plan, shared: _Shared, out: Record) -> None:
    """From the prospects as they are now to those after a move, which leaves this plan."""
    after = _after(table, now, action, plan, shared.estimates.next_seat)
    _write_hand_prospects(table, after, shared, out)
    if is_draw(action) or is_discard(action):
        write_threat(table, after.pile, shared.pairs, shared.estimates, out)
    else:
        _write_table_prospects(table, after, shared, out)
    if after.laid + plan.points != now.plan.points:
        write_going_out(table, after.laid + plan.points, shared.before, shared.estimates, out)


@kernel
def _write_rules(rules: Record, out: Record) -> None:
    out.top_must_be_laid = rules.top_must_be_laid
    out.top_only = rules.top_only
    out.aces_high = rules.aces == ONLY_HIGH
    out.aces_low = rules.aces == ONLY_LOW
    out.dealt = rules.hand_size


@entry
def _encode(views: Array, chances: Array, offsets: Array, actions: Array, states: Array, moves: Array) -> None:
    estimates = scratch(1, ESTIMATES)[0]
    pairs = scratch(BOARD_BITS, np.float32)
    state = scratch(1, _STATE)[0]
    move = scratch(1, _MOVE)[0]
    for i in range(len(views)):
        table = views[i].table
        hand = load(views[i].hand)
        offer = offer_for(table, as_int(table.player))
        plan = quick_plan(table.rules, hand, offer)
        write_estimates(table, hand, chances[i], estimates)
        now = _situation(table, hand, plan, offer, as_int(0), estimates.next_seat)
        write_pairs(table, hand.once | now.pile.once, estimates, pairs)
        shared = _Shared(estimates, win_chance(table, as_int(table.player)), pairs)

        plans = Plans(plan, now.with_pile, now.replies.alone, now.replies.with_pile)
        write_state(table, hand, plans, estimates, state.basic)
        _write_prospects(table, now, shared, state.prospects)
        _write_rules(table.rules, state.rules)
        write_standing(table, estimates, state.standing)
        write_next_draw(table, plans.next, estimates, state.standing)
        write_scaled(state.values[:], _STATE_FACTORS, states[i])

        for row in range(offsets[i], offsets[i + 1]):
            new_plan = write_move(table, hand, plan, offer, actions[row], estimates, state.basic, move.basic)
            copy_record(move.prospects, state.prospects)
            if actions[row] != DRAW_STOCK:  # Until the stock's card is seen, nothing has changed.
                _change_prospects(table, now, actions[row], new_plan, shared, move.prospects)
            write_scaled(move.values[:], _MOVE_FACTORS, moves[row])


@entry
def _write_evidence(views: Array, contexts: Array, clues: Array) -> None:
    context = scratch(1, _CONTEXT)[0]
    for i in range(len(views)):
        table = views[i].table
        hand = load(views[i].hand)
        unseen = unseen_cards(table, hand, views[i].seat)
        for turn in range(contexts.shape[1]):
            other = seat_after(table, views[i].seat, turn + 1)
            write_context(table, other, unseen, context.basic)
            write_order(table, other, turn == 0, context.order)
            write_scaled(context.values[:], _CONTEXT_FACTORS, contexts[i, turn])
            write_clues(table, hand, other, clues[i, turn])
            write_order_clues(table, unseen, other, clues[i, turn][CLUES:])


@entry
def _encode_hidden(games: Array, rows: Array, out: Array) -> None:
    truth = scratch(1, _TRUTH)[0]
    for i in range(len(rows)):
        write_hands(games[rows[i]], out[i])
        write_truth(games[rows[i]], truth)
        write_scaled(truth.values[:], _TRUTH_FACTORS, out[i][HANDS_SIZE:])


FEATURES = FeatureSet(
    version=2,
    moves=MOVE_COLUMNS,
    state=STATE_COLUMNS,
    context=CONTEXT_COLUMNS,
    clues=CLUES + ORDER_CLUES,
    hidden_size=HANDS_SIZE + TRUTH_COLUMNS.size,
    write_evidence=_write_evidence,
    encode=_encode,
    encode_hidden=_encode_hidden,
)
