"""The one computation behind search, advice and reviews: roll out a decision's moves, all on the same deals."""

import functools
from collections.abc import Sequence

import numpy as np

from rummy500.agents.decisions import Decisions, move_log
from rummy500.agents.hands.going_out import WayOut, winning_moves
from rummy500.agents.trained.advice import Advice
from rummy500.agents.trained.estimates import Estimates, Evidence
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.rollouts import Dealer, Outcomes, mean_margin
from rummy500.agents.trained.search_params import DEFAULT_PARAMS, SearchParams
from rummy500.agents.trained.trials import Trial, TrialRunner
from rummy500.env.engine.actions import DRAW_STOCK
from rummy500.env.engine.state import Array
from rummy500.env.games.history import PackedHistory


class LookAhead:
    """One decision's moves, in falling order of the policy's scores, and what their rollouts have shown and cost."""

    def __init__(
        self,
        networks: Networks,
        decision: Decisions,
        stream: Array,
        params: SearchParams = DEFAULT_PARAMS,
        scores: Array | None = None,
    ) -> None:
        """`scores` are the policy's, if the caller has them already."""
        scores = networks.scores(decision) if scores is None else scores
        order = np.argsort(-scores, kind="stable")
        self.actions = decision.actions[order]
        self.rollouts = 0
        self.work = 0
        self._scores = scores[order]
        self._evidence = Evidence(self._scores, params)
        self._runner = TrialRunner(networks, decision.rules, params)
        self._networks = networks
        self._decision = decision
        self._stream = stream
        self._params = params

    @functools.cached_property
    def cards_in_reach(self) -> int:
        """In the largest hand and the pile. The more there are, the longer a rollout takes."""
        table = self._decision.records[0]["table"]
        return int(table["seats"]["hand_size"].max()) + int(table["pile_size"])

    @functools.cached_property
    def wins(self) -> dict[int, WayOut]:
        """The actions that begin a certain win of the match in this turn, with the best first."""
        return winning_moves(self._decision.records, self.actions.tolist())

    def favourites(self, also: Sequence[int] = ()) -> Array:
        """The places of the moves that the policy thinks worth trying, and of these actions."""
        close = self._scores >= self._scores[0] - self._params.score_gap
        close[self._params.favourites :] = False
        return np.flatnonzero(close | np.isin(self.actions, also))

    def advice(self, rollouts: int, tried: Array | None = None) -> Advice:
        """Spend about so many rollouts on the moves at these places, or on all. Others are valued by their scores."""
        tried = np.arange(len(self.actions)) if tried is None else tried
        estimates = self._explore(rollouts, tried)
        certain = np.isin(self.actions, list(self.wins))
        best = int(estimates.chance.argmax())
        if self.wins:
            best = self.actions.tolist().index(next(iter(self.wins)))
        own_errors = np.where(certain, 0, estimates.error)
        errors = np.hypot(own_errors, own_errors[best])
        errors[best] = 0
        values = self._by_action(np.where(certain, 1, estimates.chance.clip(0, 1)))
        action = int(self.actions[best])
        points = self._by_action(estimates.points) | self._margins_of_wins()
        return Advice(action, values, values[action], self._by_action(errors), points)

    def trial(self, deals: int, tried: Array) -> Trial:
        """The moves at these places, on so many new deals."""
        return Trial(self._dealer.deal(deals), self.actions[tried], self._history)

    def note(self, tried: Array, outcomes: Outcomes) -> None:
        """Take in what a `trial` came to."""
        self._evidence.add(tried, outcomes.chance, outcomes.margin)
        self.rollouts += outcomes.work.size
        self.work += int(outcomes.work.sum())

    def estimates(self) -> Estimates:
        return self._evidence.estimates()

    def affordable(self, budget: int) -> int:
        """How many more rollouts fit into the work that a budget of so many allows, at their cost so far."""
        return (self._work_allowed(budget) - self.work) * self.rollouts // self.work if self.work else budget

    def try_once(self, budget: int, wanted: Array) -> Array:
        """One deal for as many of these moves as the work allows, in groups that double. Returns those."""
        allowed = self._params.first_deal_share * self._work_allowed(budget)
        game = self._dealer.deal(1)
        parts: list[Outcomes] = []
        done = 0
        work = 0
        while done < len(wanted) and (work < allowed or not done):
            affordable = int((allowed - work) * done / max(work, 1))
            group = wanted[done : done + min(max(affordable, 1), done + 1)]
            parts += self._runner.run([Trial(game, self.actions[group], self._history)])
            work += int(parts[-1].work.sum())
            done += len(group)
        self.note(wanted[:done], Outcomes(*(np.concatenate(columns, axis=1) for columns in zip(*parts, strict=True))))
        return wanted[:done]

    @functools.cached_property
    def _dealer(self) -> Dealer:
        return Dealer(self._networks, self._decision.records, self._stream, self._params)

    @functools.cached_property
    def _history(self) -> PackedHistory:
        return move_log(self._decision).packed(0)

    def _work_allowed(self, budget: int) -> int:
        """A large hand gets less, since each of its moves takes longer to describe."""
        params = self._params
        usual = budget * self._decision.rules.players * params.work_a_seat
        return usual * params.usual_cards // max(self.cards_in_reach, params.usual_cards)

    def _margins_of_wins(self) -> dict[int, float]:
        """The mean margin of each winning line, which the policy's rollouts may not have followed."""
        lines = {action: way.actions for action, way in self.wins.items() if action != DRAW_STOCK}
        if not lines:
            return {}
        games = self._dealer.deal(self._params.win_deals)
        return {action: mean_margin(games, line) for action, line in lines.items()}

    def _by_action(self, numbers: Array) -> dict[int, float]:
        return dict(sorted(zip(self.actions.tolist(), numbers.tolist(), strict=True)))

    def _explore(self, budget: int, tried: Array) -> Estimates:
        params = self._params
        if self.cards_in_reach > params.usual_cards:
            tried = self.try_once(budget, tried)
        for _ in range(params.stages):
            deals = min(max(budget // params.stages, len(tried)), self.affordable(budget)) // len(tried)
            at_once = max(params.rollouts_at_once // len(tried), 1)
            for done in range(0, deals, at_once):
                self.note(tried, self._runner.run([self.trial(min(at_once, deals - done), tried)])[0])
            estimates = self.estimates()
            tried = _still_in_question(estimates, tried, params.drop_errors)
            if len(tried) == 1:
                break
        return estimates


def _still_in_question(estimates: Estimates, tried: Array, drop_errors: float) -> Array:
    """The policy's favourite always is, since the others are measured against it."""
    hope = estimates.chance[tried] + drop_errors * estimates.error[tried]
    return tried[(hope >= estimates.chance.max()) | (tried == 0)]
