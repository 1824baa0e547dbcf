from collections import Counter

import pytest

from rummy500.agents import load_agent
from rummy500.env import Game, IllegalActionError, Rules, action_id, action_name
from rummy500.env.intents.search import Intent, Move, in_hand, ways
from rummy500.play.match.scenes import describe_move

SPADES = " ".join(f"{rank}S" for rank in "23456789TJQK")


def playing(hand, *melds, preset="danish", pile="2C", house=None, **position):
    melds = [{"cards": meld.split(), "owners": [1] * len(meld.split())} for meld in melds]
    position = {"hands": [hand.split(), ["3C"]], "pile": pile.split(), "melds": melds, "phase": "play"} | position
    return Game.from_position(Rules.preset(preset, **house or {}), {"opened": [bool(melds)] * 2} | position)


def shapes(game, verb, cards, **more):
    return {" ".join(way.shape) for way in ways(game, Intent(verb, tuple(cards.split()), **more))}


@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ("9H 7H JH 8H TH", {"7H 8H 9H TH JH"}),
        ("7C 7D 7H 7S", {"7C 7D 7H 7S"}),
        ("7H 8H *", {"*6H 7H 8H", "7H 8H *9H"}),
        ("7C 7H *", {"7C *7D 7H", "7C 7H *7S"}),
        ("KH AH *", {"*QH KH AH"}),
        ("5H 8H * *", {"5H *6H *7H 8H"}),
        ("5H 7H 9H * *", {"5H *6H 7H *8H 9H"}),
        ("7H 8H * *", {"*5H *6H 7H 8H", "*6H 7H 8H *9H", "7H 8H *9H *TH"}),
        (f"AS {SPADES}", {f"AS {SPADES}", f"{SPADES} AS"}),
    ],
)
def test_a_selection_is_laid_in_every_way_it_can_go(cards, expected):
    assert shapes(playing(f"{cards} 4D"), "meld", cards) == expected


@pytest.mark.parametrize(
    ("hand", "verb", "cards", "rule"),
    [
        ("7H 8H 9H KC 4D", "meld", "7H 8H 9H KC", "not_a_meld"),
        ("7H * * 4D", "meld", "7H * *", "not_a_meld"),
        ("7H 8H 9H TH", "meld", "7H 8H 9H TH", "keep_discard"),
        ("7H 8H 9H TH *", "meld", "7H 8H 9H TH", "close_with_joker"),
        ("KH AH 2H 4D", "meld", "KH AH 2H", "no_wrap"),
        ("7H 8H 4D", "meld", "7H 8H 9H", "not_in_hand"),
        ("7H 4D", "discard", "7H 4D", "one_discard"),
        ("7H 4D", "lay", "7H", "does_not_fit"),
        ("7H 4D", "lay", "", "no_cards"),
    ],
)
def test_a_refusal_names_the_rule_and_changes_nothing(hand, verb, cards, rule):
    game = playing(hand)
    before = game.position()
    with pytest.raises(IllegalActionError) as refused:
        shapes(game, verb, cards)
    assert (refused.value.rule, game.position()) == (rule, before)


def test_a_card_lands_on_the_chosen_meld():
    game = playing("7H 4D", "4H 5H 6H", "7C 7D 7S", "8H 9H TH")
    assert shapes(game, "lay", "7H", meld=2) == {"7H 8H 9H TH"}
    assert [way.meld for way in ways(game, Intent("lay", ("7H",)))] == [0, 1, 2]


def test_several_cards_a_swap_and_an_ace_on_a_meld():
    assert shapes(playing("JH 9H TH 4D", "7H 8H *9H"), "lay", "JH 9H TH", meld=0) == {"7H 8H 9H TH JH"}
    assert shapes(playing("AS 4D", SPADES), "lay", "AS", meld=0) == {f"AS {SPADES}", f"{SPADES} AS"}
    with pytest.raises(IllegalActionError, match="swap"):
        shapes(playing("9H 4D", "7H 8H *9H", house={"joker_swap": False}), "lay", "9H", meld=0)


def test_a_long_meld_opens_where_it_meets_the_duty():
    game = playing("5H 6H 7H 8H 4D", preset="wikibooks", pile="9H", phase="draw")
    game.apply(action_id("draw pile"))
    (way,) = ways(game, Intent("meld", ("5H", "6H", "7H", "8H", "9H")))
    assert action_name(way.moves[0].action) == "meld 7H 8H 9H"


@pytest.mark.parametrize("preset", ["danish", "swedish", "wikibooks", "pagat"])
@pytest.mark.parametrize("players", [2, 7])
def test_every_legal_move_has_an_intent(preset, players):
    game, agent, verbs = Game(Rules.preset(preset, players), seed=1), load_agent("random", seed=1), Counter()
    for _ in range(120):
        view = game.view()
        for action in view.legal_actions():
            told = describe_move(view, Move(action))
            verb = "draw" if "source" in told else told["verb"].replace("swap", "lay")
            intent = Intent(verb, tuple(map(in_hand, told["cards"])), told.get("source", ""), told.get("meld"))
            assert (action,) in [tuple(move.action for move in way.moves) for way in ways(game, intent)]
            verbs[verb] += 1
        game.apply(agent.act(view))
    assert verbs["meld"] and verbs["lay"]
