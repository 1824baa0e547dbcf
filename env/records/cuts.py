"""Tells the end of a record that was cut short, as by a failed download, from a mistake in its last lines."""

import re

from rummy500.env.formats.typed_cards import RANK_LETTERS, SUIT_LETTERS
from rummy500.env.games.game import Game
from rummy500.env.records.text import Deal, Event, Move, Reshuffle, event_lines, line_words

_CARD = re.compile(rf"\b[{RANK_LETTERS}][{SUIT_LETTERS}]\b|\*")
_ANY_CARD = "??"


def split_last_line(text: str) -> tuple[str, str]:
    """The lines that have their ending, and what follows them."""
    end = max(text.rfind("\n"), text.rfind("\r")) + 1
    return text[:end], text[end:]


def legal_moves(game: Game) -> list[Event]:
    """In every way that a record can write them."""
    view = game.view()
    actions = view.legal_actions()
    return [Move(view.seat, action, meld) for action in actions for meld in (None, *view.melds_taking(action))]


def begins(event: Event, deal: Deal | None, last_line: str) -> bool:
    """Whether a deal that lacks its stock, if any, and a last line are the beginning of the event's text.

    Shuffled cards cannot be foreseen, so there any card stands for any other.
    """
    lines = [] if deal is None else [line for line in event_lines(deal) if line not in ("pile", "stock")]
    given = _compact([*lines, last_line])
    whole = _compact(event_lines(event))
    beginnings = [given]
    if isinstance(event, Deal | Reshuffle):
        given = _CARD.sub(_ANY_CARD, given)
        whole = _CARD.sub(_ANY_CARD, whole)
        beginnings = [given, re.sub(rf" [{RANK_LETTERS}]$", " ?", given)]  # The cut may part a rank from its suit.
    return any(whole.startswith(beginning) and whole != beginning for beginning in beginnings)


def _compact(lines: list[str]) -> str:
    return "\n".join(" ".join(words).upper() for line in lines if (words := line_words(line)))
