"""Puts version 1 together: the compiled calls that Python makes."""

import numpy as np

from rummy500.agents.features.columns import write_scaled
from rummy500.agents.features.feature_set import BeliefExamples, FeatureSet
from rummy500.agents.features.v1.belief import BELIEF_SHAPE, CLUES, infer_hand, write_clues, write_context
from rummy500.agents.features.v1.columns import CONTEXT_COLUMNS, MOVE_COLUMNS, STATE_COLUMNS
from rummy500.agents.features.v1.critic import HIDDEN_SIZE, write_hidden
from rummy500.agents.features.v1.estimates import ESTIMATES, quick_plan, write_estimates
from rummy500.agents.features.v1.moves import write_move
from rummy500.agents.features.v1.state import write_state
from rummy500.agents.hands.planner import offer_for
from rummy500.agents.nets.mlp import Mlp
from rummy500.env.engine.cards import Cards, load, minus
from rummy500.env.engine.intrinsics import scratch
from rummy500.env.engine.jit import entry
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.observe import seat_after
from rummy500.env.engine.sampling import unseen_cards
from rummy500.env.engine.state import Array, as_int

# Compiled code can read a module's arrays and types, but not an object's attributes.
_MOVE = MOVE_COLUMNS.raw
_MOVE_SCALES = MOVE_COLUMNS.scales
_STATE = STATE_COLUMNS.raw
_SCALED_STATE = STATE_COLUMNS.scaled
_STATE_SCALES = STATE_COLUMNS.scales


@entry
def encode(belief: Mlp, views: Array, offsets: Array, actions: Array, states: Array, moves: Array) -> None:
    estimates = scratch(1, ESTIMATES)[0]
    state = scratch(1, _STATE)[0]
    scaled_state = scratch(1, _SCALED_STATE)[0]
    move = scratch(1, _MOVE)[0]
    for i in range(len(views)):
        table = views[i].table
        hand = load(views[i].hand)
        offer = offer_for(table, as_int(table.player))
        plan = quick_plan(table.rules, hand, offer)
        write_estimates(belief, table, hand, estimates)
        write_state(table, hand, plan, estimates, state)
        write_scaled(state.values[:], _STATE_SCALES, states[i])
        write_scaled(state.values[:], _STATE_SCALES, scaled_state.values[:])
        for row in range(offsets[i], offsets[i + 1]):
            write_move(table, hand, plan, offer, actions[row], estimates, scaled_state, move)
            write_scaled(move.values[:], _MOVE_SCALES, moves[row])


@entry
def encode_hidden(games: Array, rows: Array, out: Array) -> None:
    for i in range(len(rows)):
        game = games[rows[i]]
        write_hidden(game, unseen_cards(game.table, mover_hand(game), as_int(game.table.player)), out[i])


@entry
def infer_hands(belief: Mlp, views: Array, out: Array) -> None:
    view = views[0]
    hand = load(view.hand)
    unseen = unseen_cards(view.table, hand, view.seat)
    for other in range(view.table.rules.players):
        if other != view.seat:
            infer_hand(belief, view.table, hand, unseen, other, out[other])


@entry
def _write_examples(games: Array, rows: Array, out: BeliefExamples) -> None:
    for i in range(len(rows)):
        game = games[rows[i]]
        table = game.table
        hand = mover_hand(game)
        other = seat_after(table, as_int(table.player), 1)
        unseen = unseen_cards(table, hand, as_int(table.player))
        held = minus(load(game.hands[other]), load(table.seats[other].known))
        write_context(table, other, unseen, out.context[i])
        write_clues(table, hand, other, out.clues[i])
        for part in range(len(unseen)):
            out.unseen[i, part] = unseen[part]
            out.held[i, part] = held[part]


def belief_examples(games: Array, rows: Array) -> BeliefExamples:
    examples = BeliefExamples(
        context=CONTEXT_COLUMNS.empty(len(rows)),
        clues=np.empty((len(rows), CLUES), np.int64),
        unseen=np.empty((len(rows), len(Cards._fields)), np.int64),
        held=np.empty((len(rows), len(Cards._fields)), np.int64),
    )
    _write_examples(games, rows, examples)
    return examples


FEATURES = FeatureSet(
    version=1,
    moves=MOVE_COLUMNS,
    state=STATE_COLUMNS,
    hidden_size=HIDDEN_SIZE,
    belief=BELIEF_SHAPE,
    encode=encode,
    encode_hidden=encode_hidden,
    infer_hands=infer_hands,
    belief_examples=belief_examples,
)
