"""Several typed moves that make up one turn, or a part of one. Each move is read by `parse_move`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rummy500.env.engine.actions import DRAW_STOCK
from rummy500.env.errors import NotationError, Rummy500Error
from rummy500.env.formats.notation import MAX_MOVE_LENGTH
from rummy500.env.games.game import View
from rummy500.env.intents.parse import parse_move
from rummy500.env.intents.typed import TypedDraw, begins_with_verb, read_move, unwrapped

_ORDER_WORDS = "first|then|next|finally|now|and|først|derefter|så|og|först|sedan|och"
_LEADING_ORDER = re.compile(rf"\A(?:[\s,]*(?:{_ORDER_WORDS})\b)*[\s,]*", re.IGNORECASE)
_ALWAYS_BETWEEN = re.compile(r"[;\n]")
_SOMETIMES_BETWEEN = re.compile(rf"(,|&|\+|→|->|\b(?:{_ORDER_WORDS})\b)", re.IGNORECASE)  # Also between cards.


class Step(NamedTuple):
    view: View  # From which the action is played.
    action: int


class Turn(NamedTuple):
    steps: list[Step]
    after_draw: list[str]  # The moves that follow a draw from the stock. They can be read only once its card is seen.


def split_moves(text: str) -> list[str]:
    """The moves of a text such as `draw top; meld 7H, 8H and 9H, then discard KC`."""
    moves = []
    for part in _ALWAYS_BETWEEN.split(text):
        first, *rest = _SOMETIMES_BETWEEN.split(_LEADING_ORDER.sub("", part))
        moves.append(first)
        for separator, words in zip(rest[::2], rest[1::2], strict=True):
            if begins_with_verb(words):
                moves.append(words)
            elif words.strip():
                moves[-1] += separator + words
    return [move.strip() for move in moves if unwrapped(move)]


def reads_as_move(text: str) -> bool:
    """Whether the words are those of a move, legal or not."""
    try:
        read_move(text, 0)
    except NotationError:
        return False
    return True


def parse_turn(moves: Sequence[str], view: View) -> Turn:
    """The actions for these moves in their order. If one cannot be played, this raises an error that quotes it."""
    game = view.sample(0)  # Until a card comes off the stock, any deal of the hidden cards gives the same views.
    steps: list[Step] = []
    for index, move in enumerate(moves):
        if game.current_player != view.seat or game.round_scores:
            raise NotationError(f"Your turn ends with {_quoted(moves[index - 1])}, so {_quoted(move)} cannot follow.")
        for action in _actions(move, game.view()):
            steps.append(Step(game.view(), action))
            game.apply(action)
        if steps[-1].action == DRAW_STOCK:
            return Turn(steps, _checked_after_draw(moves[index + 1 :]))
    return Turn(steps, [])


def _actions(move: str, view: View) -> list[int]:
    try:
        return parse_move(move, view)
    except NotationError:
        raise
    except Rummy500Error as error:
        raise NotationError(f"{_quoted(move)} cannot be played. {error}") from None


def _checked_after_draw(moves: Sequence[str]) -> list[str]:
    for move in moves:
        if any(isinstance(reading, TypedDraw) for reading in read_move(move, 0)):
            raise NotationError(f"You draw only once a turn, so {_quoted(move)} cannot follow a draw from the stock.")
    return list(moves)


def _quoted(move: str) -> str:
    return repr(move[:MAX_MOVE_LENGTH])
