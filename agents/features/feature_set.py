"""What a version of the features consists of."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rummy500.agents.features.belief import Evidence, belief_shape
from rummy500.agents.features.columns import Columns
from rummy500.agents.nets.mlp import MlpShape
from rummy500.env.engine.state import Array


class FeatureSet(NamedTuple):
    """Weights name their version, so a released one never changes. The functions fill their last arguments."""

    version: int
    moves: Columns
    state: Columns
    context: Columns  # Of the belief.
    clues: int
    hidden_size: int  # Numbers about the hidden cards, for the critic alone.
    # (views, context, clues): the `Evidence` on the other seats' hands.
    write_evidence: Callable[[Array, Array, Array], None]
    # (views, the belief's chances, offsets, actions, state, moves): a row of state a view, and of moves an action.
    encode: Callable[[Array, Array, Array, Array, Array, Array], object]
    # (games, rows, hidden)
    encode_hidden: Callable[[Array, Array, Array], None]

    @property
    def belief(self) -> MlpShape:
        return belief_shape(self.context.size, self.clues)

    def evidence(self, views: Array) -> Evidence:
        """For view records under one rule set."""
        others = int(views[0]["table"]["rules"]["players"]) - 1 if len(views) else 1
        context = np.empty((len(views), others, self.context.size), np.float32)
        clues = np.empty((len(views), others, self.clues), np.int64)
        self.write_evidence(views, context, clues)
        return Evidence(context, clues)
