"""A trained agent's three networks at work: from decisions to their inputs, and on to scores, values and beliefs."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rummy500.agents.decisions import Decisions
from rummy500.agents.features.belief import BeliefExamples, belief_examples, hidden_chances
from rummy500.agents.features.packed import encode
from rummy500.agents.features.versions import feature_set
from rummy500.agents.nets.mlp import Mlp, pick_outputs, score_moves
from rummy500.agents.trained.weights import PLAIN, VALUES, Weights
from rummy500.env.engine.state import Array
from rummy500.env.environments.batch import mover_views
from rummy500.env.errors import Rummy500Error
from rummy500.env.rules import Rules


@dataclass
class Inputs:
    """What a policy reads. Decision i's moves are rows `offsets[i]` to `offsets[i + 1]`. Unread parts are empty."""

    offsets: Array
    actions: Array  # A row a move.
    moves: Array  # A row a move.
    state: Array  # For a plain network, the observation.
    observation: Array
    history: Array


class Policy(Protocol):
    reads_observation: bool
    history_length: int

    def scores(self, inputs: Inputs) -> Array:
        """A float32 for each move."""


class CompiledPolicy:
    """The policy of our scorer, or of our plain network."""

    reads_observation = False
    history_length = 0

    def __init__(self, weights: Weights) -> None:
        self._net = weights.net("policy")
        self._plain = weights.design.network == PLAIN

    def scores(self, inputs: Inputs) -> Array:
        scores = np.empty(len(inputs.actions), np.float32)
        if self._plain:
            pick_outputs(self._net, inputs.state, inputs.offsets, inputs.actions, scores)
        else:
            score_moves(self._net, inputs.state, inputs.moves, inputs.offsets, scores)
        return scores


class Networks:
    """A plain network has no features and no belief: its policy and its critic both read the observation."""

    def __init__(self, weights: Weights, policy: Policy | None = None) -> None:
        self.policy = policy or CompiledPolicy(weights)
        self.features = feature_set(weights.design.features)
        self.plain = weights.design.network == PLAIN
        self._name = weights.design.network
        self._players = weights.rules[0].players
        self._critic = weights.net("critic")
        self._belief: Mlp | None = None if self.plain else weights.net("belief")

    def check_rules(self, rules: Rules) -> None:
        if (self.plain or self.policy.reads_observation) and rules.players != self._players:
            raise Rummy500Error(
                f"This {self._name} network was trained for {self._players} players "
                f"and cannot play with {rules.players}. Use --players {self._players}.",
                fault="players",
                players=self._players,
            )

    def inputs(self, decisions: Decisions) -> Inputs:
        policy = self.policy
        actions = decisions.actions
        unread = np.empty((len(decisions), 0), np.float32)
        if self.plain:
            moves = np.empty((len(actions), 0), np.float32)
            state = decisions.observations()
        else:
            _, moves, state, _ = encode(self.features, decisions.records, actions, decisions.offsets, self._belief)
        observation = decisions.observations() if policy.reads_observation else unread
        history = decisions.history(policy.history_length) if policy.history_length else unread
        return Inputs(decisions.offsets, actions, moves, state, observation, history)

    def scores(self, decisions: Decisions) -> Array:
        return self.policy.scores(self.inputs(decisions))

    def state(self, views: Array) -> Array:
        """The state features alone."""
        no_moves = np.zeros(len(views) + 1, np.int64)
        return encode(self.features, views, no_moves[:0], no_moves, self._belief).state

    def critic_inputs(self, state: Array, games: Array, rows: Array) -> Array:
        """The movers' states, followed by what they cannot see in these games."""
        if self.plain:
            return state
        hidden = np.empty((len(rows), self.features.hidden_size), np.float32)
        self.features.encode_hidden(games, rows, hidden)
        return np.concatenate([state, hidden], axis=1)

    def values(self, critic_inputs: Array) -> Array:
        """A row of the critic's values for each row of inputs."""
        count = len(critic_inputs)
        values = np.empty((count, VALUES), np.float32)
        outputs = np.arange(count * VALUES, dtype=np.int64) % VALUES
        offsets = np.arange(count + 1, dtype=np.int64) * VALUES
        pick_outputs(self._critic, critic_inputs, offsets, outputs, values.reshape(-1))
        return values

    def hidden_chances(self, views: Array) -> Array:
        """For one view, seats × cards: the chance that a given unseen copy of the card is in the seat's hand."""
        assert self._belief is not None
        return hidden_chances(self._belief, views, self.features.evidence(views))[0]

    def belief_examples(self, games: Array, rows: Array) -> BeliefExamples:
        return belief_examples(games, rows, self.features.evidence(mover_views(games, rows)))
