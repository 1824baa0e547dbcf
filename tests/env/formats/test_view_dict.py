"""`View.from_dict` builds a view from what a seat can see, or says why there is none."""

import contextlib
import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from model.chance import moments
from model.positions import rare_games, seeded

from rummy500.env import Game, PositionError, Rules, RulesError, View, action_id, action_name
from rummy500.env.rules import HOUSE_RULES

SEEN = {"hand": "7h 8h kc joker", "pile": ["2C", "9H"], "hand_sizes": [4, 5]}


def assert_round_trip(game):
    for seat in {game.current_player, 0, game.rules.players - 1}:
        view = game.view(seat)
        values = json.loads(json.dumps(view.to_dict()))
        rebuilt = View.from_dict(values)
        assert rebuilt == view == View.from_dict(values | {"rules": "pagat"}, game.rules)
        assert all(map(np.array_equal, rebuilt.observe(), view.observe()))


@pytest.mark.slow
def test_it_is_the_inverse_of_to_dict_under_random_rules():
    covered = Counter()
    for number, game in enumerate(moments(0, 2000)):
        position = game.position()
        situation = (bool(position["duty"]), bool(position["reshuffled"]), game.rules.pile_draw)
        covered[situation] += 1
        if covered[situation] <= 12 or number % 40 == 0:
            assert_round_trip(game)
    assert {pile_draw for duty, _, pile_draw in covered if duty} == set(HOUSE_RULES["pile_draw"].choices)
    assert any(reshuffled for _, reshuffled, _ in covered)


@seeded(60)
@given(rare_games(), st.data())
def test_it_is_the_inverse_in_rare_positions(game, data):
    assert_round_trip(game)
    game.apply(data.draw(st.sampled_from(game.legal_actions()[::-1])))
    if not game.over:
        assert_round_trip(game)


def test_the_hand_the_pile_and_the_hand_sizes_are_enough():
    view = View.from_dict(SEEN)
    assert (view.rules, view.hand, view.stock_size, view.history) == (Rules(), ["KC", "7H", "8H", "*"], 44, [])
    assert list(map(action_name, view.legal_actions())) == ["draw stock", "draw top", "draw pile"]
    assert view.sample(0).view() == view
    assert View.from_dict(SEEN | {"hand_sizes": [4, 5, 6]}, "pagat").rules == Rules.preset("pagat", 3)


@pytest.mark.parametrize(
    ("rules", "opened"), [({"joker_swap": False}, [True, True, False]), ("swedish", [False, True, False])]
)
def test_what_follows_is_inferred(rules, opened):
    melds = [{"cards": "4d 5d 6d 7d", "owners": [1, 1, 1, 0]}, {"cards": "qc qd qs", "owners": 1}]
    view = View.from_dict({"hand": "8d kc", "pile": "", "hand_sizes": [2, 5, 5], "melds": melds}, rules)
    assert (view.to_dict()["opened"], view.phase, view.laid) == (opened, "play", [5, 45, 0])
    assert action_id("lay 8D high") in view.legal_actions()


@pytest.mark.parametrize(
    ("cards", "owners", "opened"),
    [
        ("4d 5d 6d", [1, 0, 1], [False, True]),
        ("4d 5d 6d 7d", [1, 1, 0, 1], [False, True]),
        ("4d 5d 6d 7d", [1, 0, 0, 1], [False, False]),
        ("4d 5d 6d *7d", [1, 1, 1, 0], [True, True]),
        ("ad 2d 3d 4d 5d 6d 7d", [0, 0, 0, 1, 1, 1, 1], [True, True]),
    ],
)
def test_a_card_that_may_have_been_swapped_in_opens_nothing(cards, owners, opened):
    melds = [{"cards": cards, "owners": owners}]
    view = View.from_dict({"hand": "8d kc", "pile": "", "hand_sizes": [2, 5], "melds": melds})
    assert view.to_dict()["opened"] == opened
    assert (action_id("lay 8D high") in view.legal_actions()) <= opened[0]


def test_another_seat_with_a_duty_is_found_the_cards_for_it():
    game = Game.from_position(Rules.preset("swedish"), {"hands": [["JS", "QS"], ["2H"]], "pile": ["KS"]})
    game.apply(action_id("draw pile"))
    assert_round_trip(game)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"hand": "7h 8h kc 9h"}, "so many of these cards: 9H"),
        ({"hand": "7h 8h kc 1x"}, "'1x' is not a card"),
        ({"hand_sizes": [5, 5]}, "The hand has 4 cards"),
        ({"hand_sizes": [4]}, "one a seat"),
        ({"hand_sizes": [4, 0]}, "hand_sizes must be"),
        ({"hand_sizes": [4, 50]}, "need 50 unseen cards, but 49"),
        ({"hand_sizes": [4, 49]}, "stock cannot be empty"),
        ({"known": [[], "as 2s 3s 4s 5s 6s"]}, "known to hold 6 cards"),
        ({"known": ["as", []]}, "not in its hand: AS"),
        ({"melds": [{"cards": "4d 5d 7d", "owners": 0}]}, "not a legal meld"),
        ({"stock_size": 43}, "make stock_size 44"),
        ({"laid": [0, 5]}, r"make laid \[0, 0\]"),
        ({"reshuffled": ["AS"]}, "Too few of the reshuffled"),
        ({"player": 1, "hand_sizes": [4, 3], "duty": {}}, "Seat 1 can have no legal move"),
        ({"hand": "2d 5s 9c kc", "duty": {}}, "Seat 0 can have no legal move"),
        ({"phase": "over"}, "Choose from: draw, play"),
        ({"hands": []}, "Did you mean 'hand'"),
    ],
)
def test_what_is_impossible_is_refused_with_the_reason(change, complaint):
    with pytest.raises(PositionError, match=complaint):
        View.from_dict(SEEN | change)


def test_a_missing_key_or_rules_for_other_seats_are_refused():
    with pytest.raises(PositionError, match="needs 'pile'"):
        View.from_dict({"hand": "7h", "hand_sizes": [1, 1]})
    with pytest.raises(RulesError, match="for 3 players"):
        View.from_dict(SEEN, Rules(players=3))


@pytest.mark.parametrize(
    "value", [None, True, -1, 1.5, "x", "*", [], [None], [[1], 2], {}, {"cards": 1}, [{}]], ids=str
)
def test_any_value_for_any_key_gives_a_view_or_our_error(value):
    for key in Game(seed=0).view().to_dict():
        with contextlib.suppress(RulesError if key == "rules" else PositionError):
            view = View.from_dict(SEEN | {key: value})
            assert view.sample(0).view(view.seat) == view
