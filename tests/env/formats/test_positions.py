"""Positions come back as they went, read as people write them, and are refused when they cannot arise."""

import json
import random

import numpy as np
import pytest
from model.chance import STYLES, choose, moments
from model.melds import PACK

from rummy500.env import Game, PositionError, Rules, View, action_id

BASE = {"hands": [["TH", "8H", "*"], ["KS"]], "pile": ["5D"], "opened": [True, False], "duty": None}
REST = [card for card in PACK if card not in ("TH", "8H", "KS", "5D")] + ["*", "*"]


def meld(cards, owner=0):
    return {"melds": [{"cards": cards.split(), "owners": [owner] * len(cards.split())}]}


def test_a_position_restores_the_game():
    used = set()
    for game in [*moments(2, 200, every=10), *moments(2, 50, Rules.preset("pagat"), every=5)]:
        position, rng = game.position(), random.Random(0)
        restored = Game.from_position(game.rules, json.dumps(position), game.seed)
        assert restored.position() == position
        used |= {key for key, value in position.items() if (any(value) if isinstance(value, list) else value)}
        for _ in range(8):
            assert all(map(np.array_equal, restored.view().observe(), game.view().observe()))
            if not game.over:
                action = choose(rng, game.legal_actions(), STYLES["aimless"])
                game.apply(action), restored.apply(action)
        assert restored.position() == game.position()
    assert used == set(position)


def test_a_discarded_joker_is_remembered():
    game = Game.from_position(Rules(), BASE | {"phase": "play"})
    game.apply(action_id("discard *"))
    game.apply(action_id("draw stock"))
    assert game.view().discarded == [["*"], []]
    assert game.position()["passed"] == [[], ["5D", "*"]]


def test_a_missing_stock_is_the_rest_of_the_deck_shuffled_by_the_seed():
    stocks = [Game.from_position(Rules(), BASE, seed).position()["stock"] for seed in (1, 1, 2)]
    assert stocks[0] == stocks[1] != stocks[2]
    assert sorted(stocks[0]) == sorted(REST)


TEXT = json.dumps(BASE, indent=1)
SPELLINGS = {
    "byte-order mark": "\ufeff" + TEXT,
    "CRLF and blank lines": TEXT.replace("\n", "\r\n\r\n"),
    "capitals": TEXT.upper(),
    "small letters": TEXT.lower(),
    "10H": TEXT.replace("TH", "10H"),
    "suit signs": TEXT.replace("TH", "10♥️").replace("KS", " k♤ "),
    "joker": TEXT.replace("*", "Joker"),
    "other languages": TEXT.replace("TH", "♥10").replace("KS", "spar konge").replace("5D", "5r"),
    "cards as text": json.dumps(BASE | {"hands": ["10 8 of hearts, joker", "♠K"], "pile": "ruter fem"}),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_a_position_reads_as_people_write_it(text):
    assert Game.from_position(Rules(), text).position() == Game.from_position(Rules(), BASE).position()


@pytest.mark.parametrize(
    ("typed", "owners", "cards", "their_owners"),
    [
        ("4d 5d 6d 3d", [1, 1, 1, 0], "3D 4D 5D 6D", [0, 1, 1, 1]),
        ("4C 3C 2C", 1, "2C 3C 4C", [1, 1, 1]),
        ("jc qc kc ac *tc", [0, 0, 0, 1, 1], "*TC JC QC KC AC", [1, 0, 0, 0, 1]),
        ("4c 6c joker", [1, 1, 0], "4C *5C 6C", [1, 0, 1]),
        ("kc ac joker", 0, "*QC KC AC", [0, 0, 0]),
        ("7s joker 7c 7d", [1, 0, 1, 1], "7C 7D *7H 7S", [1, 1, 0, 1]),
    ],
)
def test_a_melds_cards_come_in_any_order_and_keep_their_owners(typed, owners, cards, their_owners):
    game = Game.from_position(Rules(), BASE | {"pile": ["9S"], "melds": [{"cards": typed, "owners": owners}]})
    assert game.view().melds == [{"cards": cards.split(), "owners": their_owners}]


def as_numpy(value):
    if isinstance(value, dict):
        return {key: as_numpy(item) for key, item in value.items()}
    if isinstance(value, list) and any(isinstance(item, list | dict) for item in value):
        return [as_numpy(item) for item in value]
    return np.array(value)[()]


def test_numpy_values_work_where_their_python_equals_do():
    for game in moments(2, 150, every=30):
        view = game.view()
        assert Game.from_position(game.rules, as_numpy(game.position())).position() == game.position()
        assert View.from_dict(as_numpy(view.to_dict())) == view
    hands = [["2C", "3C"], ["4C", "5C"]]
    assert Game.from_position(Rules(), BASE | {"hands": np.array(hands)}).position()["hands"] == hands


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"hnads": []}, "Unknown key 'hnads'. Did you mean 'hands'. Choose from: hands, pile"),
        ({"Pile": ["2C"]}, "sets pile twice"),
        ({"hands": [["2C"]]}, "one entry for each of the 2 seats"),
        ({"hands": [["2C"], []]}, "Seat 1 has no cards"),
        ({"hands": "2C 3C"}, "must be a list"),
        ({"pile": ["1C"]}, "'1C' is not a card. Write a rank from A23456789TJQK and a suit from CDHS"),
        ({"pile": ["*9H"]}, "only in a meld"),
        ({"pile": ["KS"]}, "does not hold so many of these cards: KS"),
        ({"pile": ["*"] * 3}, r"does not hold so many of these cards: \*"),
        ({"pile": ["2C"] * 109}, "at most 108 items"),
        ({"pile": []}, "pile cannot be empty before a draw"),
        ({"stock": REST[1:]}, "Add these missing cards.*: AC"),
        ({"stock": [], "pile": [*REST, "5D"]}, "stock cannot be empty before a draw"),
        (meld("2C 3C"), "not a legal meld"),
        (meld("2C 3C 5C"), "not a legal meld"),
        (meld("3C 2C 4C 5C 6C 7C 8C 9C TC JC QC KC AC"), "for AC 2C .* write the run from low to high"),
        (meld("KC AC 2C"), "not a legal meld"),
        (meld("2C *3C *4C"), "at least two real cards"),
        (meld("2C 2D *2D"), "not a legal meld"),
        (meld("AC 2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC *AC"), "not a legal meld"),
        (meld("2C 3C *"), "2C 3C 4C or for AC 2C 3C, so name each joker's card"),
        (meld("2C 2D *"), "name each joker's card"),
        (meld("2C 3C 4C", owner=2), "owner must be a whole number from 0 to 1"),
        ({"melds": [{"cards": ["2C", "3C", "4C"], "owners": [0]}]}, "give each card an owner"),
        ({"scores": np.array([1.5, 0])}, "scores must be a whole number"),
        ({"player": 2}, "player must be a whole number from 0 to 1"),
        ({"phase": "over"}, "Choose from: draw, play"),
        ({"opened": [1, 0]}, "true or false"),
        ({"round": 100}, "from 0 to 99"),
        ({"stock_outs": 3}, "from 0 to 2"),
        ({"idle_turns": 40}, "from 0 to 39"),
        ({"scores": [10**10, 0]}, "scores must be a whole number"),
        ({"penalties": [-1, 0]}, "penalties must be a whole number from 0"),
        ({"known": [["KS"], []]}, "not in its hand: KS"),
        ({"reshuffled": ["2C"]}, "not among the reshuffled"),
        ({"duty": {"cards": []}}, "only after the draw"),
        ({"phase": "play", "duty": {"cards": []}}, "Seat 0 has no legal move"),
        ({"phase": "play", "duty": {"cards": ["TH"]}}, "none under top_or_all"),
        ({"phase": "play", "top_taken": ["TH"]}, "only under pile_draw"),
        ({"phase": "play", "hands": [["*"], ["KS"]]}, "Seat 0 has no legal move"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(change, complaint):
    with pytest.raises(PositionError, match=complaint):
        Game.from_position(Rules(), BASE | change)


BAD_TEXTS = {
    "needs 'pile'": '{"hands": [["2C"], ["3C"]]}',
    "must be an object": "[]",
    "not valid JSON.*line 2": '{\n"hands" []}',
    "sets 'pile' twice": TEXT.replace("{", '{"pile": ["2C"],'),
    "at most 65,536 characters": TEXT + " " * 65_536,
    "more than 32 deep": "[" * 33,
    "not valid JSON": '["]",' * 10_000,  # Nested, though its brackets seem to balance.
}


@pytest.mark.parametrize("complaint", BAD_TEXTS)
def test_damaged_or_outsized_text_is_refused(complaint):
    with pytest.raises(PositionError, match=complaint):
        Game.from_position(Rules(), BAD_TEXTS[complaint])


def test_a_set_is_refused_where_only_runs_count():
    with pytest.raises(PositionError, match="not a legal meld"):
        Game.from_position(Rules.preset(sets=False), BASE | meld("2C 2D 2S"))
