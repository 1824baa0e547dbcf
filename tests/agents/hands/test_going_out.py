"""Going out, and wins that are certain."""

import pytest
from model.wins import MISSED_BY_THE_POLICY, check_wins, follow

from rummy500.agents import load_agent
from rummy500.agents.hands.going_out import certain_wins, way_out
from rummy500.env import Game, Rules, View, action_name
from rummy500.env.games.game import view_records


@pytest.mark.parametrize("preset", MISSED_BY_THE_POLICY)
def test_search_and_advice_take_a_win_that_the_policy_misses(preset):
    view = View.from_dict(MISSED_BY_THE_POLICY[preset], Rules.preset(preset))
    champion = load_agent("champion-v2")
    assert champion.advise(view).win_chance == 1
    assert follow(view.sample(0), load_agent("search", 0).act).winner == 0
    assert follow(view.sample(0), lambda seen: champion.advise(seen).action).winner == 0


@pytest.mark.slow
def test_the_search_agrees_with_plain_enumeration():
    counts = check_wins(60, advise_every=4)
    assert counts["no win"] > 60 > counts["too large"]


@pytest.mark.parametrize(("known", "theirs", "wins"), [([], 504, True), ([], 505, False), (["KS"], 509, True)])
def test_a_win_must_survive_the_cheapest_hidden_hand_and_a_tie_is_none(known, theirs, wins):
    seen = {"hand": "4H 5H 6H", "pile": "KD", "hand_sizes": [3, 1], "phase": "play", "known": [[], known]}
    way = way_out(view_records(View.from_dict(seen | {"scores": [485, theirs]}, Rules.preset("swedish"))))
    assert ([action_name(action) for action in way.actions], way.points, way.wins) == (["meld 4H 5H 6H"], 15, wins)


def test_a_draw_from_the_stock_wins_if_every_card_does():
    seen = {"hand": "4H 5H 6H", "pile": "KD", "hand_sizes": [3, 5], "scores": [485, 0]}
    way = certain_wins(view_records(View.from_dict(seen, Rules.preset("swedish"))))[0]
    assert [action_name(action) for action in way.actions] == ["draw stock"]


@pytest.mark.parametrize(("decks", "ranks"), [(1, "A23456789TJQ"), (2, "234789" * 2)])
def test_a_win_with_fifty_cards_is_found_and_finished(decks, ranks):
    hand = [rank + suit for rank in ranks for suit in "CDHS"] + ["*", "*"]
    rules = Rules.preset("pagat", decks=decks, target=100)
    game = Game.from_position(rules, {"hands": [hand, ["KC"]], "pile": ["KD"]})
    assert follow(game, lambda view: certain_wins(view_records(view))[0].actions[0]).winner == 0


@pytest.mark.parametrize(
    ("hand", "pile", "melds", "scores", "points"),
    [
        (
            "AC 9C AD 3D 4D QD AH 3H 4H 5H QH 2S 4S 5S 9S JS QS * * *",
            "7D JD 6D 6H 8C JC",
            {"TD TH TS": 1, "KC KD KS": 0, "6S 7S 8S": 0},
            [235, 445],
            290,
        ),
        (
            "2C JC QC KC AD 2D 3D 4D 5D 6D 7D 9D TD JD 3H 4H 5H 6H 7H 8H KH 2S 9S",
            "TH QH 4S 2H 5C 3S",
            {"6S 7S 8S": 1, "QS KS AS": [0, 1, 1], "8C 8D *8S": 0, "*JD QD KD": 0},
            [255, 445],
            280,
        ),
    ],
)
def test_a_win_is_found_among_the_many_dead_ends_of_a_large_hand(hand, pile, melds, scores, points):
    table = [{"cards": cards.split(), "owners": owners} for cards, owners in melds.items()]
    seen = {"hand": hand, "pile": pile, "melds": table, "hand_sizes": [len(hand.split()), 1], "scores": scores}
    view = View.from_dict(seen)
    assert certain_wins(view_records(view))[0].points == points
    assert follow(view.sample(0), load_agent("champion", 0).act).winner == 0
