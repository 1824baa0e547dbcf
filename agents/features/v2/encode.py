"""Puts version 2 together. Version 1 fills the leading columns, and this the rest."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.features.columns import Columns, write_scaled
from rummy500.agents.features.v1.encode import FEATURES as VERSION_1
from rummy500.agents.features.v1.encode import Workings
from rummy500.agents.features.v1.encode import encode as encode_old
from rummy500.agents.features.v1.estimates import quick_plan, stored_plan
from rummy500.agents.features.v1.race import win_chance
from rummy500.agents.features.v2.columns import CONTEXT_COLUMNS, PROSPECT_COLUMNS, RULE_COLUMNS, STANDING_COLUMNS
from rummy500.agents.features.v2.critic import HIDDEN_SIZE, encode_hidden
from rummy500.agents.features.v2.evidence import CLUES, write_evidence
from rummy500.agents.features.v2.prospects import write_draw, write_pairs, write_pile, write_threat
from rummy500.agents.features.v2.replies import (
    Replies,
    plan_replies,
    replies_to_discard,
    write_next_draw,
    write_replies,
)
from rummy500.agents.features.v2.standing import write_endings, write_standing
from rummy500.agents.hands.planner import Offer, Plan, move_points, offer_after, offer_for
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import ACTIONS, DRAW_STOCK, hand_after, is_discard, is_draw, spent
from rummy500.env.engine.cards import BOARD_BITS, Cards, load, minus, plus
from rummy500.env.engine.moves import draw_depth, pile_top
from rummy500.env.engine.state import ONLY_HIGH, ONLY_LOW, Array, Record, as_int

_PROSPECTS = PROSPECT_COLUMNS.raw
_PROSPECT_FACTORS = PROSPECT_COLUMNS.factors
_PROSPECT_SIZE = PROSPECT_COLUMNS.size
_RULES = RULE_COLUMNS.raw
_RULE_FACTORS = RULE_COLUMNS.factors
_STANDING = STANDING_COLUMNS.raw
_STANDING_FACTORS = STANDING_COLUMNS.factors
_OLD_MOVE = VERSION_1.moves.size
_OLD_STATE = VERSION_1.state.size
_RULES_AT = _OLD_STATE + PROSPECT_COLUMNS.size
_STANDING_AT = _RULES_AT + RULE_COLUMNS.size


class _Situation(NamedTuple):
    """The mover's, now or after a move."""

    hand: Cards
    plan: Plan
    offer: Offer
    pile: Cards
    with_pile: Plan  # Of the hand and the pile together.
    replies: Replies
    laid: int  # Points that the move has laid.


@kernel
def _write_prospects(table: Record, at: _Situation, before: float, estimates: Record, pairs: Array, out: Array) -> None:
    raw = scratch(1, _PROSPECTS)[0]
    for column in range(_PROSPECT_SIZE):
        raw.values[column] = 0
    write_draw(table, at.hand, at.plan, at.offer, estimates.in_stock[:], raw)
    write_pile(table, plus(at.hand, at.pile), at.plan, at.with_pile, estimates, raw)
    write_threat(table, at.offer, at.pile, pairs, estimates, raw)
    write_endings(table, at.hand, at.plan, at.laid, before, estimates, raw)
    write_replies(table, estimates.next_seat, at.replies, raw)
    write_scaled(raw.values[:], _PROSPECT_FACTORS, out)


@kernel
def _situation(table: Record, hand: Cards, plan: Plan, offer: Offer, laid: int, next_seat: int) -> _Situation:
    """With the pile as it is."""
    pile = load(table.pile_cards)
    with_pile = quick_plan(table.rules, plus(hand, pile), offer)
    return _Situation(hand, plan, offer, pile, with_pile, plan_replies(table, next_seat, offer, as_int(0)), laid)


@kernel
def _after(table: Record, now: _Situation, action: int, plan: Plan, next_seat: int) -> _Situation:
    """`plan` is that of the hand after the move. A draw or a discard only moves cards between hand and pile."""
    if action == DRAW_STOCK:
        return now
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
def _write_rules(rules: Record, out: Array) -> None:
    raw = scratch(1, _RULES)[0]
    raw.top_must_be_laid = rules.top_must_be_laid
    raw.top_only = rules.top_only
    raw.aces_high = rules.aces == ONLY_HIGH
    raw.aces_low = rules.aces == ONLY_LOW
    raw.dealt = rules.hand_size
    write_scaled(raw.values[:], _RULE_FACTORS, out)


@kernel
def _write_standing(table: Record, estimates: Record, out: Array) -> None:
    raw = scratch(1, _STANDING)[0]
    write_standing(table, estimates, raw)
    write_next_draw(table, estimates, raw)
    write_scaled(raw.values[:], _STANDING_FACTORS, out)


@entry
def _add_columns(views: Array, workings: Workings, offsets: Array, actions: Array, states: Array, moves: Array) -> None:
    pairs = scratch(BOARD_BITS, np.float32)
    for i in range(len(views)):
        table = views[i].table
        estimates = workings.estimates[i]
        offer = offer_for(table, as_int(table.player))
        now = _situation(table, load(views[i].hand), stored_plan(estimates.plan), offer, as_int(0), estimates.next_seat)
        before = win_chance(table, as_int(table.player))
        write_pairs(table, now.hand.once | now.pile.once, estimates, pairs)
        _write_prospects(table, now, before, estimates, pairs, states[i][_OLD_STATE:])
        _write_rules(table.rules, states[i][_RULES_AT:])
        _write_standing(table, estimates, states[i][_STANDING_AT:])
        for row in range(offsets[i], offsets[i + 1]):
            after = _after(table, now, actions[row], stored_plan(workings.plans[row]), estimates.next_seat)
            _write_prospects(table, after, before, estimates, pairs, moves[row][_OLD_MOVE:])


def encode(views: Array, chances: Array, offsets: Array, actions: Array, states: Array, moves: Array) -> None:
    workings = encode_old(views, chances, offsets, actions, states, moves)
    _add_columns(views, workings, offsets, actions, states, moves)


FEATURES = VERSION_1._replace(
    version=2,
    moves=Columns(*VERSION_1.moves.columns, *PROSPECT_COLUMNS.columns),
    state=Columns(
        *VERSION_1.state.columns, *PROSPECT_COLUMNS.columns, *RULE_COLUMNS.columns, *STANDING_COLUMNS.columns
    ),
    context=Columns(*VERSION_1.context.columns, *CONTEXT_COLUMNS.columns),
    clues=CLUES,
    hidden_size=HIDDEN_SIZE,
    write_evidence=write_evidence,
    encode=encode,
    encode_hidden=encode_hidden,
)
