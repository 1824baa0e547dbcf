"""Search, advice, and the parts that a user's own search is made of."""

import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from rummy500.agents import load_agent
from rummy500.agents.decisions import decision_of
from rummy500.agents.trained.estimates import Evidence
from rummy500.agents.trained.lookahead import LookAhead
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.scorer import ScorerAgent
from rummy500.agents.trained.search import SEARCH_VERSION, SearchAgent
from rummy500.agents.trained.search_params import SearchParams
from rummy500.agents.trained.weights import champion_weights
from rummy500.env import Game, Rules, Rummy500Error, action_id
from rummy500.env.engine.streams import new_streams
from rummy500.env.formats.notation import CARD_NAMES
from rummy500.eval import evaluate

SAMPLES = Path(__file__).parents[2] / "data" / "formats"


def played(rules, seed, moves):
    game = Game(rules, seed)
    agent = load_agent("svaer", seed)
    for _ in range(moves):
        game.apply(agent.act(game.view()))
    return game


class Hoarder:
    """A policy that would rather discard than lay, by the given gap in score."""

    reads_observation = False
    history_length = 0

    def __init__(self, gap):
        self.gap = gap

    def scores(self, inputs):
        return (self.gap * (inputs.actions >= action_id("discard AC"))).astype(np.float32)


@pytest.mark.parametrize(("gap", "move"), [(5, "lay 7H high"), (7, "discard KC")])
def test_search_overrules_the_policy_among_its_favourites(gap, move):
    melds = [{"cards": ["4H", "5H", "6H"], "owners": [0, 0, 0]}]
    position = {"hands": [["7H", "KC"], ["KS", "2C"]], "pile": ["4S"], "melds": melds, "phase": "play"}
    # Going out wins, but not for certain, since the other may hold two jokers. A discard ends the round by a stall.
    rules = Rules(joker_points=0, stall_turns=1)
    view = Game.from_position(rules, position | {"opened": [True, False], "scores": [480, 500]}).view()
    networks = Networks(champion_weights(), Hoarder(gap))
    assert ScorerAgent(networks).act(view) == action_id("discard KC")
    assert (SearchAgent(networks, 0, 64).act(view) == action_id("lay 7H high")) == (move == "lay 7H high")


@pytest.mark.parametrize(
    ("gain", "gap", "chosen", "close"), [(0.002, 2, 0, True), (0.2, 5, 1, False), (-0.2, 0, 0, False)]
)
def test_only_a_gain_beyond_the_noise_overrules(gain, gap, chosen, close):
    evidence = Evidence(np.array([gap, 0.0]), SearchParams())
    chances = np.stack([np.full(32, 0.5), 0.5 + gain + np.resize([0.1, -0.1], 32)], axis=1)
    evidence.add(np.array([0, 1]), chances, 100 * chances)
    found = evidence.estimates()
    assert found.chance.argmax() == found.points.argmax() == chosen
    assert (abs(found.chance[1] - found.chance[0]) < 2 * found.error[1]) == close


def test_points_still_separate_moves_in_a_match_that_is_decided():
    melds = [{"cards": ["4H", "5H", "6H"], "owners": [0, 0, 0]}]
    position = {"hands": [["7H", "KC"], ["KS", "2C"]], "pile": ["4S"], "melds": melds, "phase": "play"}
    view = Game.from_position(Rules(), position | {"opened": [True, True], "scores": [900, -900]}).view()
    # Fixed weights, since the points of a move that plays on are a critic's guess at scores that it never met.
    advice = ScorerAgent(Networks(champion_weights("champion-v2"), Hoarder(5))).advise(view)
    assert min(advice.values.values()) > 0.97
    assert advice.points[action_id("lay 7H high")] == pytest.approx(20 + 15, abs=8)
    assert advice.points[advice.action] == max(advice.points.values())


@pytest.mark.slow
@pytest.mark.parametrize("name", ["champion", "search:32"])
def test_no_move_stands_above_the_advised_one(name):
    agent = load_agent(name)
    for moves in range(0, 40, 3):
        advice = agent.advise(played(Rules(players=2 + moves % 2), moves, moves).view())
        assert advice.values[advice.action] == advice.win_chance == max(advice.values.values())
        assert advice.errors.keys() == advice.points.keys() == advice.values.keys()
        assert advice.is_close(advice.action) and advice.errors[advice.action] == 0
        assert pickle.loads(pickle.dumps(advice)) == advice


def close_call():
    melds = [{"cards": ["4H", "5H", "6H"], "owners": [0, 0, 0]}]
    position = {"hands": [["7H", "KC", "9S"], ["KS", "2C"]], "pile": ["4S"], "melds": melds, "phase": "play"}
    return Game.from_position(Rules(), position | {"opened": [True, False], "scores": [400, 430]}).view()


@pytest.mark.parametrize(
    ("name", "values"),
    [("champion-v1", [0.5076, 0.5239, 0.5206, 0.5255]), ("champion-v2", [0.5241, 0.5289, 0.5221, 0.528])],
)
def test_looking_ahead_gives_the_released_values(name, values):
    """Other search parameters, or another chance of winning, would change the play of `search`."""
    assert list(load_agent(name).advise(close_call()).values.values()) == pytest.approx(values, abs=1e-3)


def test_search_takes_its_parameters_from_one_set():
    def look_ahead(**changes):
        return LookAhead(
            Networks(champion_weights()), decision_of(close_call()), new_streams(0, 1), SearchParams(**changes)
        )

    assert [len(look_ahead(favourites=most, score_gap=99).favourites()) for most in (1, 3)] == [1, 3]
    usual = look_ahead().advice(64)
    assert usual == look_ahead().advice(64)
    assert usual != look_ahead(belief_doubt=5).advice(64)
    assert usual != look_ahead(score_doubt=1).advice(64)
    with pytest.raises(Rummy500Error, match="chance-v99"):
        look_ahead(chance_version=99).advice(64)


def test_search_runs_on_any_scorers_weights():
    views = [played(Rules(), seed, 7).view() for seed in range(12)]
    names = "search:32", "Search:32:champion", f"search:32:{SAMPLES / 'run-1'}"
    usual, named, other = ([load_agent(name, 0).act(view) for view in views] for name in names)
    assert usual == named != other
    plain = SAMPLES / "weights-1-plain.safetensors"
    searching = load_agent(f"search:32:{plain}", 0)
    assert all(searching.policy(view) == load_agent(plain).policy(view) for view in views)
    assert all(searching.act(view) in view.legal_actions() for view in views)


@pytest.mark.parametrize("name", ["champion", SAMPLES / "weights-1-plain.safetensors"])
def test_the_policy_is_a_distribution_whose_mode_is_played(name):
    agent = load_agent(name)
    for moves in range(12):
        view = played(Rules(), 3, moves).view()
        policy = agent.policy(view)
        assert list(policy) == view.legal_actions()
        assert sum(policy.values()) == pytest.approx(1)
        assert max(policy, key=policy.get) == agent.act(view)


@pytest.mark.parametrize("rules", [Rules(), Rules.preset("pagat", 5)], ids=str)
def test_the_belief_fits_the_view_and_nothing_hidden(rules):
    agent = load_agent("champion")
    for seed in range(8):
        game = played(rules, seed, 15)
        view = game.view(seed % 2)
        belief = agent.belief(view)
        assert belief == agent.belief(view.sample(seed).view(view.seat))
        assert +Counter(belief[view.seat]) == Counter(view.hand)
        assert [sum(hand.values()) for hand in belief] == pytest.approx(view.hand_sizes, abs=0.05)
        assert agent.sample(view, 1).position() == agent.sample(view.sample(seed).view(view.seat), 1).position()
        sample = agent.sample(view, seed).view(view.seat)
        assert (sample, sample.history) == (view, view.history)


def test_samples_follow_the_belief_and_not_an_even_deal():
    agent = load_agent("champion")
    view = played(Rules(), 2, 17).view()
    other = 1 - view.seat
    believed = np.array(list(agent.belief(view)[other].values()))

    def error(sample):
        held = Counter(card for seed in range(1500) for card in sample(seed).view(other).hand)
        return np.abs(believed - [held[card] / 1500 for card in CARD_NAMES.values()]).mean()

    assert error(lambda seed: agent.sample(view, seed)) < error(view.sample) / 2


@pytest.mark.parametrize("preset", ["danish", "pagat"])
def test_advice_on_a_huge_hand_takes_bounded_work_and_values_every_move(preset, monkeypatch):
    made = []
    start = LookAhead.__init__
    monkeypatch.setattr(LookAhead, "__init__", lambda self, *rest: (made.append(self), start(self, *rest))[1])
    agent = load_agent("champion")
    agent.advise(played(Rules(), 1, 9).view())
    view = played(Rules.preset(preset, decks=2, jokers=4, hand_size=53), 1, 5).view()
    advice = agent.advise(view)
    assert list(advice.values) == view.legal_actions() and len(advice.values) > 100
    assert 0 < made[1].work < 5 * made[0].work


def test_results_name_the_version_of_search_if_it_played():
    def version(*others):
        rules = Rules(players=1 + len(others), max_rounds=1)
        return evaluate("let", others, rules=rules, matches=rules.players).to_dict()["versions"].get("search")

    assert version("search:32") == version("let", "search:32") == str(SEARCH_VERSION)
    assert version("champion") is None
