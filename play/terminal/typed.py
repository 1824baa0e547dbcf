"""Reads a line typed in the terminal: one of its commands, in English, Danish or Swedish, or else a move."""

from typing import NamedTuple

from rummy500.env import NotationError
from rummy500.env.errors import shown
from rummy500.env.intents.typed import TypedMove, read_move, typed_words
from rummy500.play.errors import TableError

_SPELLINGS = {
    "tip": "tip hint tips",
    "undo": "u undo fortryd ångra",
    "sort": "sort sorter sortér sortera",
    "score": "score scores point poäng stats",
    "new": "new ny nyt",
    "help": "? h help hjælp hjälp",
    "quit": "q quit exit slut afslut avsluta",
}
_COMMANDS = {spelling: command for command, spellings in _SPELLINGS.items() for spelling in spellings.split()}


class Typed(NamedTuple):
    """A move, or else a command."""

    command: str = ""
    move: TypedMove | None = None


def read_line(line: str) -> Typed:
    if command := _COMMANDS.get(" ".join(typed_words(line))):
        return Typed(command=command)
    try:
        return Typed(move=read_move(line, first_meld=1))
    except NotationError:
        raise TableError("not_understood", f"{shown(line)} is not a move. Type help for examples.") from None
