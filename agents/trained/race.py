"""How `search` spends its rollouts: in small stages, and only on moves that could still change its mind at a profit.

A move stays in the race while the expected gain from knowing its true value is large enough. This is the value of
perfect information. So most rollouts go to close decisions with much at stake, and few to all the others.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from rummy500.agents.trained.estimates import Estimates
from rummy500.agents.trained.lookahead import LookAhead
from rummy500.agents.trained.rollouts import Outcomes
from rummy500.agents.trained.search_params import DEFAULT_PARAMS, SearchParams
from rummy500.agents.trained.trials import Trial, TrialRunner

_NORMAL = NormalDist()
_FAVOURITE = 0  # The place of the policy's own move. The others are measured against it, so it runs to the end.


class Race:
    """Between one decision's favourites, with at most `budget` rollouts. `action` is the leader so far."""

    def __init__(self, look_ahead: LookAhead, budget: int, params: SearchParams = DEFAULT_PARAMS) -> None:
        self.action = int(look_ahead.actions[_FAVOURITE])
        self._look_ahead = look_ahead
        self._budget = budget
        self._params = params
        self._deals = 0
        self._running = look_ahead.favourites()
        self._entered: list[int] = self._running.tolist()
        if look_ahead.cards_in_reach > params.race_cards:
            self._running = look_ahead.try_once(budget, self._running)
            self.action = int(look_ahead.actions[look_ahead.estimates().chance.argmax()])

    def next_stage(self) -> Trial | None:
        """None once the race is over."""
        params = self._params
        look_ahead = self._look_ahead
        left = min(self._budget - look_ahead.rollouts, look_ahead.affordable(self._budget), params.rollouts_at_once)
        wanted = max(params.first_deals, int(params.stage_growth * self._deals))
        deals = min(wanted, left // len(self._running))
        return look_ahead.trial(deals, self._running) if deals > 0 and len(self._running) > 1 else None

    def finish_stage(self, outcomes: Outcomes) -> None:
        self._look_ahead.note(self._running, outcomes)
        self._deals += len(outcomes.chance)
        estimates = self._look_ahead.estimates()
        rivals = [place for place in self._entered if place == _FAVOURITE or not estimates.same[place]]
        self.action = int(self._look_ahead.actions[max(rivals, key=lambda place: estimates.chance[place])])

        least_gain = self._params.least_gain / math.sqrt(self._budget)
        challengers = [place for place in self._running[1:].tolist() if place in rivals]
        promising = [place for place in challengers if _gain_from_knowing(place, rivals, estimates) > least_gain]
        self._running = np.array([_FAVOURITE, *promising])


def _gain_from_knowing(place: int, rivals: list[int], estimates: Estimates) -> float:
    """The mean gain in chance, if the choice between this move and its best rival were made on its true value."""
    best_rival = max(estimates.chance[other] for other in rivals if other != place)
    error = float(estimates.error[place])
    distance = abs(float(estimates.chance[place] - best_rival)) / error
    return error * (_NORMAL.pdf(distance) - distance * _NORMAL.cdf(-distance))


def run_races(races: Sequence[Race], runner: TrialRunner) -> list[int]:
    """Each race's winner. Their stages are played together, which is quicker and changes no result."""
    going = list(races)
    while stages := {race: trial for race in going if (trial := race.next_stage())}:
        going = list(stages)
        for race, outcomes in zip(going, runner.run(list(stages.values())), strict=True):
            race.finish_stage(outcomes)
    return [race.action for race in races]
