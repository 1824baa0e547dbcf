"""Puts version 1 together: the compiled calls that Python makes."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.features.columns import write_scaled
from rummy500.agents.features.feature_set import FeatureSet
from rummy500.agents.features.v1.columns import CONTEXT_COLUMNS, MOVE_COLUMNS, STATE_COLUMNS
from rummy500.agents.features.v1.critic import HIDDEN_SIZE, write_hidden
from rummy500.agents.features.v1.estimates import ESTIMATES, PLAN, quick_plan, store_plan, write_estimates
from rummy500.agents.features.v1.evidence import CLUES, write_evidence
from rummy500.agents.features.v1.moves import write_move
from rummy500.agents.features.v1.state import write_state
from rummy500.agents.hands.planner import offer_for
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import entry
from rummy500.env.engine.cards import load
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.sampling import unseen_cards
from rummy500.env.engine.state import Array, as_int

# Compiled code can read a module's arrays and types, but not an object's attributes.
_MOVE = MOVE_COLUMNS.raw
_MOVE_FACTORS = MOVE_COLUMNS.factors
_STATE = STATE_COLUMNS.raw
_SCALED_STATE = STATE_COLUMNS.scaled
_STATE_FACTORS = STATE_COLUMNS.factors


class Workings(NamedTuple):
    """What was worked out on the way, for later versions to build on."""

    estimates: Array  # A row a view.
    plans: Array  # A row a move: the plan after it.


@entry
def _encode(
    views: Array, chances: Array, offsets: Array, actions: Array, workings: Workings, states: Array, moves: Array
) -> None:
    state = scratch(1, _STATE)[0]
    scaled_state = scratch(1, _SCALED_STATE)[0]
    move = scratch(1, _MOVE)[0]
    for i in range(len(views)):
        table = views[i].table
        hand = load(views[i].hand)
        offer = offer_for(table, as_int(table.player))
        plan = quick_plan(table.rules, hand, offer)
        estimates = workings.estimates[i]
        store_plan(estimates.plan, plan)
        write_estimates(table, hand, chances[i], estimates)
        write_state(table, hand, plan, estimates, state)
        write_scaled(state.values[:], _STATE_FACTORS, states[i])
        write_scaled(state.values[:], _STATE_FACTORS, scaled_state.values[:])
        for row in range(offsets[i], offsets[i + 1]):
            after = write_move(table, hand, plan, offer, actions[row], estimates, scaled_state, move)
            store_plan(workings.plans[row], after)
            write_scaled(move.values[:], _MOVE_FACTORS, moves[row])


def encode(views: Array, chances: Array, offsets: Array, actions: Array, states: Array, moves: Array) -> Workings:
    """Fills the leading columns of `states` and `moves`."""
    workings = Workings(np.empty(len(views), ESTIMATES), np.empty(len(actions), PLAN))
    _encode(views, chances, offsets, actions, workings, states, moves)
    return workings


@entry
def encode_hidden(games: Array, rows: Array, out: Array) -> None:
    for i in range(len(rows)):
        game = games[rows[i]]
        write_hidden(game, unseen_cards(game.table, mover_hand(game), as_int(game.table.player)), out[i])


FEATURES = FeatureSet(
    version=1,
    moves=MOVE_COLUMNS,
    state=STATE_COLUMNS,
    context=CONTEXT_COLUMNS,
    clues=CLUES,
    hidden_size=HIDDEN_SIZE,
    write_evidence=write_evidence,
    encode=encode,
    encode_hidden=encode_hidden,
)
