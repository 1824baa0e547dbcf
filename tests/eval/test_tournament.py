import math

import pytest

from rummy500.agents.baselines.levels import Baseline
from rummy500.env import Rules, Rummy500Error
from rummy500.eval import Tournament, evaluate, tournament


@pytest.mark.parametrize("players", [2, 3])
def test_svaer_joins_at_zero_and_the_levels_come_in_order(players):
    found = tournament(["let", "Mellem"], players=players, matches=600, seed=1)
    assert list(found.ratings) == ["svaer", "mellem", "let"]
    assert found.ratings["svaer"] == (0, (0, 0))
    assert found.ratings["let"].ci95[1] < found.ratings["mellem"].ci95[0] < found.ratings["mellem"].ci95[1] < 0
    assert found.styles["svaer"]["takes_pile"] > found.styles["let"]["takes_pile"]
    results = {(result.agent, result.opponent): result for result in found.results}
    assert len(results) == len(found.results) == 6
    assert results["let", "svaer"] == evaluate("let", "svaer", players=players, matches=600, seed=1)
    for (agent, opponent), result in results.items():
        odds = 10 ** ((found.ratings[agent].elo - found.ratings[opponent].elo) / 400)
        assert result.win_rate == pytest.approx(odds / (odds + players - 1), abs=0.07)
    assert Tournament(found.results).ratings["let"].ci95 == pytest.approx(found.ratings["let"].ci95, abs=0.1)


def test_two_players_results_are_mirrors():
    first, second = tournament(["let"], rules=Rules.preset(max_rounds=6), matches=100).results
    assert first.wins + second.wins + first.truncations == 100
    assert (first.margin, first.style, first.truncations) == (-second.margin, second.opponent_style, second.truncations)


def test_a_mapping_names_the_agents():
    found = tournament({"twin": Baseline("svaer"), "noise": "random"}, matches=200)
    low, high = found.ratings["twin"].ci95
    assert -150 < low < found.ratings["twin"].elo < high < 150
    assert list(found.ratings)[-1] == "noise"


def test_with_no_match_decided_the_ratings_have_no_bounds():
    found = tournament(["let"], rules=Rules.preset(max_rounds=1, target=5000), matches=2)
    assert found.ratings["let"] == (0, (-math.inf, math.inf))


@pytest.mark.parametrize(
    ("agents", "message"),
    [
        ([], "besides svaer"),
        (["hard"], "besides svaer"),
        ({str(number): "let" for number in range(64)}, "1 to 63"),
        ("let", "list of agents"),
        (["let", "easy"], "Two agents are called let"),
        ({"svaer": "let", "other": "let"}, "belongs to the baseline"),
        ({1: "let"}, "must be text"),
    ],
)
def test_bad_lists_are_refused(agents, message):
    with pytest.raises(Rummy500Error, match=message):
        tournament(agents)


def test_results_that_cannot_be_rated_together_are_refused():
    def result(agent, opponent="svaer", seed=0):
        return evaluate(agent, opponent, matches=2, seed=seed)

    for results, message in [
        ([], "one or more"),
        ([result("let"), result("mellem", seed=1)], "share their rules and seed"),
        ([result("let"), result("let")], "once"),
        ([result("let"), result("mellem", "let")], "against it for: mellem"),
    ]:
        with pytest.raises(Rummy500Error, match=message):
            Tournament(results)
