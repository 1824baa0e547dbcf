"""Move features for any learner. Describing each move, and not just the state, is what makes learning fast."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.features.v1.belief import BELIEF_SHAPE
from rummy500.agents.features.v1.calls import encode_views, list_view_actions
from rummy500.agents.features.v1.moves import MOVE, MOVE_NAMES, MOVE_SIZE
from rummy500.agents.features.v1.state import STATE, STATE_NAMES, STATE_SIZE
from rummy500.agents.interface import mover_records
from rummy500.agents.nets.mlp import Mlp
from rummy500.env.batch import BatchEnv, batch_records, mover_views
from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error, shown
from rummy500.env.view import View

_USUAL_MOVES = 16  # A first guess at the room that a decision needs.


NO_BELIEF = Mlp(*(np.zeros(shape, np.float32) for shape in BELIEF_SHAPE.arrays()))  # Every deal is as likely.


class MoveFeatures(NamedTuple):
    """Decision i's legal moves are rows `offsets[i]` to `offsets[i + 1]` of `actions` and `moves`."""

    actions: Array
    moves: Array  # A row a legal move, with a column for each of `move_names`.
    state: Array  # A row a decision, with a column for each of `state_names`.
    offsets: Array

    @property
    def move_names(self) -> tuple[str, ...]:
        return MOVE_NAMES

    @property
    def state_names(self) -> tuple[str, ...]:
        return STATE_NAMES


def legal_of(views: Array) -> tuple[Array, Array]:
    """The packed legal actions of view records, and their offsets."""
    offsets = np.empty(len(views) + 1, np.int64)
    actions = np.empty(_USUAL_MOVES * len(views), np.int16)
    list_view_actions(views, offsets, actions)
    if offsets[-1] > len(actions):
        actions = np.empty(offsets[-1], np.int16)
        list_view_actions(views, offsets, actions)
    return actions[: offsets[-1]], offsets


def features_of(views: Array, belief: Mlp = NO_BELIEF) -> MoveFeatures:
    actions, offsets = legal_of(views)
    moves = np.empty((len(actions), MOVE_SIZE), np.float32)
    state = np.empty((len(views), STATE_SIZE), np.float32)
    encode_views(belief, views, offsets, actions, state.reshape(-1).view(STATE), moves.reshape(-1).view(MOVE))
    return MoveFeatures(actions.astype(np.int64), moves, state, offsets)


def move_features(view: View) -> MoveFeatures:
    """The features of the mover's legal moves. `state` is a single row."""
    features = features_of(mover_records(view))
    return features._replace(state=features.state[0])


def batch_move_features(batch: BatchEnv) -> MoveFeatures:
    """The features of every game's legal moves, each from its mover's view."""
    if not isinstance(batch, BatchEnv):
        raise Rummy500Error(f"batch_move_features takes a BatchEnv, not {shown(batch)}.")
    return features_of(mover_views(batch_records(batch), np.arange(batch.size)))
