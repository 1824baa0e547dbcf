import json
import pickle

import pytest
from stand_in import eager_move

from rummy500.agents import TextAgent
from rummy500.agents.text.agent import MOST_ERRORS_IN_A_ROW, TextCounts
from rummy500.env import Game, Rules, Rummy500Error, action_name

POSITION = {"hands": [["7H", "8H", "KC", "2D"], ["QS", "4D"]], "pile": ["2C", "9H"]}


class Script:
    """Gives these replies in turn, and raises those that are errors."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.prompts = []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        reply = self.replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        return reply


def new_game():
    return Game.from_position(Rules(), POSITION, seed=1)


def one_turn(agent):
    game = new_game()
    moves = []
    while game.current_player == 0:
        action = agent.act(game.view())
        moves.append(action_name(action))
        game.apply(action)
    return moves


@pytest.mark.parametrize("turn", [["draw top", "meld 7H 8H 9H", "discard KC"], ["draw stock", "discard KC"]])
def test_a_whole_turn_takes_one_call(turn):
    agent = TextAgent(Script("; ".join(turn)))
    assert one_turn(agent) == turn
    assert agent.counts == TextCounts(decisions=1, calls=1)


def test_the_prompt_is_the_seats_view_and_nothing_hidden():
    script = Script("draw top")
    TextAgent(script).act(new_game().view())
    assert script.prompts[0].startswith(str(new_game().view()))
    assert "QS" not in script.prompts[0]


def test_it_asks_again_with_the_reason_and_plays_nothing_of_a_bad_reply():
    script = Script("draw top; discard AS", "draw stock; discard 2D")
    agent = TextAgent(script)
    assert one_turn(agent) == ["draw stock", "discard 2D"]
    assert "'discard AS' cannot be played" in script.prompts[1].removeprefix(script.prompts[0])
    assert agent.counts == TextCounts(decisions=1, calls=2, bad_replies=1)


def test_a_move_that_fails_after_a_draw_from_the_stock_is_asked_about():
    script = Script("draw stock; discard QS", "discard KC")
    agent = TextAgent(script)
    assert one_turn(agent) == ["draw stock", "discard KC"]
    assert "You drew from the stock" in script.prompts[1]
    assert agent.counts == TextCounts(decisions=2, calls=2, bad_replies=1)


def test_the_rest_of_a_reply_is_dropped_if_the_game_did_not_go_on_from_it():
    agent = TextAgent(Script("draw top; discard KC", "draw stock"))
    moves = [action_name(agent.act(new_game().view())) for _ in range(2)]
    assert moves == ["draw top", "draw stock"]


def test_the_fallback_lays_nothing_and_every_call_is_logged(tmp_path):
    script = Script("draw top", "Hmm…", TimeoutError("slow"))
    agent = TextAgent(script, retries=1, name="Model", log=tmp_path / "calls.jsonl")
    assert one_turn(agent) == ["draw top", "discard KC"]
    assert agent.counts == TextCounts(decisions=2, calls=3, bad_replies=1, errors=1, fallbacks=1)
    good, bad, failed = map(json.loads, (tmp_path / "calls.jsonl").read_text().splitlines())
    assert [line["prompt"] for line in (good, bad, failed)] == script.prompts
    assert (good["format"], good["agent"], good["moves"]) == (1, "Model", ["draw top"])
    assert bad["reply"] == "Hmm…" and bad["refusal"] in failed["prompt"]
    assert (failed["attempt"], failed["fallback"]) == (2, "discard KC")
    assert failed["error"].startswith("TimeoutError: slow")


def test_a_function_that_keeps_failing_has_its_own_error_raised():
    agent = TextAgent(lambda prompt: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        for _ in range(MOST_ERRORS_IN_A_ROW):
            assert action_name(agent.act(new_game().view())) == "draw stock"
    assert agent.counts.errors == MOST_ERRORS_IN_A_ROW


def test_a_reply_that_is_not_text_is_an_error():
    agent = TextAgent(Script(None, "draw top"))
    agent.act(new_game().view())
    assert agent.counts == TextCounts(decisions=1, calls=2, errors=1)


def test_a_pickled_copy_plays_alike():
    agent = TextAgent(eager_move)
    assert one_turn(pickle.loads(pickle.dumps(agent))) == one_turn(agent)


async def ask_later(prompt):
    return "draw stock"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"function": "a-model"}, "takes a function"),
        ({"function": ask_later}, "cannot await"),
        ({"retries": -1}, "retries"),
        ({"name": 3}, "name must be text"),
        ({"log": True}, "name of a file"),
        ({"log": "missing/calls.jsonl"}, "Cannot write"),
    ],
)
def test_bad_arguments_are_refused_at_once(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Rummy500Error, match=message):
        TextAgent(**{"function": eager_move} | arguments)
