"""A learner that tries several moves in copies of the true game, so that the luck of the deal cancels between them."""

import numpy as np
import torch
from torch import Tensor

from rummy500.agents.baselines.levels import Baseline
from rummy500.agents.decisions import Decisions
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.rollouts import policy_actions, roll_out
from rummy500.agents.trained.weights import CHANCE_SCALE, MARGIN_SCALE
from rummy500.env.engine.actions import ACTION_COUNT, is_discard, is_draw
from rummy500.env.engine.state import Array
from rummy500.train.collect.batch import Batch
from rummy500.train.collect.games import TrainingGames
from rummy500.train.collect.returns import blend
from rummy500.train.learn.learners import Policy
from rummy500.train.settings import Settings

_STOCKS = 3  # The orders of the stock with which the critic judges a rollout's end.
_STARTS_OR_ENDS_TURN = np.array([is_draw(action) or is_discard(action) for action in range(ACTION_COUNT)])


class PairedRollouts:
    """Tries the policy's favourites on the same deal, and fits their scores' differences to those in value.

    PPO learns about a move only when it happens to play it, which a sure policy seldom does.
    """

    CANDIDATES = 4
    SCORE_GAP = 6.0  # Moves further below the best are not tried.
    SCORE_VALUE = 0.003  # What a point of score stands for: about what it does in a policy that PPO has trained.
    MELDS_TRIED = 0.3  # The share that is tried of the choices between melds, as most only order the same ones.
    GREED = 2.0  # Sharpens the softmax from which the move to play is drawn.

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def choose(self, batch: Batch, rng: np.random.Generator) -> Array:
        noise = rng.gumbel(size=len(batch.scores))
        tried = self.favourites(batch.scores + noise, batch)
        matters = np.logical_or.reduceat(tried & _STARTS_OR_ENDS_TURN[batch.actions], batch.offsets[:-1])
        studied = matters | (rng.random(len(batch)) < self.MELDS_TRIED)
        batch.notes["tried"] = tried & np.repeat(studied, batch.counts)
        return batch.argmax(self.GREED * batch.scores + noise)

    def favourites(self, scores: Array, batch: Batch) -> Array:
        """Marks none where only one move is in question."""
        starts = batch.offsets[:-1]
        tried = np.zeros(len(scores), np.bool_)
        close = scores >= np.repeat(np.maximum.reduceat(scores, starts), batch.counts) - self.SCORE_GAP
        for _ in range(self.CANDIDATES):
            tried[starts + batch.argmax(np.where(tried, -np.inf, scores))] = True
        return tried & close & np.repeat(np.add.reduceat(close, starts, dtype=np.int64) > 1, batch.counts)

    def study_games(self, batch: Batch, games: TrainingGames, networks: Networks) -> None:
        """The trainer calls this after `choose`, on any of our learners that has it."""
        tried = batch.notes["tried"]
        values = try_moves(networks, games, games.waiting[batch.rows[tried]], batch.actions[tried])
        batch.notes["value"] = np.zeros(len(tried), np.float32)
        batch.notes["value"][tried] = blend(values, self.settings.win_weight)

    def losses(self, policy: Policy, batch: Batch, progress: float) -> dict[str, Tensor]:
        batch = batch.only_moves(batch.notes["tried"])
        scores = policy(batch)
        rows = torch.as_tensor(batch.rows, device=scores.device)
        errors = self.SCORE_VALUE * scores - scores.new_tensor(batch.notes["value"])
        means = errors.new_zeros(len(batch)).index_add(0, rows, errors) / scores.new_tensor(batch.counts.clip(min=1))
        return {"policy": (errors - means[rows]).square().sum() / len(batch) / self.SCORE_VALUE}


def try_moves(networks: Networks, games: TrainingGames, rows: Array, actions: Array) -> Array:
    """The value of `actions[i]` in game `rows[i]`, on the critic's scales.

    A baseline plays as itself, with the same luck in every copy of a game. Any other opponent plays as the policy.
    """
    arena = games.arena
    luck = arena.streams_of(rows)[:, 0]
    baselines = {i: each.agent for i, each in enumerate(games.agents) if each and isinstance(each.agent, Baseline)}

    def choose(rollouts: Array, decisions: Decisions) -> Array:
        agents = arena.agents_at(rows[rollouts], decisions.seat)
        chosen = np.empty(len(decisions), np.int64)
        rest = ~np.isin(agents, list(baselines))
        chosen[rest] = policy_actions(networks, decisions.take(rest.nonzero()[0]))
        for index, baseline in baselines.items():
            theirs = (agents == index).nonzero()[0]
            asked = decisions.take(theirs)
            asked.streams = luck[rollouts[theirs]]
            chosen[theirs] = baseline.act_decisions(asked)
            luck[rollouts[theirs]] = asked.streams
        return chosen

    log = arena.log.take(rows)
    outcomes = roll_out(
        networks, arena.rules, arena.records, rows, log, actions, choose if baselines else None, stocks=_STOCKS
    )
    return np.stack([outcomes.margin * MARGIN_SCALE, outcomes.chance * CHANCE_SCALE], axis=1)
