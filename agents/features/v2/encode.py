"""Puts version 2 together. Version 1 fills the leading columns, and this the rest."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.features.columns import Columns, write_scaled
from rummy500.agents.features.v1.encode import FEATURES as VERSION_1
from rummy500.agents.features.v1.encode import Workings
from rummy500.agents.features.v1.encode import encode as encode_old
from rummy500.agents.features.v1.estimates import stored_plan
from rummy500.agents.features.v2.columns import CONTEXT_COLUMNS, PROSPECT_COLUMNS, RULE_COLUMNS
from rummy500.agents.features.v2.evidence import CLUES, write_evidence
from rummy500.agents.features.v2.prospects import chance_if_ended, write_draw, write_pairs, write_pile, write_threat
from rummy500.agents.hands.planner import Offer, Plan, move_points, offer_after, offer_for
from rummy500.env.engine.actions import DRAW_STOCK, hand_after, is_discard, is_draw, spent
from rummy500.env.engine.cards import BOARD_BITS, Cards, load, minus, plus
from rummy500.env.engine.intrinsics import scratch
from rummy500.env.engine.jit import entry, kernel
from rummy500.env.engine.moves import draw_depth, pile_top
from rummy500.env.engine.state import ONLY_HIGH, ONLY_LOW, Array, Record, as_int

_PROSPECTS = PROSPECT_COLUMNS.raw
_PROSPECT_FACTORS = PROSPECT_COLUMNS.factors
_PROSPECT_SIZE = PROSPECT_COLUMNS.size
_RULES = RULE_COLUMNS.raw
_RULE_FACTORS = RULE_COLUMNS.factors
_OLD_MOVE = VERSION_1.moves.size
_OLD_STATE = VERSION_1.state.size


class _Situation(NamedTuple):
    """The mover's, now or after a move."""

    hand: Cards
    plan: Plan
    offer: Offer
    pile: Cards
    laid: int  # Points that the move has laid.


@kernel
def _write_prospects(table: Record, situation: _Situation, estimates: Record, pairs: Array, out: Array) -> None:
    hand, plan, offer, pile, laid = situation
    raw = scratch(1, _PROSPECTS)[0]
    for column in range(_PROSPECT_SIZE):
        raw.values[column] = 0
    write_draw(table, hand, plan, offer, estimates.in_stock[:], raw)
    write_pile(table, hand, plan, offer, pile, estimates, raw)
    write_threat(table, offer, pile, pairs, estimates, raw)
    raw.chance_if_ended = chance_if_ended(table, hand, laid, estimates)
    write_scaled(raw.values[:], _PROSPECT_FACTORS, out)


@kernel
def _after(table: Record, now: _Situation, action: int, plan: Plan) -> _Situation:
    """`plan` is that of the hand after the move."""
    if action == DRAW_STOCK:
        return now
    if is_draw(action):
        taken = pile_top(table, draw_depth(table, action))
        return _Situation(plus(now.hand, taken), plan, now.offer, minus(now.pile, taken), now.laid)
    hand = hand_after(now.hand, action)
    if is_discard(action):
        return _Situation(hand, plan, now.offer, plus(now.pile, spent(action)), now.laid)
    laid = move_points(table.rules, action, now.offer.own_jokers)
    return _Situation(hand, plan, offer_after(table.rules, now.offer, action), now.pile, laid)


@kernel
def _write_rules(rules: Record, out: Array) -> None:
    raw = scratch(1, _RULES)[0]
    raw.top_must_be_laid = rules.top_must_be_laid
    raw.top_only = rules.top_only
    raw.aces_high = rules.aces == ONLY_HIGH
    raw.aces_low = rules.aces == ONLY_LOW
    raw.dealt = rules.hand_size
    write_scaled(raw.values[:], _RULE_FACTORS, out)


@entry
def _add_columns(views: Array, workings: Workings, offsets: Array, actions: Array, states: Array, moves: Array) -> None:
    pairs = scratch(BOARD_BITS, np.float32)
    for i in range(len(views)):
        table = views[i].table
        estimates = workings.estimates[i]
        offer = offer_for(table, as_int(table.player))
        now = _Situation(load(views[i].hand), stored_plan(estimates.plan), offer, load(table.pile_cards), as_int(0))
        write_pairs(table, now.hand.once | now.pile.once, estimates, pairs)
        _write_prospects(table, now, estimates, pairs, states[i][_OLD_STATE:])
        _write_rules(table.rules, states[i][_OLD_STATE + _PROSPECT_SIZE :])
        for row in range(offsets[i], offsets[i + 1]):
            after = _after(table, now, actions[row], stored_plan(workings.plans[row]))
            _write_prospects(table, after, estimates, pairs, moves[row][_OLD_MOVE:])


def encode(views: Array, chances: Array, offsets: Array, actions: Array, states: Array, moves: Array) -> None:
    workings = encode_old(views, chances, offsets, actions, states, moves)
    _add_columns(views, workings, offsets, actions, states, moves)


FEATURES = VERSION_1._replace(
    version=2,
    moves=Columns(*VERSION_1.moves.columns, *PROSPECT_COLUMNS.columns),
    state=Columns(*VERSION_1.state.columns, *PROSPECT_COLUMNS.columns, *RULE_COLUMNS.columns),
    context=Columns(*VERSION_1.context.columns, *CONTEXT_COLUMNS.columns),
    clues=CLUES,
    write_evidence=write_evidence,
    encode=encode,
)
