"""Learning from a review: luck and play, reasons, trying again, and the error rate."""

import re
from pathlib import Path

import pytest

from rummy500.env import Rules, View, action_id
from rummy500.env.intents.search import Move
from rummy500.eval import luck_and_skill
from rummy500.play.language import Words
from rummy500.play.match import reasons as reasons_module
from rummy500.play.match.reasons import reasons


@pytest.fixture
def finished(reach):
    return reach(lambda game: game.over, Rules.preset(target=1))


def test_each_seat_has_the_luck_and_skill_of_the_public_function(send, finished):
    seats = send("review", finished.record())["seats"]
    assert seats == [seat._asdict() for seat in luck_and_skill(finished.record())]


def test_only_a_saved_matchs_review_counts_towards_the_error_rate_and_only_once(client, send, store, finished):
    assert send("review", finished.record())["error_rates"] == []
    listed = store.recent()
    for _ in range(2):
        review = send(f"matches/{finished.id}/review")
    own = review["seats"][0]
    counted = [{"id": finished.id, "decisions": own["decisions"], "mistakes": own["mistakes"]}]
    assert own["decisions"] and review["error_rates"] == client.get("/api/lobby").json["error_rates"] == counted
    assert store.recent() == listed


def test_trying_a_move_again_changes_neither_the_match_nor_the_wins(send, store, finished):
    saved = store.load(finished.id).state(), store.statistics()
    steps = list(finished.record().steps())
    own = max(number for number, step in enumerate(steps) if step.before.current_player == 0)
    state = send(f"retry/{own}", finished.record())
    assert (state["practice"], state["opponent"]) == (True, "let")
    practice = store.load(state["id"])
    assert practice.game.position() == steps[own].before.position()
    for step in steps[own:]:
        practice.play([Move(step.action, step.meld)])
    store.update(practice)
    assert practice.game.over and (store.load(finished.id).state(), store.statistics()) == saved
    others = next(number for number, step in enumerate(steps) if step.before.current_player == 1)
    assert send(f"retry/{others}", finished.record())["error"] == "not_your_turn"
    assert send(f"retry/{len(steps)}", finished.record())["error"] == "no_such_move"


TABLE = {"melds": [{"cards": "4d *5d 6d", "owners": 1}]}


@pytest.mark.parametrize(
    ("hand", "more", "played", "better", "expected"),
    [
        ("7d kc 2s", TABLE, "discard 7d", "discard kc", {"key": "fits_table"}),
        ("5d kc 2s", TABLE, "discard 5d", "discard kc", {"key": "frees_joker"}),
        ("joker kc 2s", {}, "discard *", "discard kc", {"key": "keeps_joker"}),
        ("7h 8h 9h kc 2s", {}, "discard 7h", "discard kc", {"key": "breaks_meld"}),
        ("7h 8h kc 2s", {}, "discard 7h", "discard 2s", {"key": "outs", "count": 2}),
        ("qs 3h 8d", {"known": ["", "qc qd 5s"]}, "discard qs", "discard 3h", {"key": "known_cards"}),
        ("kh ts 6d", {"pile": "qh"}, "discard kh", "discard ts", {"key": "sweetens_pile"}),
        ("kh 3s 7d", {}, "discard kh", "discard 7d", {"key": "higher_card"}),
        ("as 3h 8d", {}, "discard 3h", "discard as", {"key": "dead_points", "count": 10}),
        ("7h 8h 9h kc", {}, "discard kc", "meld 7h 8h 9h", {"key": "empties_hand"}),
        ("7h 8h 9h kc 2s", {}, "discard kc", "meld 7h 8h 9h", {"key": "scores", "count": 15}),
        ("3c 4c kh 9s", {"phase": "draw"}, "draw stock", "draw top", {"key": "lays_more", "count": 15}),
        ("7h 8h 9h kc", {"phase": "draw", "pile": "th"}, "draw stock", "draw top", {"key": "empties_hand"}),
        ("3d 7c kh 9s", {"phase": "draw"}, "draw top", "draw stock", {"key": "nothing_to_lay"}),
    ],
)
def test_a_reason_is_a_fact_about_the_two_moves(hand, more, played, better, expected):
    view = View.from_dict({"hand": hand, "pile": "2c", "hand_sizes": [len(hand.split()), 5], "phase": "play"} | more)
    assert reasons(view, action_id(played), action_id(better))[0] == expected
    assert expected not in reasons(view, action_id(better), action_id(played))


@pytest.mark.parametrize("hand", ["kh", "7h 8h 9h kc"])
def test_a_reason_counts_the_card_that_the_stock_will_give(hand):
    sizes = [len(hand.split()), 5]
    view = View.from_dict({"hand": hand, "pile": "2c 5s jd 3d 3s 3h", "hand_sizes": sizes, "phase": "draw"})
    assert {"key": "empties_hand"} not in reasons(view, action_id("draw pile"), action_id("draw stock"))


def test_every_reason_has_a_text():
    keys = re.findall(r'"key": "(\w+)"', Path(reasons_module.__file__).read_text(encoding="utf-8"))
    assert keys and all(Words("en")(f"why.{key}", count=2) for key in keys)
