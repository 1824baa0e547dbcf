"""Advice in whole turns."""

import json

import pytest
from click.testing import CliRunner
from model.chance import NAMES, moments

from rummy500.agents import load_agent
from rummy500.agents.trained.search_params import SearchParams
from rummy500.agents.trained.turns import rest_of_turns
from rummy500.cli.main import rummy500
from rummy500.env import Game, Rules
from rummy500.eval.bench.loops import largest_hand


def ends_turn(game, action):
    game.apply(action)
    return NAMES[action].startswith(("discard", "draw stock")) or bool(game.round_scores)


def test_a_turn_is_what_the_agent_would_play_until_it_ends_or_a_card_comes_off_the_stock():
    champion = load_agent("champion-v2")
    champion.advice_rollouts = 32
    for moment in moments(1, 20, Rules(target=5000), every=5):
        view = moment.view()
        turns = champion.advise(view).turns
        assert list(turns) == view.legal_actions()
        for action, rest in turns.items():
            game, played = view.sample(1), [action]
            while not ends_turn(game, played[-1]):
                played.append(champion.act(game.view()))
            assert rest == played[1:]


def test_turns_are_still_whole_and_legal_when_their_work_runs_out():
    hands = ["3C 4C 5C 6C 7C 9H TH JH QH KH 2D 8S", "2S 4D"]
    start = Game.from_position(Rules.preset("pagat"), {"hands": hands, "pile": "KD", "phase": "play"})
    networks = load_agent("champion").networks
    turns = rest_of_turns(networks, start.view(), start.legal_actions(), SearchParams(turns_work=1))
    assert max(map(len, turns.values())) > 2
    for action, rest in turns.items():
        game = start.clone()
        assert [ends_turn(game, each) for each in (action, *rest)] == [False] * len(rest) + [True]


def test_the_largest_hand_does_not_have_every_turn_scored_in_full(monkeypatch):
    (view,) = largest_hand()
    networks = load_agent("champion").networks
    scored = []
    scores = type(networks).scores
    monkeypatch.setattr(
        type(networks), "scores", lambda self, due: scored.append(len(due.actions)) or scores(self, due)
    )
    moves = view.legal_actions()
    assert rest_of_turns(networks, view, moves).keys() == set(moves)
    assert 0 < sum(scored) < len(moves) ** 2 / 4


@pytest.mark.parametrize(
    ("hand", "best"), [("3c 4c 5c 6c 7c kd", "meld 3C 4C 5C 6C 7C"), ("9c 9d 9h 9s kd", "meld 9C 9D 9H 9S")]
)
def test_the_command_prints_a_long_meld_as_one_meld_and_once(hand, best):
    words = ["advise", "--hand", hand, "--pile", "2h", "--cards", "7", "--phase", "play", "--scores", "490 0"]
    lines = CliRunner().invoke(rummy500, words).stdout.splitlines()
    assert lines[0].endswith(f"advises: {best}, discard KD")
    assert [line.split()[0] for line in lines[1:] if best in line] == ["100.0%"]
    report = json.loads(CliRunner().invoke(rummy500, [*words, "--json"]).stdout)
    assert report["turns"][0]["moves"] == [best, "discard KD"] and len(report["turns"]) < len(report["moves"])


@pytest.mark.parametrize("agent", ["svaer", "cards-v1"])
def test_an_agent_that_cannot_advise_is_refused_with_one_that_can(agent):
    words = ["advise", "--hand", "3c 4c kd", "--pile", "2h", "--cards", "7", "--agent"]
    refused = CliRunner().invoke(rummy500, [*words, agent])
    assert refused.exit_code != 0 and "gives no advice" in refused.output
    assert "advises: draw" in CliRunner().invoke(rummy500, [*words, refused.output.split()[-1]]).output
