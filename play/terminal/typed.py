"""Reads moves and commands as people type them, in English, Danish or Swedish."""

import re
from typing import NamedTuple

from rummy500.env import NotationError
from rummy500.env.errors import shown
from rummy500.env.formats.notation import MAX_MOVE_LENGTH, normal_card
from rummy500.play.errors import TableError
from rummy500.play.wishes import Wish, in_hand

_SPELLINGS = {
    "stock": "s stock draw træk dra",
    "top": "t top øverste översta",
    "pile": "p pile all bunke bunken hög högen",
    "take": "take tag ta",
    "meld": "m meld læg lægud lägg",
    "lay": "l lay swap byt bygg",
    "discard": "d x discard smid släng",
    "tip": "tip hint tips",
    "undo": "u undo fortryd ångra",
    "sort": "sort sorter sortér sortera",
    "score": "score scores point poäng stats",
    "new": "new ny nyt",
    "help": "? h help hjælp hjälp",
    "quit": "q quit exit slut afslut avsluta",
}
_WORDS = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_FILLERS = {"on", "to", "the", "from", "off", "på", "til", "till", "fra", "från", "ud", "ut", "low", "high", "set"}
_SOURCES = ("stock", "top", "pile")
_RANKS = {"e": "a", "es": "a", "b": "j", "kn": "j", "d": "q"}  # Es, bonde or knægt, dame.
_SUITS = {"k": "c", "r": "d"}  # Klør, ruder.
_CARD = re.compile(r"(\*?)(10|kn|es|\w)(\w|[♣♦♥♠♧♢♡♤])")
_SUIT_FIRST = re.compile(r"([♣♦♥♠])(\w{1,2})")


class Typed(NamedTuple):
    """A wish, or else a command. Cards with no verb are `guessed`: see `Terminal`."""

    command: str = ""
    wish: Wish | None = None
    guessed: bool = False
    named: tuple[str, ...] = ()  # Jokers that were typed with their card, such as *9H.
    end: str = ""  # low or high, if that was typed.


def _card(word: str) -> str:
    if turned := _SUIT_FIRST.fullmatch(word):
        word = turned[2] + turned[1]
    if parts := _CARD.fullmatch(word):
        word = parts[1] + _RANKS.get(parts[2], parts[2]) + _SUITS.get(parts[3], parts[3])
    return normal_card("*" if word in ("j", "★") else word)


def read_line(line: str) -> Typed:
    try:
        return _read(line)
    except NotationError:
        raise TableError("not_understood", f"{shown(line)} is not a move. Type help for examples.") from None


def _read(line: str) -> Typed:
    typed = re.findall(r"[^\s,#\ufe0e\ufe0f\ufeff]+", line.lower().replace("★", "*"))
    words = [word for word in typed if word not in _FILLERS]
    if len(line) > MAX_MOVE_LENGTH or not words:
        raise NotationError
    verb = _WORDS.get(words[0], "")
    rest = words[1:] if verb else words
    if verb in (*_SOURCES, "take"):
        return Typed(wish=Wish("draw", source=_source(verb, rest)))
    if verb not in ("", "meld", "lay", "discard"):
        if rest:
            raise NotationError
        return Typed(command=verb)
    if verb == "meld" and {"til", "till"} & set(typed):  # Læg til, not læg ud.
        verb = "lay"
    meld = int(rest.pop()) - 1 if len(rest) > 1 and rest[-1].isdecimal() else None
    cards = [_card(word) for word in rest]
    if meld is not None:
        if verb == "discard":
            raise NotationError
        verb = "lay"
    wish = Wish(verb or ("meld" if len(cards) > 2 else "lay"), tuple(map(in_hand, cards)), meld=meld)
    named = tuple(card for card in cards if card != in_hand(card))
    end = next((word for word in typed if word in ("low", "high")), "")
    return Typed(wish=wish, guessed=not verb, named=named, end=end)


def _source(verb: str, rest: list[str]) -> str:
    if not rest:
        return "top" if verb == "take" else verb
    source = "top" if rest == ["1"] else _WORDS.get(rest[0], rest[0])
    if len(rest) > 1 or not (source in _SOURCES or source.isdecimal()):
        raise NotationError
    return source
