"""From games to batches: rewards, returns, and the sharing out of games and decisions."""

import numpy as np
import pytest
from selfplay import batch_of, played_games

from rummy500.agents import load_agent
from rummy500.agents.trained.chance import chances_from_scores
from rummy500.agents.trained.weights import CHANCE_SCALE, CHANCE_VALUE
from rummy500.env import Rules
from rummy500.train.collect.batch import join, select, split_evenly
from rummy500.train.collect.games import Opponent, TrainingGames, shards
from rummy500.train.collect.returns import lambda_returns
from rummy500.train.collect.selfplay import Collector
from rummy500.train.settings import Settings


def match_totals(rules, steps):
    """For each finished match, its seats' first chances of winning plus all their rewards, from low to high."""
    gained = np.zeros((200, rules.players))
    first = chances_from_scores(rules, np.zeros((1, rules.players)), np.zeros(1))[0]
    totals = []

    def add(games, rewards):
        rows = rewards.episodes // 8 % 200
        gained[rows, rewards.episodes % 8] += rewards.values[:, CHANCE_VALUE] / CHANCE_SCALE
        for row in set(rows.tolist()):
            if games.arena.games.records["table"]["round"][row] == 0:
                totals.append(sorted(first + gained[row]))
                gained[row] = 0

    played_games(rules, steps, add)
    assert len(totals) > 100
    return totals


def test_a_matchs_chance_rewards_add_up_to_its_result():
    assert np.allclose(match_totals(Rules.preset("danish", 3, target=150), 200), [0, 0, 1], atol=1e-5)


def test_a_match_that_is_cut_off_pays_nobody_a_win():
    assert np.allclose(match_totals(Rules.preset("danish", 3, target=5000, max_rounds=2), 200), 1 / 3, atol=1e-5)


@pytest.mark.parametrize(
    ("gae_lambda", "returns", "ready"), [(0.5, [6.5, 4, 10, 4], [1, 1, 1, 0]), (1.0, [10, 4, 10, 4], [1, 0, 1, 0])]
)
def test_returns_follow_each_seat(gae_lambda, returns, ready):
    values = np.array([[1, 1], [2, 2], [3, 3], [4, 4]], np.float32)
    rewards = np.array([[-5, -5], [10, 10]])
    found, known = lambda_returns(np.array([8, 9, 8, 9]), values, np.array([17, 8]), rewards, gae_lambda)
    assert (found[:, 0].tolist(), known.tolist()) == (returns, ready)


@pytest.mark.parametrize("gae_lambda", [0.5, 1.0])
def test_every_decision_is_handed_over_once_and_none_is_forced(gae_lambda):
    games = TrainingGames(Rules(), [Opponent(None, 16)], seed=1)
    collector = Collector(games, Settings(steps=8, belief=False), gae_lambda)
    networks = load_agent("champion").networks
    made = []

    def choose(batch, *_):
        batch.notes["number"] = len(made) + batch.rows
        made.extend(batch.episode.tolist())
        return batch.argmax(batch.scores)

    batch = join([batch for _ in range(30) for batch in collector.collect(networks, choose, None).batches])
    numbers = batch.notes["number"][batch.chosen].tolist()
    assert len(set(numbers)) == len(numbers)
    assert set(range(len(made) // 3)) <= set(numbers)
    assert batch.episode.tolist() == [made[number] for number in numbers]
    assert batch.counts.min() > 1
    assert 0 <= games.moves_played - 30 * 8 * 16 < 30 * 2 * 16


@pytest.mark.parametrize("count", [1, 2, 5, 9])
def test_batches_are_split_evenly_with_their_moves(count):
    batches = [batch_of([2, 3, 4]), select(batch_of([5]), np.array([False])), batch_of([6, 2, 3, 2, 2, 7], first=3)]
    shares = [join(pieces) for pieces in split_evenly(batches, count)]
    assert {len(share) for share in shares} <= {9 // count, 9 // count + 1}
    whole = join(shares)
    assert whole.episode.tolist() == list(range(9))
    assert whole.counts.tolist() == [2, 3, 4, 6, 2, 3, 2, 2, 7]
    assert whole.moves.tolist() == whole.notes["kept"].tolist() == whole.rows.tolist()


@pytest.mark.parametrize(
    ("games", "tables", "opponents", "threads", "pieces"),
    [(1024, [1], [1], 2, 2), (64, [1], [1], 8, 1), (6, [5, 1], [1, 1, 9], 2, 2), (2048, [3, 1], [2, 1], 4, 4)],
)
def test_all_games_are_shared_out(games, tables, opponents, threads, pieces):
    found = shards(games, tables, opponents, threads)
    assert len(found) == pieces
    assert sum(sum(sizes) for _, sizes in found) == games
    assert min(min(sizes) for _, sizes in found) >= 1
