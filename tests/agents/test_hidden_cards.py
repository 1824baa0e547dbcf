"""No move depends on a hidden card, in any of the loops that hold whole games.

A game's twin looks the same to the mover, and has the hidden cards dealt anew.
"""

import gymnasium
import numpy as np
import pytest

from rummy500.agents import batch_move_features, load_agent
from rummy500.env import BatchEnv, Game, MatchRecord, Rules
from rummy500.eval import evaluate, playout

RULES = Rules.preset("danish", 3)


def twin(game, seed=0):
    return game.view().sample(seed)


def games_under_way(count):
    games = [Game(RULES, seed) for seed in range(count)]
    agent = load_agent("let", 0)
    for moves, game in enumerate(games):
        for _ in range(6 + moves):
            game.apply(agent.act(game.view()))
        assert twin(game).position()["hands"] != game.position()["hands"]
    return games


@pytest.mark.parametrize("name", ["let", "mellem", "svaer", "champion-v1", "champion", "search:64"])
def test_in_the_arena(name):
    """The Gymnasium environment starts the arena from a position. The learner's history shows who moved how."""
    seated = [
        gymnasium.make("rummy500.env:Rummy500-v0", rules=RULES, opponents=name, seat=seat).unwrapped
        for seat in range(RULES.players)
    ]

    def first_move(game):
        table = seated[(game.current_player + 1) % RULES.players]
        table.reset(seed=1, options={"position": game.position()})
        return table.view().history[0]

    games = [game for game in games_under_way(24) if len(game.view().hand) > 4]
    assert len(games) > 12
    assert [first_move(game) for game in games] == [first_move(twin(game)) for game in games]


def test_in_evaluate(tmp_path):
    champion = load_agent("champion")
    evaluate(champion, champion, rules=Rules.load(RULES, max_rounds=1), matches=9, record=tmp_path)
    steps = [step for path in tmp_path.iterdir() for step in MatchRecord.load(path).steps()]
    assert len(steps) > 50
    assert [step.action for step in steps] == [champion.act(twin(step.before).view()) for step in steps]


def test_in_playout():
    champion = load_agent("champion")
    games = games_under_way(6)
    points = playout(games, champion, reward="points")
    for game in games:
        rounds = len(game.round_scores)
        while len(game.round_scores) == rounds:
            game.apply(champion.act(twin(game).view()))
    assert points.tolist() == [game.round_scores[-1] for game in games]


@pytest.mark.parametrize("version", [1, 2])
def test_in_a_batch(version):
    def features_and_moves(games):
        batch = BatchEnv(len(games), rules=RULES)
        batch.reset(seed=0, positions=[game.position() for game in games])
        agent = load_agent(f"champion-v{version}")
        return *batch_move_features(batch, version), [agent.act(batch.view(i)) for i in range(batch.size)]

    games = games_under_way(24)
    for true, other in zip(features_and_moves(games), features_and_moves(list(map(twin, games))), strict=True):
        np.testing.assert_array_equal(true, other)
