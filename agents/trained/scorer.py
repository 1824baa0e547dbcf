"""Agents that play from trained weights."""

import dataclasses
from collections import Counter

import numpy as np

from rummy500.agents.decisions import Decisions, decision_of
from rummy500.agents.interface import BuiltInAgent
from rummy500.agents.moves import checked_view
from rummy500.agents.trained.advice import Advice
from rummy500.agents.trained.lookahead import LookAhead
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.rollouts import Dealer, policy_actions
from rummy500.agents.trained.temperature import drawn_moves
from rummy500.agents.trained.turns import rest_of_turns
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import new_streams
from rummy500.env.errors import checked_seed
from rummy500.env.formats.describe import stored_names
from rummy500.env.formats.notation import CARD_NAMES
from rummy500.env.games.game import Game, View, game_of, view_history, view_records
from rummy500.env.rules import Rules


class TrainedAgent(BuiltInAgent):
    """Plays the move that the policy scores highest, or with a `temperature` draws one by the scores."""

    temperature = 0.0

    def __init__(self, networks: Networks, seed: int | None = None) -> None:
        super().__init__(seed)
        self.networks = networks
        self.thread_safe = networks.compiled

    def check_rules(self, rules: Rules) -> None:
        self.networks.check_rules(rules)

    def act_decisions(self, decisions: Decisions) -> Array:
        self.check_rules(decisions.rules)
        if not self.temperature:
            return policy_actions(self.networks, decisions)
        scores = self.networks.scores(decisions)
        return decisions.actions[drawn_moves(scores, decisions.offsets, self.temperature, self._streams_for(decisions))]

    def policy(self, view: View) -> dict[int, float]:
        """The probability of each legal action: the softmax of the scores, whatever the agent's temperature."""
        decision = self._decision(view)
        scores = self.networks.scores(decision).astype(np.float64)
        weights = np.exp(scores - scores.max())
        return dict(zip(decision.actions.tolist(), (weights / weights.sum()).tolist(), strict=True))

    def _decision(self, view: View) -> Decisions:
        decision = decision_of(view)
        self.check_rules(view.rules)
        return decision


class ScorerAgent(TrainedAgent):
    """A trained agent that reads move features, and so also has a belief and a critic to look ahead with."""

    advice_rollouts = 1200

    def advise(self, view: View) -> Advice:
        """A value for every legal move. The same view gets the same advice, and the agent's play is not disturbed."""
        look_ahead = LookAhead(self.networks, self._decision(view), new_streams(0, 1))
        advice = look_ahead.advice(self.advice_rollouts)
        turns = {action: way.actions[1:] for action, way in look_ahead.wins.items()}
        others = sorted(advice.values.keys() - turns.keys(), key=lambda action: (-advice.values[action], action))
        turns |= rest_of_turns(self.networks, view, others)
        return dataclasses.replace(advice, turns=dict(sorted(turns.items())))

    def belief(self, view: View) -> list[dict[str, float]]:
        """For each seat and card, the number of copies expected in that hand: with one deck, a probability."""
        chances = self.networks.hidden_chances(view_records(checked_view(view)))
        placed = [view.hand if seat == view.seat else known for seat, known in enumerate(view.known)]
        unseen = _unseen(view)
        return [
            {name: hand.count(name) + float(of_seat[card]) * unseen[name] for card, name in CARD_NAMES.items()}
            for hand, of_seat in zip(placed, chances, strict=False)
        ]

    def sample(self, view: View, seed: int | None = None) -> Game:
        """Like `view.sample`, but a deal is as likely as the belief holds it to be."""
        records = view_records(checked_view(view))
        games = Dealer(self.networks, records, new_streams(checked_seed(seed), 1)).deal(1)
        return game_of(view.rules, games, view_history(view))


def _unseen(view: View) -> Counter[str]:
    """The copies of each card that the seat cannot place."""
    table = view_records(view)[0]["table"]
    deck = Counter(dict.fromkeys(CARD_NAMES.values(), view.rules.decks) | {"*": view.rules.jokers})
    others = (card for seat, known in enumerate(view.known) if seat != view.seat for card in known)
    return deck - Counter([*view.hand, *view.pile, *stored_names(table["melded"]), *others])


def trained_agent(networks: Networks, seed: int | None = None) -> TrainedAgent:
    return ScorerAgent(networks, seed) if networks.can_look_ahead else TrainedAgent(networks, seed)
