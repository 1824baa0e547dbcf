"""Reads a move as people type it, in English, Danish or Swedish, and finds what it could mean in a game."""

import dataclasses
import re
from typing import NamedTuple

from rummy500.env.errors import IllegalActionError, NotationError, shown
from rummy500.env.formats.notation import ACTION_NAMES, MAX_MOVE_LENGTH
from rummy500.env.formats.typed_cards import normal_card
from rummy500.env.games.game import Game
from rummy500.env.intents.search import Intent, Way, in_hand, refused, ways

_SPELLINGS = {
    "stock": "s stock deck draw træk dra",
    "top": "t top øverste översta",
    "pile": "p pile all bunke bunken hög högen",
    "take": "take pick tag ta",
    "meld": "m meld læg lægud lägg",
    "lay": "l lay layoff lay-off add swap byt bygg",
    "discard": "d x discard smid släng",
}
_WORDS = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_PLACES = {"low": "low", "high": "high", "set": "set", "swap": "swap", "byt": "swap"}
_FILLERS = {
    *("on", "onto", "to", "the", "from", "off", "up", "down", "and", "play", "card", "cards", "whole", "my"),
    *("på", "til", "till", "fra", "från", "ud", "ut", "low", "high", "set", "run"),
}
_SOURCES = ("stock", "top", "pile")
_RANKS = {"e": "a", "es": "a", "b": "j", "kn": "j", "d": "q"}  # Es, bonde or knægt, dame.
_SUITS = {"k": "c", "r": "d"}  # Klør, ruder.
_CARD = re.compile(r"(\*?)(10|kn|es|\w)(\w|[♣♦♥♠♧♢♡♤])")
_SUIT_FIRST = re.compile(r"([♣♦♥♠])(\w{1,2})")
_WORD = re.compile(r"[^\s,#\ufe0e\ufe0f\ufeff]+")


class TypedMove(NamedTuple):
    intent: Intent
    guessed: bool = False  # The cards came without a verb.
    named: tuple[str, ...] = ()  # Jokers that were typed with their card, such as *9H.
    place: str = ""  # Of a lay: low, high, set or swap, if that was typed.


class Meaning(NamedTuple):
    """One reading of a typed move: an intent that can go only one way, and that way."""

    intent: Intent
    way: Way


def typed_words(line: str) -> list[str]:
    return _WORD.findall(line.lower().replace("★", "*"))


def read_move(line: str, first_meld: int = 0) -> TypedMove:
    """`first_meld` is the number that the typist was shown for the oldest meld."""
    try:
        if len(line) <= MAX_MOVE_LENGTH:
            return _read(typed_words(line), first_meld)
    except NotationError:
        pass
    raise NotationError(
        f"{shown(line)} is not a move. Give one move, like: draw stock, draw top, meld 7H 8H 9H, lay TH, discard 7H."
    )


def _read(typed: list[str], first_meld: int) -> TypedMove:
    words = [word for word in typed if word not in _FILLERS]
    if not words:
        raise NotationError
    verb = _WORDS.get(words[0], "")
    rest = words[1:] if verb else words
    if verb in (*_SOURCES, "take"):
        return TypedMove(_draw(verb, rest))
    if verb == "meld" and {"til", "till"} & set(typed):  # Læg til, not læg ud.
        verb = "lay"
    if verb == "lay" and "down" in typed:
        verb = "meld"
    meld = _pop_meld(rest, first_meld)
    if meld is not None:
        if verb == "discard":
            raise NotationError
        verb = "lay"
    cards = [_card(word) for word in rest]
    intent = Intent(verb or ("meld" if len(cards) > 2 else "lay"), tuple(map(in_hand, cards)), meld=meld)
    named = tuple(card for card in cards if card != in_hand(card))
    place = next((_PLACES[word] for word in typed if word in _PLACES and intent.verb == "lay"), "")
    return TypedMove(intent, guessed=not (verb or place), named=named, place=place)


def _pop_meld(words: list[str], first_meld: int) -> int | None:
    """Take a closing `2` or `meld 2` off the words."""
    if len(words) < 2 or not words[-1].isdecimal():
        return None
    meld = int(words.pop()) - first_meld
    if words[-1] == "meld":
        words.pop()
    return meld


def _card(word: str) -> str:
    if turned := _SUIT_FIRST.fullmatch(word):
        word = turned[2] + turned[1]
    if parts := _CARD.fullmatch(word):
        word = parts[1] + _RANKS.get(parts[2], parts[2]) + _SUITS.get(parts[3], parts[3])
    return normal_card("*" if word == "j" else word)


def _draw(verb: str, words: list[str]) -> Intent:
    if not words:
        return Intent("draw", source="top" if verb == "take" else verb)
    source = "top" if words == ["1"] else _WORDS.get(words[0], words[0])
    if len(words) > 1 or not (source in _SOURCES or source.isdecimal()):
        raise NotationError
    return Intent("draw", source=source)


def meanings(game: Game, typed: TypedMove, oldest_only: bool = False) -> list[Meaning]:
    """Every legal reading for the mover. A lone card may be a lay-off or a discard. If there is none, this raises."""
    if not typed.guessed or len(typed.intent.cards) > 1:
        return _as_typed(game, typed, typed.intent, oldest_only)
    found: list[Meaning] = []
    for intent in (typed.intent, Intent("discard", typed.intent.cards)):
        try:
            found += _as_typed(game, typed, intent, oldest_only)
        except IllegalActionError:
            if intent.verb == "discard" and not found:
                raise
    return found


def _as_typed(game: Game, typed: TypedMove, intent: Intent, oldest_only: bool) -> list[Meaning]:
    fitting = [way for way in ways(game, intent, oldest_only) if _fits(way, typed)]
    if not fitting:
        raise refused("not_a_meld" if intent.verb == "meld" else "does_not_fit")
    return [Meaning(dataclasses.replace(intent, meld=way.meld, shape=way.shape or None), way) for way in fitting]


def _fits(way: Way, typed: TypedMove) -> bool:
    """Whether the jokers stand for the cards that were typed, in the place that was typed."""
    in_place = not typed.place or any(typed.place in ACTION_NAMES[move.action].split() for move in way.moves)
    return in_place and set(typed.named) <= set(way.shape)
