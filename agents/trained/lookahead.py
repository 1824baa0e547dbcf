"""The one computation behind search, advice and reviews: roll out a decision's moves, all on the same deals."""

import functools
from collections.abc import Sequence

import numpy as np

from rummy500.agents.decisions import Decisions, move_log
from rummy500.agents.hands.going_out import WayOut, winning_moves
from rummy500.agents.trained.advice import Advice
from rummy500.agents.trained.estimates import Estimates, Evidence
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.rollouts import Dealer, mean_margin, roll_out
from rummy500.agents.trained.search_params import DEFAULT_PARAMS, SearchParams
from rummy500.env.engine.actions import DRAW_STOCK
from rummy500.env.engine.state import Array


class LookAhead:
    """One decision's moves, in falling order of the policy's scores. `work` adds up what their rollouts have cost."""

    def __init__(
        self, networks: Networks, decision: Decisions, stream: Array, params: SearchParams = DEFAULT_PARAMS
    ) -> None:
        scores = networks.scores(decision)
        order = np.argsort(-scores, kind="stable")
        self.actions = decision.actions[order]
        self.work = 0
        self._scores = scores[order]
        self._evidence = Evidence(self._scores, params)
        self._networks = networks
        self._decision = decision
        self._stream = stream
        self._params = params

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
        estimates = self._explore(rollouts, tried, self._params.drop_errors)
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

    def best_action(self, rollouts: int) -> int:
        """The best of the favourites. Only a move that leads the policy's own after the first stage gets a second."""
        favourites = self.favourites()
        if len(favourites) == 1:
            return int(self.actions[0])
        return int(self.actions[self._explore(rollouts, favourites, drop_errors=0).chance.argmax()])

    def _margins_of_wins(self) -> dict[int, float]:
        """The mean margin of each winning line, which the policy's rollouts may not have followed."""
        lines = {action: way.actions for action, way in self.wins.items() if action != DRAW_STOCK}
        if not lines:
            return {}
        dealer = Dealer(self._networks, self._decision.records, self._stream, self._params)
        games = dealer.deal(self._params.win_deals)
        return {action: mean_margin(games, line) for action, line in lines.items()}

    def _by_action(self, numbers: Array) -> dict[int, float]:
        return dict(sorted(zip(self.actions.tolist(), numbers.tolist(), strict=True)))

    def _explore(self, rollouts: int, tried: Array, drop_errors: float) -> Estimates:
        params = self._params
        dealer = Dealer(self._networks, self._decision.records, self._stream, params)
        allowed = rollouts * self._decision.rules.players * params.work_a_seat
        made = 0
        if (cards := self._cards_in_reach()) > params.usual_cards:
            allowed = allowed * params.usual_cards // cards  # Each move of a large hand takes longer to describe.
            tried = self._try_once(dealer.deal(1), tried, params.first_deal_share * allowed)
            made = len(tried)
        for _ in range(params.stages):
            affordable = (allowed - self.work) * made // self.work if self.work else rollouts
            deals = min(max(rollouts // params.stages, len(tried)), affordable) // len(tried)
            at_once = max(params.rollouts_at_once // len(tried), 1)
            for done in range(0, deals, at_once):
                self._evidence.add(tried, *self._roll_out(dealer.deal(min(at_once, deals - done)), tried))
            made += max(deals, 0) * len(tried)
            estimates = self._evidence.estimates()
            tried = _still_in_question(estimates, tried, drop_errors)
            if len(tried) == 1:
                break
        return estimates

    def _cards_in_reach(self) -> int:
        table = self._decision.records[0]["table"]
        return int(table["seats"]["hand_size"].max()) + int(table["pile_size"])

    def _try_once(self, game: Array, wanted: Array, allowed: float) -> Array:
        """One deal for as many moves as the work allows, in groups that double. Returns those."""
        parts = [self._roll_out(game, wanted[:1])]
        done = 1
        while done < len(wanted) and self.work < allowed:
            affordable = int((allowed - self.work) * done / max(self.work, 1))
            group = wanted[done : done + min(max(affordable, 1), done + 1)]
            parts.append(self._roll_out(game, group))
            done += len(group)
        self._evidence.add(wanted[:done], *(np.concatenate(columns, axis=1) for columns in zip(*parts, strict=True)))
        return wanted[:done]

    def _roll_out(self, games: Array, tried: Array) -> tuple[Array, Array]:
        """games × moves: the mover's chance, and its margin."""
        decision = self._decision
        rows = np.repeat(np.arange(len(games), dtype=np.int64), len(tried))
        log = move_log(decision).take(np.zeros_like(rows))
        actions = np.tile(self.actions[tried], len(games))
        version = self._params.chance_version
        outcomes = roll_out(self._networks, decision.rules, games, rows, log, actions, chance_version=version)
        self.work += outcomes.work
        return outcomes.chance.reshape(len(games), -1), outcomes.margin.reshape(len(games), -1)


def _still_in_question(estimates: Estimates, tried: Array, drop_errors: float) -> Array:
    """The policy's favourite always is, since the others are measured against it."""
    hope = estimates.chance[tried] + drop_errors * estimates.error[tried]
    return tried[(hope >= estimates.chance.max()) | (tried == 0)]
