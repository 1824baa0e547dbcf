"""Move features for any learner. Describing each move, and not just the state, is what makes learning fast."""

import functools
from typing import NamedTuple

import numpy as np

from rummy500.agents.features.belief import hidden_chances
from rummy500.agents.features.feature_set import FeatureSet
from rummy500.agents.features.versions import FEATURE_SETS, feature_set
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

    @property
    def move_names(self) -> tuple[str, ...]:
        return _feature_set_of(self).moves.names

    @property
    def state_names(self) -> tuple[str, ...]:
        return _feature_set_of(self).state.names


def _feature_set_of(features: MoveFeatures) -> FeatureSet:
    """No two versions have the same sizes, so the tuple needs no fifth field."""
    sizes = features.moves.shape[-1], features.state.shape[-1]
    fitting = (known for known in FEATURE_SETS.values() if (known.moves.size, known.state.size) == sizes)
    return next(fitting, FEATURE_SETS[1])


@functools.cache
def _no_belief(shape: MlpShape) -> Mlp:
    """It holds every deal to be as likely."""
    return Mlp(*(np.zeros(size, np.float32) for size in shape.arrays()))


def encode(known: FeatureSet, views: Array, actions: Array, offsets: Array, belief: Mlp | None = None) -> MoveFeatures:
    """The features of these actions, for the view records of some movers."""
    features = MoveFeatures(actions, known.moves.empty(len(actions)), known.state.empty(len(views)), offsets)
    chances = hidden_chances(belief or _no_belief(known.belief), views, known.evidence(views))
    known.encode(views, chances, offsets, actions, features.state, features.moves)
    return features


def features_of(views: Array, version: int = 1) -> MoveFeatures:
    return encode(feature_set(version), views, *legal_of(views))


def move_features(view: View, version: int = 1) -> MoveFeatures:
    """The features of the mover's legal moves. `state` is a single row."""
    features = features_of(mover_records(view), version)
    return features._replace(state=features.state[0])


def batch_move_features(batch: BatchEnv, version: int = 1) -> MoveFeatures:
    """The features of every game's legal moves, each from its mover's view."""
    if not isinstance(batch, BatchEnv):
        raise Rummy500Error(f"batch_move_features takes a BatchEnv, not {shown(batch)}.")
    return features_of(mover_views(batch_records(batch), np.arange(batch.size)), version)
