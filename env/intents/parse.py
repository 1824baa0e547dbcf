"""Reads the answer of a person or a language model into action ids."""

import re

from rummy500.env.errors import NotationError, Rummy500Error, shown
from rummy500.env.formats.notation import ACTION_NAMES, MAX_MOVE_LENGTH, action_id
from rummy500.env.games.game import View
from rummy500.env.intents.search import refused
from rummy500.env.intents.typed import Meaning, TypedMove, meanings, read_move

_MOST_CHOICES = 6  # Named in an error.
_CODE_FENCE = re.compile(r"```\w*\n")
_BOLD = re.compile(r"\*\*(?=\w)(.+?)\*\*(?!\*)", re.DOTALL)
_MARKS = re.compile(r"""["'`“”‘’«»()\[\]<>.!\ufeff]""")  # noqa: RUF001
_LEAD_IN = re.compile(r"\A\s*(-\s+)?((my |final )?(move|answer|action)( is\b:?|:)\s*)?(i( will| ll)?\s+)?", re.I)


def parse_move(text: str, view: View) -> list[int]:
    """The actions that play one typed move from this view: several for a long meld or lay-off, or else one.

    Raises `NotationError` if the text is no move or could be several, and `IllegalActionError` if it breaks a rule.
    """
    if not isinstance(view, View):
        raise Rummy500Error(f"parse_move needs the mover's View, such as game.view(), not {shown(view)}.")
    if not isinstance(text, str) or len(text) > MAX_MOVE_LENGTH:
        raise NotationError(f"{shown(text)} is not a move. Give one move, in at most {MAX_MOVE_LENGTH} characters.")
    if view.phase == "over":
        raise refused("match_over")
    if view.seat != view.current_player:
        raise Rummy500Error(f"Seat {view.current_player} is to move, not seat {view.seat}. Give that seat's view.")
    line = _unwrapped(text)
    if (action := _listed_action(line, view)) is not None:
        return [action]
    typed = read_move(line)
    # What a move needs is all in the view, so any deal of the hidden cards gives the same answer.
    found = _in_typed_order(meanings(view.sample(0), typed, oldest_only=True), typed)
    if len(found) > 1:
        choices = [_wording(meaning) for meaning in found[:_MOST_CHOICES]]
        raise NotationError(f"{shown(line)} can mean several moves. Say which: {'; '.join(choices)}.")
    return [move.action for move in found[0].way.moves]


def _unwrapped(text: str) -> str:
    """Without the quotes, Markdown, lead-in and full stop that a language model puts round its answer."""
    text = _BOLD.sub(r"\1", _CODE_FENCE.sub("", text))
    return _LEAD_IN.sub("", _MARKS.sub(" ", text)).strip()


def _listed_action(line: str, view: View) -> int | None:
    try:
        action = action_id(line)
    except NotationError:
        return None
    return action if action in view.legal_actions() else None


def _in_typed_order(found: list[Meaning], typed: TypedMove) -> list[Meaning]:
    """A run of a whole suit has its ace at the end where it was typed."""
    return [meaning for meaning in found if meaning.way.shape == typed.intent.cards] or found


def _wording(meaning: Meaning) -> str:
    """Text that has only this meaning."""
    intent, way = meaning
    if len(way.moves) == 1:
        return ACTION_NAMES[way.moves[0].action]
    if intent.verb == "meld":
        return " ".join(["meld", *way.shape])
    cards = sorted((ACTION_NAMES[move.action].split()[1] for move in way.moves), key=way.shape.index)
    return f"lay {' '.join(cards)} on meld {way.meld}"
