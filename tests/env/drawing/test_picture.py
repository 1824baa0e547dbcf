import io

import numpy as np
import pytest
from pettingzoo.test import render_test
from PIL import Image

from rummy500.env import Game, Rules, env
from rummy500.env.drawing.card_art import card_image

DECK = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
POSITION = {
    "hands": [["2C", "9D"], ["KS", "4H"]],
    "pile": ["3D"],
    "melds": [{"cards": ["7H", "7S", "*7C"], "owners": [0, 0, 0]}],
}


def picture(game_or_view):
    """As a notebook gets it."""
    return np.array(Image.open(io.BytesIO(game_or_view._repr_png_()), formats=["PNG"]))


def picture_of(**changes):
    return picture(Game.from_position(Rules(), POSITION | changes))


def test_pettingzoo_render_test(capsys):
    render_test(env)
    assert "Round 1" in capsys.readouterr().out


@pytest.mark.parametrize("players", range(2, 9))
def test_frames_keep_a_size_that_video_encoders_take(players):
    table = env(players=players, episode="round", render_mode="rgb_array")
    table.reset(seed=players)
    first = table.render()
    while not table.terminations[table.agent_selection]:
        table.step(table.view().legal_actions()[0])
    last = table.render()
    assert (first.shape, first.dtype) == (last.shape, np.uint8)
    assert [side % 16 for side in first.shape] == [0, 0, 3]
    assert (first != last).any()


@pytest.mark.parametrize(
    "changes",
    [
        {"scores": [0, 5]},
        {"player": 1},
        {"pile": ["3H"]},
        {"hands": [["2C", "9D"], ["KS", "4D"]]},
        {"melds": [{"cards": ["7H", "7S", "*7D"], "owners": [0, 0, 0]}]},
        {"melds": [{"cards": ["7H", "7S", "*7C"], "owners": [0, 1, 0]}]},
    ],
)
def test_the_picture_shows(changes):
    assert (picture_of(**changes) != picture_of()).any()


def test_a_notebook_shows_a_game_as_it_is_rendered():
    table = env(players=3, render_mode="rgb_array")
    table.reset(seed=1)
    assert np.array_equal(picture(table.game), table.render())


def test_a_views_picture_shows_its_own_and_the_known_cards_and_no_hidden_one():
    def seen(**changes):
        return picture(Game.from_position(Rules(), POSITION | changes).view(0))

    assert np.array_equal(seen(hands=[["2C", "9D"], ["QC", "4D"]]), seen())
    assert (seen(hands=[["2C", "8D"], ["KS", "4H"]]) != seen()).any()
    assert (seen(hands=[["2C", "9D"], ["KS", "4H", "QC"]]) != seen()).any()
    assert (seen(known=[[], ["KS"]]) != seen()).any()


def test_every_card_looks_different():
    names = [*DECK, "*", *("*" + card for card in DECK)]
    assert len({card_image(name, 40).tobytes() for name in names}) == len(names)


@pytest.mark.parametrize("crowded", ["hand", "pile", "melds"])
def test_two_decks_fit_in_one_place(crowded):
    rules, cards = Rules.preset("danish", players=8), (DECK * 2)[:-9]
    position = {"hands": [[card] for card in DECK[-8:]], "pile": [DECK[-9]]}
    if crowded == "melds":
        runs = [DECK[13 * suit + low :][:3] for suit in (0, 1, 2, 3, 0, 1, 2) for low in (0, 3, 6, 9)]
        position["melds"] = [{"cards": run, "owners": [0, 1, 2]} for run in runs]
    else:
        (position["pile"] if crowded == "pile" else position["hands"][0]).extend(cards)
    assert picture(Game.from_position(rules, position)).shape == picture(Game(rules, seed=1)).shape
