"""Version 1 as a whole: the compiled calls that Python makes."""

from rummy500.agents.features.estimates import ESTIMATES, write_estimates
from rummy500.agents.features.feature_set import FeatureSet, write_scaled
from rummy500.agents.features.v1.columns import CONTEXT_COLUMNS, MOVE_COLUMNS, STATE_COLUMNS
from rummy500.agents.features.v1.critic import HANDS_SIZE, write_hands
from rummy500.agents.features.v1.evidence import CLUES, write_clues, write_context
from rummy500.agents.features.v1.moves import write_move
from rummy500.agents.features.v1.state import plans_for, write_state
from rummy500.agents.hands.planner import offer_for
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import entry
from rummy500.env.engine.cards import load
from rummy500.env.engine.sampling import unseen_cards
from rummy500.env.engine.state import Array, as_int
from rummy500.env.observations.write import seat_after

# Compiled code can read a module's arrays and types, but not an object's attributes.
_MOVE = MOVE_COLUMNS.raw
_MOVE_FACTORS = MOVE_COLUMNS.factors
_STATE = STATE_COLUMNS.raw
_STATE_FACTORS = STATE_COLUMNS.factors
_CONTEXT = CONTEXT_COLUMNS.raw
_CONTEXT_FACTORS = CONTEXT_COLUMNS.factors


@entry
def _encode(views: Array, chances: Array, offsets: Array, actions: Array, states: Array, moves: Array) -> None:
    estimates = scratch(1, ESTIMATES)[0]
    state = scratch(1, _STATE)[0]
    move = scratch(1, _MOVE)[0]
    for i in range(len(views)):
        table = views[i].table
        hand = load(views[i].hand)
        offer = offer_for(table, as_int(table.player))
        write_estimates(table, hand, chances[i], estimates)
        plans = plans_for(table, hand, estimates.next_seat)
        write_state(table, hand, plans, estimates, state)
        write_scaled(state.values[:], _STATE_FACTORS, states[i])
        for row in range(offsets[i], offsets[i + 1]):
            write_move(table, hand, plans.own, offer, actions[row], estimates, state, move)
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
            write_context(table, other, unseen, context)
            write_scaled(context.values[:], _CONTEXT_FACTORS, contexts[i, turn])
            write_clues(table, hand, other, clues[i, turn])


@entry
def _encode_hidden(games: Array, rows: Array, out: Array) -> None:
    for i in range(len(rows)):
        write_hands(games[rows[i]], out[i])


FEATURES = FeatureSet(
    version=1,
    moves=MOVE_COLUMNS,
    state=STATE_COLUMNS,
    context=CONTEXT_COLUMNS,
    clues=CLUES,
    hidden_size=HANDS_SIZE,
    write_evidence=_write_evidence,
    encode=_encode,
    encode_hidden=_encode_hidden,
)
