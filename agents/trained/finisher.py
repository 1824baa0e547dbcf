"""A trained agent that never misses a certain win."""

from rummy500.agents.decisions import Decisions
from rummy500.agents.hands.going_out import certain_wins
from rummy500.agents.trained.scorer import ScorerAgent
from rummy500.env.engine.state import Array


class Finisher(ScorerAgent):
    """Plays its policy, unless it can win the match in this turn whatever the hidden cards are.

    An agent gets this by its name and never by its weights, so one that is trained from a champion plays as it learnt.
    """

    def act_decisions(self, decisions: Decisions) -> Array:
        actions = super().act_decisions(decisions)
        for row, way in certain_wins(decisions.records).items():
            actions[row] = way.actions[0]
        return actions
