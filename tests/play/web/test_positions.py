"""Advice on a position that the person enters, and playing on from it."""

import json
import shlex

import pytest
from click.testing import CliRunner

from rummy500.agents import load_agent
from rummy500.cli.main import rummy500
from rummy500.env import View, action_name
from rummy500.play.match.scenes import PERSON

SEEN = {"hand": "7h 8h kc joker", "pile": "2c 9h", "hand_sizes": [4, 5]}
TYPED = {"--hand": "7h 8h kc joker", "--pile": "2c 9h", "--cards": "5"}


def advise(options):
    """With the usual hand, pile and cards, unless the options give their own."""
    words = shlex.split(options)
    usual = [word for option in TYPED.items() if option[0] not in words for word in option]
    return CliRunner().invoke(rummy500, ["advise", *usual, *words])


@pytest.mark.parametrize(
    ("options", "more"),
    [
        ("", {}),
        (
            '--cards "5, 3" --rules pagat --house wrap=false --phase play --meld "1: 4d *5d 6d 0: 7d" '
            '--known "2: q♠" --scores "120 -15 300"',
            {
                "rules": {"preset": "pagat", "wrap": False},
                "hand_sizes": [4, 5, 3],
                "phase": "play",
                "melds": [{"cards": "4d *5d 6d 7d", "owners": [1, 1, 1, 0]}],
                "known": [[], [], ["QS"]],
                "scores": [120, -15, 300],
            },
        ),
        ("--players 3 --first-turn", {"hand_sizes": [4, 5, 5], "first_turn": [True, False, False]}),
        ('--hand "♥7 8h bk kn♠"', {"hand": "7H 8H JC JS"}),
        ('--meld "1: 4d 5d 6d 0: 3d"', {"melds": [{"cards": "3D 4D 5D 6D", "owners": [0, 1, 1, 1]}]}),
        (
            '--hand "7h 8h" --hand "kc joker" --pile 2c --pile 9h --cards 5 --cards 3 --scores 20 --scores "0 5"',
            {"hand_sizes": [4, 5, 3], "scores": [20, 0, 5]},
        ),
        ("--rules pagat --top-taken kc", {"rules": "pagat", "top_taken": "kc"}),
        (
            '--phase play --meld "1: 4h 5h 0: 6h" --opened',
            {"phase": "play", "melds": [{"cards": "4h 5h 6h", "owners": [1, 1, 0]}], "opened": [True, True]},
        ),
        ('--pile "" --no-duty', {"pile": []}),
        ('--pile "" --duty ""', {"pile": [], "duty": {"cards": []}}),
    ],
)
def test_the_page_the_command_and_python_give_the_same_advice(client, options, more):
    advice = load_agent("champion").advise(View.from_dict(SEEN | more))
    printed = json.loads(advise(f"{options} --json").output)
    assert printed["best"] == action_name(advice.action)
    assert {move["action"]: move["win_chance"] for move in printed["moves"]} == advice.values
    tip = client.post("/api/advice", json={"view": SEEN | more, "adviser": "champion"}).json
    shown = [([move["action"] for move in turn["moves"]], turn["chance"]) for turn in tip["turns"]]
    turns = [turn["actions"] for turn in printed["turns"][:5]]
    assert shown == [(actions, round(advice.values[actions[0]], 3)) for actions in turns]
    assert f"advises: {', '.join(printed['turns'][0]['moves'])}\n" in advise(options).output


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("--pile 7h", "does not hold so many of these cards: 7H"),
        ("--hand 1x", "is not a card"),
        ('--hand ""', "at least one card"),
        ('--pile "" --phase play', "Say what you must still lay with --duty"),
        ('--duty "" --no-duty', "cannot go with"),
        ("--cards five", "whole numbers"),
        ('--cards "5 5" --players 4', "--cards names 2 opponents, but --players seats 4 players"),
        ("--cards 5 --cards 3 --house players=2", "--cards names 2 opponents, but --house seats 2 players"),
        ("--cards 0", "at least one card"),
        ('--hand "7h j"', "like 7H or JH, or * for a joker"),
        ("--phase draw --phase play", "--phase draw and --phase play"),
        ('--meld "4d 5d 6d"', "Put a seat before"),
        ('--known "2: 4d"', "the last is 1"),
        ('--meld "1: 4d 5d 7d"', "not a legal meld"),
        ("--agent svaer", "gives no advice"),
    ],
)
def test_the_command_says_what_is_impossible(options, told):
    result = advise(options)
    assert result.exit_code != 0 and told in result.output


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"pile": "7h"}, "flere af disse kort, end der findes: 7♥"),
        ({"pile": ""} | {"phase": "draw"}, "Bunken kan ikke være tom"),
        ({"melds": [{"cards": "4d 5d td", "owners": 1}]}, "4♦ 5♦ 10♦ er ikke en melding"),
        ({"hand_sizes": [4, 60]}, "ikke kort nok"),
        ({"hand_sizes": [4, 1], "known": ["", "2d 3d"]}, "Spiller 1"),
        ({"scores": [None, 0]}, "Stillingen kan ikke opstå"),
        ({"player": 1}, "ikke din tur"),
    ],
)
def test_the_page_is_told_what_is_impossible_in_its_language(client, change, told):
    answer = client.post(
        "/api/advice", json={"view": SEEN | change, "adviser": "champion"}, headers={"Accept-Language": "da"}
    )
    assert answer.status_code in (400, 409) and told in answer.json["text"]


def test_playing_on_from_a_position_is_saved_but_not_counted(client, store):
    seen = SEEN | {"hand": "kc", "hand_sizes": [1, 5], "phase": "play", "scores": [600, 0]}
    state = client.post("/api/practice", json={"view": seen, "opponent": "let"}).json
    assert state["practice"] and not state["can_undo"]
    assert store.load(state["id"]).game.view(PERSON) == View.from_dict(seen)
    assert [line["practice"] for line in store.recent()] == [True]
    move = {"revision": 0, "verb": "discard", "cards": ["KC"]}
    assert client.post(f"/api/matches/{state['id']}/play", json=move).json["winner"] == PERSON
    assert store.statistics() == store.recent() == []
    assert client.get(f"/api/matches/{state['id']}/record").json["error"] == "practice"
