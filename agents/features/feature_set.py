"""What a version of the features consists of."""

from collections.abc import Callable
from typing import NamedTuple

from rummy500.agents.features.columns import Columns
from rummy500.agents.nets.mlp import Mlp, MlpShape
from rummy500.env.engine.state import Array


class BeliefExamples(NamedTuple):
    """For each of some decisions, what the mover can tell of the next seat's hand, and the truth."""

    context: Array  # The network's leading inputs, the same for all cards. The first is the log odds to correct.
    clues: Array  # Its other inputs: for each, the board of the cards that it holds for.
    unseen: Array  # `Cards`.
    held: Array  # Those of the unseen `Cards` that the seat holds.


class FeatureSet(NamedTuple):
    """Weights name their version, so a released one never changes. The functions fill their last arguments."""

    version: int
    moves: Columns
    state: Columns
    hidden_size: int  # Numbers about the hidden cards, for the critic alone.
    belief: MlpShape
    # (belief, views, offsets, actions, state, moves): a row of `state` for each view, and of `moves` for each action.
    encode: Callable[[Mlp, Array, Array, Array, Array, Array], None]
    # (games, rows, hidden)
    encode_hidden: Callable[[Array, Array, Array], None]
    # (belief, views, chances): chances[seat, card], that an unseen copy of the card is in that hand, for one view.
    infer_hands: Callable[[Mlp, Array, Array], None]
    # (games, rows)
    belief_examples: Callable[[Array, Array], BeliefExamples]
