"""The learner that tries several moves on one deal."""

import numpy as np
import pytest
import torch

from rummy500.agents import load_agent
from rummy500.agents.baselines.heuristics import HABITS
from rummy500.agents.features.v1.race import CHANCE_SCALE, MARGIN_SCALE
from rummy500.agents.trained.weights import champion_weights
from rummy500.env import Game, Rules, action_id
from rummy500.env.engine.streams import new_streams
from rummy500.env.game import game_records
from rummy500.train.collect.experience import Decisions
from rummy500.train.collect.games import Table
from rummy500.train.learn.learners import PairedRollouts
from rummy500.train.learn.networks import Model
from rummy500.train.learn.rollouts import try_moves
from rummy500.train.settings import Settings


def worth(game, moves, opponent=None):
    """For each move, the margin in points and the chance of winning."""
    habits = load_agent(opponent).habits if opponent else np.zeros(1, HABITS)
    actions, out = np.array([action_id(move) for move in moves]), np.empty((len(moves), 2), np.float32)
    nets, scripted = load_agent("champion")._nets, np.array([opponent is not None])
    try_moves(nets, game_records(game), np.zeros_like(actions), actions, scripted, habits, new_streams(0, 1), out)
    return out / [MARGIN_SCALE, CHANCE_SCALE]


def test_a_rollout_that_ends_the_match_gives_its_result():
    melds = [{"cards": ["4H", "5H", "6H"], "owners": [0, 0, 0]}]
    position = {"hands": [["7H", "KC"], ["8H"]], "pile": ["4S"], "melds": melds, "phase": "play"}
    game = Game.from_position(Rules(), position | {"opened": [True, True], "scores": [480, 499]})
    before = game.position()
    going_out, feeding = worth(game, ["lay 7H high", "discard 7H"])
    assert going_out == pytest.approx([20 - -5, 1])
    assert feeding == pytest.approx([(15 - 10) - 5, 0])  # The other seat takes the 7H, lays it and closes.
    assert game.position() == before


def test_a_baseline_plays_as_itself_on_the_same_luck():
    game = Game(seed=3)
    hard, careless = (worth(game, ["draw stock", "draw stock", "draw top"], level) for level in ("svaer", "random"))
    assert careless[0].tolist() == careless[1].tolist() != careless[2].tolist()
    assert careless.tolist() != hard.tolist()


def test_only_close_favourites_are_tried():
    scores = np.array([0, 9, 2, *(5, 0, 1, 2, 3, 4), *(1, -9, 0)], np.float64)
    decisions = Decisions(*[None] * len(Decisions._fields))._replace(counts=np.array([3, 6, 3]))
    tried = PairedRollouts(Settings())._favourites(scores, decisions)
    assert tried.tolist() == [0, 0, 0, *(1, 0, 0, 1, 1, 1), *(1, 0, 1)]


def test_the_loss_moves_scores_towards_the_differences_in_worth():
    weights, learner = champion_weights(), PairedRollouts(Settings())
    model, table = Model(weights.design, weights.rules, torch.device("cpu")), Table(0, Rules(), 64, {"self": 1}, seed=1)
    model.load(weights)
    model._half = False
    decisions = learner.choose(model, table.prepare({}, weights.net("belief")), np.random.default_rng(0))
    fitting = (learner.SCORE_WORTH * model(decisions)[0]).detach().numpy()
    luck = np.repeat(np.arange(64, dtype=np.float32) / 64, decisions.counts)

    def loss(worth):
        found = decisions._replace(worth=np.stack([worth, worth], axis=1))
        return learner.losses(model, found, decisions.values, 0)["policy"].item()

    assert loss(fitting + luck + ~decisions.tried) < 1e-6 < loss(luck) < loss(luck - fitting)
