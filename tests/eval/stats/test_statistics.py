"""The intervals and the sequential test, on simulated deals whose truth is known and on real matches."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binom

from rummy500.env import Rules
from rummy500.eval import Result, evaluate
from rummy500.eval.stats.intervals import rate_interval, ratio_interval
from rummy500.eval.stats.ratings import Duel, rate
from rummy500.eval.stats.sequential import ERROR_RATE, EVEN_WITHIN, SequentialTest


def deal_shares(rng, shape, players, truth, luck):
    """Each deal's share of wins. In a fraction `luck` of the deals, the cards decide the rotations together:
    if it is negative, one seat wins whoever sits there; if positive, the agent wins all or none."""
    decided = rng.random(shape) < abs(luck)
    if luck >= 0:
        return np.where(decided, rng.random(shape) < truth, rng.binomial(players, truth, shape) / players)
    otherwise = (truth + luck / players) / (1 + luck)
    return np.where(decided, 1, rng.binomial(players, otherwise, shape)) / players


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


@pytest.mark.parametrize(
    ("players", "truth", "luck"), [(2, 0.5, 0), (2, 0.64, -0.5), (2, 0.86, 0.6), (4, 0.35, -0.4), (8, 0.1, 0.3)]
)
def test_win_rate_intervals_cover_95_percent_however_rotations_are_linked(players, truth, luck):
    runs = deal_shares(np.random.default_rng(0), (3000, 500), players, truth, luck)
    assert 0.935 <= coverage(map(rate_interval, runs), truth) <= 0.965


@pytest.mark.parametrize("deals", [1, 2, 5, 10, 30, 100])
def test_few_deals_and_lopsided_results_give_no_false_certainty(deals):
    rng = np.random.default_rng(deals)
    covered = [
        coverage(map(rate_interval, deal_shares(rng, (600, deals), players, truth, luck)), truth)
        for players in (2, 4)
        for truth, luck in [(0.01, 0), (0.1, 0.3), (0.5, 0), (0.5, -0.5), (0.8, 0), (0.9, 0), (0.995, 1)]
    ]
    assert min(covered) >= 0.9
    assert np.mean(covered) >= 0.95


def test_a_sweep_counts_as_one_coin_flip_a_deal():
    assert rate_interval(np.zeros(10)) == pytest.approx((0, 0.3209), abs=1e-4)
    assert rate_interval(np.ones(10)) == pytest.approx((0.6791, 1), abs=1e-4)
    assert rate_interval(np.full(10, 0.5))[1] > 0.6
    assert ratio_interval(np.array([30.0]), np.array([6])) == (-math.inf, math.inf)


@pytest.mark.slow
def test_intervals_cover_95_percent_on_real_matches():
    """Short runs are held against the figures of all of them together."""
    whole = evaluate("mellem", "let", rules=Rules.preset(target=100), matches=100_000, threads=1)
    for deals, most in ((4, 1), (50, 0.975)):
        results = [Result("a", "b", whole.rules, 0, run) for run in whole._tallies.reshape(-1, deals, 2)[:2000]]
        assert 0.93 <= coverage([result.ci95 for result in results], whole.win_rate) <= most
        assert 0.93 <= coverage([result.margin_ci95 for result in results], whole.margin) <= 0.97


def verdicts(runs, players, truth, luck):
    rng, found, lengths = np.random.default_rng(1), Counter(), []
    for _ in range(runs):
        test = SequentialTest(players)
        while not test.update(deal_shares(rng, 500, players, truth, luck)):
            pass
        found[test.verdict] += 1
        lengths.append(test.deals)
    return found, np.mean(lengths)


@pytest.mark.slow
@pytest.mark.parametrize(("players", "luck"), [(2, 0), (2, -0.6), (4, 0.3)])
def test_the_sequential_test_keeps_both_error_rates(players, luck):
    runs = 300
    allowed = binom.ppf(0.99, runs, ERROR_RATE)  # What a true rate right at the bound could give.
    equal, _ = verdicts(runs, players, 1 / players, luck)
    assert 0 < runs - equal["even"] <= allowed
    ahead, _ = verdicts(runs // 2, players, 1 / players + EVEN_WITHIN, luck)
    behind, _ = verdicts(runs // 2, players, 1 / players - EVEN_WITHIN, luck)
    assert runs - ahead["better"] - behind["worse"] <= allowed


def test_a_clear_difference_is_found_in_few_deals():
    found, deals = verdicts(200, 2, 0.8, 0)
    assert found == {"better": 200}
    assert deals < 25


def test_the_sequential_test_stops_at_the_same_deal_however_deals_arrive():
    shares, whole, single = (
        deal_shares(np.random.default_rng(2), 20_000, 2, 0.53, 0),
        SequentialTest(2),
        SequentialTest(2),
    )
    assert whole.update(shares)
    assert any(single.update(shares[i : i + 1]) for i in range(len(shares)))
    assert (single.verdict, single.deals) == (whole.verdict, whole.deals)


@pytest.mark.parametrize(("players", "shared"), [(2, 0), (2, 0.6), (4, 0.3)])
def test_rating_intervals_cover_95_percent(players, shared):
    """In a fraction `shared` of the deals, all the duels have the same luck."""
    rng, truth, covered = np.random.default_rng(3), np.array([0, -100, 150, -300]), []
    for _ in range(400):
        common, linked, duels = rng.random((200, players)), rng.random((200, 1)) < shared, []
        for agent in range(4):
            for opponent in range(agent):
                chance = expit((truth[agent] - truth[opponent]) * math.log(10) / 400 - math.log(players - 1))
                wins = (np.where(linked, common, rng.random((200, players))) < chance).sum(axis=1)
                duels.append(Duel(agent, opponent, wins, players - wins))
        ratings = rate(duels, 4, players)
        covered += [ratings[i].ci95[0] <= truth[i] <= ratings[i].ci95[1] for i in (1, 2, 3)]
    assert 0.925 <= np.mean(covered) <= 0.975


def test_ratings_follow_elos_formula_and_a_sweep_leaves_one_side_open():
    wins, none = np.repeat([1, 0], [64_000, 36_000]), np.zeros(100_000, int)
    ratings = rate([Duel(1, 0, wins, 1 - wins), Duel(2, 0, none, none + 2), Duel(0, 3, none, none + 2)], 4, 2)
    assert [ratings[0].elo, ratings[1].elo] == pytest.approx([0, 400 * math.log10(64 / 36)], abs=0.01)
    assert ratings[2].ci95[0] == -math.inf < ratings[2].elo < ratings[2].ci95[1] < -1000
    assert ratings[3].ci95[1] == math.inf > ratings[3].elo > ratings[3].ci95[0] > 1000
