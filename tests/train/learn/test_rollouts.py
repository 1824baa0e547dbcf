"""The learner that tries several moves on one deal."""

import numpy as np
import pytest
from selfplay import batch_of, played_games

from rummy500.agents import load_agent
from rummy500.agents.adapter import Adapter
from rummy500.agents.trained.chance import NEWEST_CHANCE
from rummy500.agents.trained.rollouts import movers_values
from rummy500.agents.trained.weights import CHANCE_SCALE, MARGIN_SCALE, champion_weights
from rummy500.env import Game, Rules, action_id
from rummy500.env.games.arrays import games_from_positions
from rummy500.env.games.game import game_records
from rummy500.train.collect.games import Opponent, TrainingGames
from rummy500.train.learn.model import Model
from rummy500.train.learn.rollouts import PairedRollouts, try_moves
from rummy500.train.settings import Settings


def values(game, moves, opponent=None):
    """For each move, the margin in points and the chance of winning."""
    games = TrainingGames(game.rules, [Opponent(opponent and Adapter(load_agent(opponent)), 1)], seed=0)
    games.arena.place(np.array([0]), game_records(game))
    actions = np.array([action_id(move) for move in moves])
    found = try_moves(load_agent("champion").networks, games, np.zeros_like(actions), actions)
    assert games.arena.game(0).position() == game.position()
    return found / [MARGIN_SCALE, CHANCE_SCALE]


def test_a_rollout_that_ends_the_match_gives_its_result():
    melds = [{"cards": ["4H", "5H", "6H"], "owners": [0, 0, 0]}]
    position = {"hands": [["7H", "KC"], ["8H"]], "pile": ["4S"], "melds": melds, "phase": "play"}
    game = Game.from_position(Rules(), position | {"opened": [True, True], "scores": [480, 499]})
    going_out, feeding = values(game, ["lay 7H high", "discard 7H"])
    assert going_out == pytest.approx([20 - -5, 1])
    assert feeding == pytest.approx([(15 - 10) - 5, 0])  # The other seat takes the 7H, lays it and closes.


def test_a_baseline_plays_as_itself_on_the_same_luck():
    game = Game(seed=3)
    hard, careless = (values(game, ["draw stock", "draw stock", "draw top"], level) for level in ("svaer", "random"))
    assert careless[0].tolist() == careless[1].tolist() != careless[2].tolist()
    assert careless.tolist() != hard.tolist()


def test_only_close_favourites_are_tried():
    scores = np.array([0, 9, 2, *(5, 0, 1, 2, 3, 4), *(1, -9, 0)], np.float64)
    tried = PairedRollouts(Settings()).favourites(scores, batch_of([3, 6, 3]))
    assert tried.tolist() == [0, 0, 0, *(1, 0, 0, 1, 1, 1), *(1, 0, 1)]


def test_every_close_draw_or_discard_is_tried_but_only_some_choices_between_melds():
    pairs = [("draw stock", "draw top"), ("meld 4H 5H 6H", "discard 2C"), ("meld 4H 5H 6H", "lay 7C high")]
    batch = batch_of([2] * 3000)
    batch.actions = np.tile([action_id(move) for pair in pairs for move in pair], 1000)
    batch.scores = np.zeros(6000, np.float32)
    PairedRollouts(Settings()).choose(batch, np.random.default_rng(0))
    tried = batch.notes["tried"].reshape(1000, 3, 2).mean(axis=(0, 2))
    assert tried == pytest.approx([1, 1, PairedRollouts.MELDS_TRIED], abs=0.04)


def test_more_cuts_of_the_stock_leave_less_luck_in_a_value():
    game = Game(seed=3)
    networks = load_agent("champion-v2").networks
    position = game.position()
    rng = np.random.default_rng(0)
    shuffled = [position | {"stock": rng.permutation(position["stock"]).tolist()} for _ in range(200)]

    def margins(stocks):
        games = games_from_positions(game.rules, shuffled, np.arange(200))
        return movers_values(networks, game.rules, games, np.arange(200), NEWEST_CHANCE, stocks)[0]

    assert margins(4).std() < 0.7 * margins(1).std()
    assert margins(4).mean() == pytest.approx(margins(1).mean(), abs=0.25 * margins(1).std())


def test_the_loss_moves_scores_towards_the_differences_in_value():
    weights = champion_weights()
    learner = PairedRollouts(Settings())
    model = Model(weights.design, weights.rules)
    model.load(weights)
    batch = played_games(Rules(), 0).batch(model.networks())
    learner.choose(batch, np.random.default_rng(0))
    fitting = learner.SCORE_VALUE * batch.scores
    luck = (batch.rows / len(batch)).astype(np.float32)

    def loss(value):
        batch.notes["value"] = value
        return learner.losses(model.scores, batch, 0)["policy"].item()

    assert loss(fitting + luck + ~batch.notes["tried"]) < 1e-6 < loss(luck) < loss(luck - fitting)
