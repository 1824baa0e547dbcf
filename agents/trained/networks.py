"""A trained agent's three networks at work: from decisions to their inputs, and on to scores, values and beliefs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from rummy500.agents.decisions import Decisions
from rummy500.agents.features.belief import BeliefExamples, belief_examples, hidden_chances
from rummy500.agents.features.feature_set import FeatureSet
from rummy500.agents.features.packed import encode
from rummy500.agents.features.versions import feature_set
from rummy500.agents.nets.card_layout import wiring
from rummy500.agents.nets.cards import run_cards
from rummy500.agents.nets.mlp import pick_outputs, score_moves, tiled
from rummy500.agents.trained.weights import CARDS, PLAIN, VALUES, Weights, champion_weights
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
    state: Array  # For the networks `plain` and `cards`, the observation.
    observation: Array
    history: Array


class Policy(Protocol):
    reads_observation: bool
    history_length: int

    def scores(self, inputs: Inputs) -> Array:
        """A float32 for each move."""


class CompiledPolicy:
    """The policy of one of our own networks."""

    reads_observation = False
    history_length = 0

    def __init__(self, weights: Weights) -> None:
        self._net = tiled(weights.net("policy"))
        self._plain = weights.design.network == PLAIN

    def scores(self, inputs: Inputs) -> Array:
        scores = np.empty(len(inputs.actions), np.float32)
        if self._plain:
            pick_outputs(self._net, inputs.state, inputs.offsets, inputs.actions, scores)
        else:
            score_moves(self._net, inputs.state, inputs.moves, inputs.offsets, scores)
        return scores


class CardPolicy:
    """The network for cards, which is also its own critic."""

    reads_observation = False
    history_length = 0

    def __init__(self, weights: Weights) -> None:
        self._net = weights.card_net()
        self._wires = wiring(weights.rules[0].players)

    def scores(self, inputs: Inputs) -> Array:
        return self.scores_and_values(inputs)[0]

    def scores_and_values(self, inputs: Inputs) -> tuple[Array, Array]:
        return run_cards(self._net, self._wires, inputs.state, inputs.offsets, inputs.actions)


class Appraisal(NamedTuple):
    """What the networks make of some decisions in training."""

    scores: Array
    critic_inputs: Array
    values: Array


class Networks:
    """`policy` and `critic` take the place of the compiled ones, for a network that runs in torch."""

    def __init__(
        self, weights: Weights, policy: Policy | None = None, critic: Callable[[Array], Array] | None = None
    ) -> None:
        design = weights.design
        self.policy = policy or (CardPolicy(weights) if design.network == CARDS else CompiledPolicy(weights))
        self.compiled = policy is None
        self.rules = weights.rules[0]
        self.file_hashes = [weights.sha256] if weights.sha256 else []
        self._version = design.features
        self._reads_features = design.reads_features
        self._name = design.network
        self._torch_critic = critic
        self._critic = tiled(weights.net("critic")) if weights.of("critic") else None
        self._belief = weights.net("belief") if weights.of("belief") else None

    @property
    def features(self) -> FeatureSet:
        return feature_set(self._version)

    @property
    def can_look_ahead(self) -> bool:
        """That takes a belief to deal the hidden cards by, and a critic that can see them."""
        return self._belief is not None

    def check_rules(self, rules: Rules) -> None:
        players = self.rules.players
        if (self.policy.reads_observation or not self._reads_features) and rules.players != players:
            raise Rummy500Error(
                f"This {self._name} network was trained for {players} players "
                f"and cannot play with {rules.players}. Use --players {players}.",
                fault="players",
                players=players,
            )

    def inputs(self, decisions: Decisions) -> Inputs:
        policy = self.policy
        actions = decisions.actions
        offsets = decisions.offsets
        unread = np.empty((len(decisions), 0), np.float32)
        if self._reads_features:
            features = encode(self.features, decisions.records, actions, offsets, self._belief)
            moves = features.moves
            state = features.state
        else:
            moves = np.empty((len(actions), 0), np.float32)
            state = decisions.observations()
        observation = decisions.observations() if policy.reads_observation else unread
        history = decisions.history(policy.history_length) if policy.history_length else unread
        return Inputs(offsets, actions, moves, state, observation, history)

    def scores(self, decisions: Decisions) -> Array:
        return self.policy.scores(self.inputs(decisions))

    def appraise(self, inputs: Inputs, games: Array, rows: Array) -> Appraisal:
        """`inputs` are those of the movers in these rows of the games."""
        if isinstance(self.policy, CardPolicy):
            scores, values = self.policy.scores_and_values(inputs)
            return Appraisal(scores, np.empty((len(rows), 0), np.float32), values)
        critic_inputs = self.critic_inputs(inputs.state, games, rows)
        return Appraisal(self.policy.scores(inputs), critic_inputs, self.values(critic_inputs))

    def state(self, views: Array) -> Array:
        """The state features alone."""
        no_moves = np.zeros(len(views) + 1, np.int64)
        return encode(self.features, views, no_moves[:0], no_moves, self._belief).state

    def critic_inputs(self, state: Array, games: Array, rows: Array) -> Array:
        """The movers' states, followed by what they cannot see in these games."""
        if not self._reads_features:
            return state
        hidden = np.empty((len(rows), self.features.hidden_size), np.float32)
        self.features.encode_hidden(games, rows, hidden)
        return np.concatenate([state, hidden], axis=1)

    def values(self, critic_inputs: Array) -> Array:
        """A row of the critic's values for each row of inputs."""
        if self._torch_critic:
            return self._torch_critic(critic_inputs)
        assert self._critic is not None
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


class WithChampionsCritic(Networks):
    """The policy of networks that cannot look ahead by themselves, with the champion's belief and critic."""

    def __init__(self, player: Networks) -> None:
        super().__init__(champion_weights())
        self._player = player
        self.compiled = player.compiled
        self.rules = player.rules
        self.file_hashes = player.file_hashes + self.file_hashes

    def check_rules(self, rules: Rules) -> None:
        self._player.check_rules(rules)

    def scores(self, decisions: Decisions) -> Array:
        return self._player.scores(decisions)
