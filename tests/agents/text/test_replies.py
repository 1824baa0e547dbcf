"""Where a wordy reply gives its moves."""

import pytest

from rummy500.agents.text.replies import MAX_REPLY_LENGTH, moves_in
from rummy500.env import Game, NotationError, Rules, action_name
from rummy500.env.intents.turns import parse_turn

POSITION = {"hands": [["7H", "8H", "9H", "TH", "KC", "2D"], ["QS", "4D"]], "pile": ["2C"], "phase": "play"}
WHOLE_TURN = ["meld 7H 8H 9H", "lay TH high", "discard KC"]


def played(reply):
    view = Game.from_position(Rules(), POSITION).view()
    return [action_name(step.action) for step in parse_turn(moves_in(reply), view).steps]


@pytest.mark.parametrize(
    "reply",
    [
        "discard KC",
        "I could discard 2D, but no.\n<move>discard KC</move>\nGood luck!",
        "<MOVE>\r\n Discard the king of clubs. \r\n</MOVE>",
        "I will answer in <move></move> tags: <move>discard KC</move>",
        "<move>discard KC</move> As I said: <move>discard KC</move>",
        "<think>Perhaps <move>discard 2D</move>?</think>discard KC",
        'Here:\n```json\n{"reason": "not discard 2D", "move": "discard KC"}\n```',
        '{"rejected": {"move": "discard 2D"}, "Action": "discard KC"}',
        "The two may pair with the pile.\n\n**Final answer:** discard KC.",
        "The king is no use to me. So I discard KC.",
        "The king is no use to me.\n```\ndiscard KC\n```\n",
    ],
)
def test_one_move_is_found(reply):
    assert played(reply) == ["discard KC"]


@pytest.mark.parametrize(
    "reply",
    [
        "<move>meld 7H 8H 9H; lay TH; discard KC</move>",
        "<move>meld 7H, 8H, 9H and 10H, then discard KC</move>",
        "<move>meld 7H 8H 9H TH</move> then <move>discard KC</move>",
        '{"moves": ["meld 7H 8H 9H TH", "discard KC"]}',
        "My turn goes like this:\n1. meld 7H 8H 9H\n2. lay TH\n3. discard KC",
    ],
)
def test_a_whole_turn_is_found(reply):
    assert played(reply) == WHOLE_TURN


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "no move"),
        ("What a lovely game!", "not a move"),
        ("Do not discard KC", "not a move"),
        ("<think>I might\ndiscard KC", "no move"),
        ("Either <move>discard KC</move> or <move>discard 2D</move>", "different answers"),
        ('{"move": "discard KC"} or {"move": "discard 2D"}', "different answers"),
        ('{"action": "discard", "card": "KC"}', "each move whole"),
        ('{"move": 7}', "each move whole"),
        ("discard KC\ndiscard 2D", "turn ends"),
        ("<move>meld 7H 8H 9H; discard AS</move>", "'discard AS' cannot be played"),
        pytest.param("x" * (MAX_REPLY_LENGTH + 1), "longer than", id="too long"),
        pytest.param('{"a":' * 30_000, "200 characters", id="deeply nested"),
        pytest.param("<move>" * 30_000, "no move|200 characters", id="unclosed tags"),
    ],
)
def test_what_is_not_clearly_one_legal_answer_is_refused(reply, reason):
    with pytest.raises(NotationError, match=reason):
        played(reply)
