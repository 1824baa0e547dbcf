"""Move features for any learner. Describing each move, and not just the state, is what makes learning fast."""

import functools
from typing import NamedTuple

import numpy as np

from rummy500.agents.features.belief import hidden_chances
from rummy500.agents.features.feature_set import FeatureSet
from rummy500.agents.features.versions import chosen_version, feature_set
from rummy500.agents.moves import legal_of, mover_records
from rummy500.agents.nets.mlp import Mlp, MlpShape
from rummy500.env.engine.state import Array
from rummy500.env.environments.batch import BatchEnv, batch_records, mover_views
from rummy500.env.errors import Rummy500Error, shown
from rummy500.env.games.game import View


class MoveFeatures(NamedTuple):
    """Decision i's legal moves are rows `offsets[i]` to `offsets[i + 1]` of `actions` and `moves`."""

    actions: Array
    moves: Array  # A row a legal move, with a column for each of `move_names`.
    state: Array  # A row a decision, with a column for each of `state_names`.
    offsets: Array
    version: int

    @property
    def move_names(self) -> tuple[str, ...]:
        return feature_set(self.version).moves.names

    @property
    def state_names(self) -> tuple[str, ...]:
        return feature_set(self.version).state.names


@functools.cache
def _no_belief(shape: MlpShape) -> Mlp:
    """It holds every deal to be as likely."""
    return Mlp(*(np.zeros(size, np.float32) for size in shape.arrays()))


def encode(known: FeatureSet, views: Array, actions: Array, offsets: Array, belief: Mlp | None = None) -> MoveFeatures:
    """The features of these actions, for the view records of some movers."""
    moves = known.moves.empty(len(actions))
    state = known.state.empty(len(views))
    chances = hidden_chances(belief or _no_belief(known.belief), views, known.evidence(views))
    known.encode(views, chances, offsets, actions, state, moves)
    return MoveFeatures(actions, moves, state, offsets, known.version)


def features_of(views: Array, version: int) -> MoveFeatures:
    """The features of all the legal moves, in arrays that nobody else holds."""
    return encode(feature_set(version), views, *legal_of(views))


def move_features(view: View, version: int | None = None) -> MoveFeatures:
    """The features of the mover's legal moves, by default in a version that sees the rules. `state` is a single row."""
    features = features_of(mover_records(view), chosen_version(version, view.rules))
    return features._replace(state=features.state[0])


def batch_move_features(batch: BatchEnv, version: int | None = None) -> MoveFeatures:
    """The features of every game's legal moves, each from its mover's view."""
    if not isinstance(batch, BatchEnv):
        raise Rummy500Error(f"batch_move_features takes a BatchEnv, not {shown(batch)}.")
    views = mover_views(batch_records(batch), np.arange(batch.size))
    return features_of(views, chosen_version(version, batch.rules))
