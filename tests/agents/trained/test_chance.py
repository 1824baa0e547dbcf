"""The chance of winning, against outcomes that it was not fitted to."""

import numpy as np
import pytest

from rummy500.agents.trained.chance import chances_from_scores
from rummy500.env import Game, Rules
from rummy500.env.rules import PRESETS
from rummy500.eval import playout


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "scores"), [("danish", [330, 180]), ("wikibooks", [200, 380])])
def test_it_is_near_what_self_play_gives(preset, scores):
    rules = Rules.preset(preset)
    games = [Game.from_position(rules, Game(rules, seed).position() | {"scores": scores}, seed) for seed in range(400)]
    won = (playout(games, "champion", episode="match", reward="win")[:, 0] > 0).mean()
    said = chances_from_scores(rules, np.array([scores], float), np.zeros(1))[0, 0]
    assert abs(said - 0.5) > 0.1 and said == pytest.approx(won, abs=0.06)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(("players", "target"), [(2, 500), (8, 500), (3, 100_000)])
def test_more_points_mean_a_better_chance(preset, players, target):
    scores = np.full((8, players), 100.0)
    scores[:, 0] = np.linspace(-300, 490, 8)
    chances = chances_from_scores(Rules.preset(preset, players, target=target), scores, np.zeros(8))
    assert chances.sum(axis=1) == pytest.approx(1)
    assert (np.diff(chances[:, 0]) > 0).all()


@pytest.mark.parametrize(
    ("rules", "scores", "chances"),
    [
        (Rules(), [330, 180], [0.74135, 0.25865]),
        (Rules.preset("pagat", 4), [100, 250, -40, 420], [0.01823, 0.07819, 0.00472, 0.89886]),
        (Rules.preset("wikibooks", 3), [0, 0, 0], [0.32963, 0.33808, 0.33229]),
    ],
)
def test_version_1_gives_the_values_that_it_was_released_with(rules, scores, chances):
    said = chances_from_scores(rules, np.array([scores], float), np.array([3]), version=1)
    assert said[0] == pytest.approx(chances, abs=1e-4)
