"""The shipped agents, and the features under them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import rummy500.agents
from rummy500.agents import batch_move_features, load_agent, move_features
from rummy500.env import BatchEnv, Game, Rules, View, action_id, action_name
from rummy500.env.rules import PRESETS
from rummy500.eval import evaluate

ODD_RULES = [
    Rules.preset("danish", 2, decks=2, jokers=4, hand_size=30, wrap=True),
    Rules.preset("pagat", 8, pile_penalty=1000, joker_swap=True, closing_discard=True, target=100_000),
    Rules.preset("swedish", 3, sets=False, hand_size=1, reshuffles=0, target=1),
    Rules.preset("danish", 2, top_must_be_laid=True, pile_penalty=5, aces="high"),
    Rules.preset("pagat", 2, top_must_be_laid=True, top_only=True, aces="low"),
]


def positions(rules, count, seed=0):
    game, agent = Game(rules, seed), load_agent("let", seed)
    for _ in range(count):
        yield game
        for _ in range(7):
            game = Game(rules, seed := seed + 1) if game.over else game
            game.apply(agent.act(game.view()))
        game = Game(rules, seed := seed + 1) if game.over else game


@pytest.mark.parametrize("rules", [*(Rules.preset(name, 8) for name in PRESETS), *ODD_RULES], ids=str)
def test_any_rules_can_be_played(rules):
    agents = [load_agent(name, 0) for name in ("svaer", "champion", "search:32")]
    for game in positions(rules, 20):
        view, features = game.view(), move_features(game.view())
        assert features.actions.tolist() == view.legal_actions()
        assert np.isfinite(features.moves).all() and np.isfinite(features.state).all()
        assert {agent.act(view) for agent in agents} <= set(view.legal_actions())


def test_batch_features_are_those_of_each_view():
    batch = BatchEnv(16, rules="pagat")
    batch.reset(seed=1)
    for _ in range(21):
        batch.step(batch.random_actions())
    packed = batch_move_features(batch)
    for game in range(batch.size):
        alone, rows = move_features(batch.view(game)), slice(*packed.offsets[game : game + 2])
        assert np.array_equal(alone.moves, packed.moves[rows]) and np.array_equal(alone.state, packed.state[game])


def test_features_mean_what_their_names_say():
    position = {"hands": [["7H", "8H", "9H", "KC", "2D"], ["KS", "KH"]], "pile": ["4S"], "phase": "play"}
    features = move_features(Game.from_position(Rules(), position | {"known": [[], ["KS", "KH"]]}).view())

    def value(move, name):
        return features.moves[features.actions.tolist().index(action_id(move)), features.move_names.index(name)]

    assert value("meld 7H 8H 9H", "points") == pytest.approx(15 / 50)
    assert value("discard 8H", "plan_change") < 0 == value("discard 2D", "plan_change")
    assert value("discard KC", "next_pair") > 0 == value("discard 2D", "next_pair")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "opponent", "matches", "floor"),
    [
        ("champion-v3", "svaer", 1600, 0.89),
        ("champion-v2", "svaer", 1600, 0.875),
        ("champion-v1", "svaer", 1600, 0.855),
        ("champion-v3", "champion-v2", 2000, 0.51),
        ("champion-v2", "champion-v1", 1000, 0.535),
        ("cards-v1", "svaer", 1600, 0.775),
    ],
)
def test_a_shipped_agent_is_as_strong_as_the_manual_says(name, opponent, matches, floor):
    """Each floor is about 2.5 standard errors below the agent's wins on other deals."""
    assert evaluate(name, opponent, matches=matches, seed=5).win_rate > floor


@pytest.mark.slow
def test_the_third_champion_beats_svaer_with_big_hands_and_only_the_top_card():
    rules = Rules.preset("pagat", hand_size=20, top_only=True)
    assert evaluate("champion-v3", "svaer", rules=rules, matches=40, seed=5).ci95[0] > 0.5


def turn(agent, game):
    """The names of the mover's moves, up to its discard."""
    seat = game.view().seat
    moves = []
    while not moves or not moves[-1].startswith("discard"):
        action = agent.act(game.view(seat))
        moves.append(action_name(action))
        game.apply(action)
    return moves


@pytest.mark.parametrize("name", ["champion", "search"])
def test_it_keeps_the_card_that_it_took_for_a_run(name):
    game = Game(seed=32)
    assert sorted(game.view().hand) == sorted(["KC", "KH", "KS", "5D", "7D", "JD", "*"])
    assert game.view().pile[-1] == "4D"
    assert turn(load_agent(name, 0), game)[-1] == "discard JD"


HOLDS_ON = pytest.mark.xfail(strict=True, reason="champion-v3 discards here: see Limits in docs/champion.md")


@pytest.mark.parametrize("name", ["champion-v2", "search", pytest.param("champion", marks=HOLDS_ON)])
def test_it_melds_before_a_hand_of_one_card_goes_out(name):
    melds = [{"cards": cards, "owners": [1, 1, 1]} for cards in (["KC", "KD", "KH"], ["3C", "4C", "5C"])]
    seen = {"hand": "5D 6D 8D 9H 6S 8S 9S *", "pile": "2C QH 4H", "hand_sizes": [8, 1], "phase": "play"}
    view = View.from_dict(seen | {"melds": melds})
    assert action_name(load_agent("champion-v1").act(view)) == "discard 6S"
    assert action_name(load_agent(name, 0).act(view)).startswith("meld")


@pytest.mark.parametrize("name", ["champion", "search:400"])
def test_advice_knows_a_winning_move(name):
    melds = [{"cards": ["4H", "5H", "6H"], "owners": [0, 0, 0]}]
    position = {"hands": [["7H", "KC"], ["KS", "2C"]], "pile": ["4S"], "melds": melds, "phase": "play"}
    view = Game.from_position(Rules(), position | {"opened": [True, False], "scores": [480, 490]}).view()
    advice = load_agent(name, 0).advise(view)
    assert sorted(advice.values) == view.legal_actions()
    assert advice.values[action_id("lay 7H high")] == 1 > advice.values[action_id("discard 7H")]
    assert advice == load_agent(name, 1).advise(view)


@pytest.mark.slow
def test_playing_needs_no_torch():
    program = (
        "import sys; from rummy500.agents import load_agent; from rummy500.env import Game\n"
        "load_agent('champion').act(Game().view()); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_shipped_weights_are_small():
    assert 0 < sum(p.stat().st_size for p in Path(rummy500.agents.__file__).parent.rglob("*.safetensors")) < 5e6
