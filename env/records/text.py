"""The text of a match record. Whether its match follows the rules is for `MatchRecord` to check."""

import contextlib
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rummy500.env.engine.state import MAX_MELDS
from rummy500.env.errors import Rummy500Error, shown, unknown, whole_number
from rummy500.env.formats.notation import ACTION_NAMES, CARD_NAMES, action_id, card_id
from rummy500.env.formats.typed_cards import read_cards
from rummy500.env.rules import Rules
from rummy500.env.support.files import field_name
from rummy500.env.support.validation import typed_value

VERSION = 1
TITLE = "rummy500 record"
MAX_BYTES = 16 * 1024 * 1024
MAX_LINE_LENGTH = 2000
MAX_NAME_LENGTH = 500
_NUMBER = re.compile(r"[-+]?[0-9]{1,12}")


@dataclass
class Deal:
    number: int  # Of the round, from 1.
    hands: list[list[str]] = field(default_factory=list)
    pile: list[str] = field(default_factory=list)
    stock: list[str] = field(default_factory=list)
    line: int = 0


class Move(NamedTuple):
    seat: int
    action: int
    meld: int | None
    line: int = 0


class Reshuffle(NamedTuple):
    stock: list[str]
    line: int = 0


class Score(NamedTuple):
    points: list[int]
    line: int = 0


Event = Deal | Move | Reshuffle | Score


@contextlib.contextmanager
def at_line(source: object, line: int) -> Iterator[None]:
    """Errors raised inside name this line. The table translates them by their cause."""
    try:
        yield
    except Rummy500Error as error:
        raise Rummy500Error(f"{source}, line {line}: {error}", line=line) from error


def split_lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))


def seat_name(name: object) -> str:
    """A name on one line, with nothing in it that could steer a terminal."""
    text = " ".join(name.split()) if isinstance(name, str) else ""
    if not 0 < len(text) <= MAX_NAME_LENGTH or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise Rummy500Error(f"A seat's name must be 1 to {MAX_NAME_LENGTH} characters of text, not {shown(name)}.")
    return text


def move_text(action: int, meld: int | None) -> str:
    return ACTION_NAMES[action] + ("" if meld is None else f" on {meld}")


def event_lines(event: Event) -> list[str]:
    if isinstance(event, Move):
        return [f"{event.seat} {move_text(event.action, event.meld)}"]
    if isinstance(event, Reshuffle):
        return [" ".join(["reshuffle", *event.stock])]
    if isinstance(event, Score):
        return [" ".join(["score", *map(str, event.points)])]
    hands = [" ".join([f"hand {seat}", *hand]) for seat, hand in enumerate(event.hands)]
    return ["", f"round {event.number}", *hands, " ".join(["pile", *event.pile]), " ".join(["stock", *event.stock])]


def write_record(rules: Rules, names: dict[int, str], events: list[Event]) -> str:
    lines = [f"{TITLE} {VERSION}", f"rules {rules.name}", f"players {rules.players}"]
    lines += [f"house {key} {str(value).lower()}" for key, value in rules.house.items()]
    lines += [f"name {seat} {name}" for seat, name in sorted(names.items())]
    lines += [line for event in events for line in event_lines(event)]
    return "\n".join(lines) + "\n"


def line_words(line: str) -> list[str]:
    return [word for word in re.split(r"[\s,;:=]+", line.partition("#")[0].lower()) if word]


def _number(word: str) -> int:
    if not _NUMBER.fullmatch(word := word.replace("−", "-")):
        raise Rummy500Error(f"{shown(word)} is not a whole number. Write digits only.")
    return int(word)


def _exactly(count: int, words: list[str], example: str) -> list[str]:
    if len(words) != count:
        raise Rummy500Error(f"This line must look like: {example}.")
    return words


def _cards(words: list[str]) -> list[str]:
    if not words:
        raise Rummy500Error("This line names no cards. Add them.")
    return [CARD_NAMES[card_id(name)] for name in read_cards(" ".join(words))]


class RecordReader:
    """Reads a record's text into `rules`, `names` and `events`. Without a deal there are no events and no rules."""

    def __init__(self, text: str, source: object) -> None:
        self.names: dict[int, str] = {}
        self.events: list[Event] = []
        self._source = source
        self._line = 0
        self._text = ""
        self._settings: dict[str, Any] = {}
        self._readers: dict[str, Callable[[list[str]], None]] = {
            **{"rules": self._preset, "players": self._players, "house": self._house, "name": self._name},
            **{"round": self._round, "hand": self._hand, "pile": self._pile, "stock": self._stock},
            **{"reshuffle": self._reshuffle, "score": self._score},
        }
        read = self._title
        for self._line, self._text in enumerate(split_lines(text), 1):
            if self._text and not self._text.isspace():
                with at_line(source, self._line):
                    if len(self._text) > MAX_LINE_LENGTH:
                        raise Rummy500Error(f"A line may be at most {MAX_LINE_LENGTH} characters. Is this a record?")
                    if words := line_words(self._text):
                        read(words)
                        read = self._any_line

    def _title(self, words: list[str]) -> None:
        if words[:-1] != TITLE.split():
            raise Rummy500Error(f"A match record starts with '{TITLE} {VERSION}'. Is it the right file?", fault="title")
        if _number(words[-1]) != VERSION:
            raise Rummy500Error(
                f"This is a record of version {words[-1]}, not {VERSION}. Upgrade rummy500 to read it.", fault="version"
            )

    def _any_line(self, words: list[str]) -> None:
        key, *rest = words
        if key in self._readers:
            self._readers[key](rest)
        elif _NUMBER.fullmatch(key):
            self._move(int(key), rest)
        else:
            raise Rummy500Error(f"{unknown('line', key, self._readers)} A move starts with its seat: 0 draw stock.")

    def _set(self, values: dict[Any, Any], key: object, value: object, what: str) -> None:
        if self.events:
            raise Rummy500Error("Rules and names come before the first round. Move this line up.")
        if key in values:
            raise Rummy500Error(f"The record gives {what} twice. Keep one.")
        values[key] = value

    def _preset(self, words: list[str]) -> None:
        (name,) = _exactly(1, words, "rules danish")
        self._set(self._settings, "preset", Rules.preset(name).name, "its rules")

    def _players(self, words: list[str]) -> None:
        players = _number(*_exactly(1, words, "players 2"))
        self._set(self._settings, "players", Rules.preset(players=players).players, "players")

    def _house(self, words: list[str]) -> None:
        key, word = _exactly(2, words, "house wrap true")
        key = field_name(key)
        value = typed_value(word)
        Rules.from_dict({"decks": 2, key: value})  # So that a bad field is reported at its own line.
        self._set(self._settings, key, value, key)

    def _name(self, _lowered: list[str]) -> None:
        _, seat, name = _exactly(3, self._text.split(maxsplit=2), "name 0 Svær")
        self._set(self.names, _number(seat.removesuffix(":")), seat_name(name), f"the name of seat {seat}")

    def _round(self, words: list[str]) -> None:
        if not self.events:
            if not {"preset", "players"} <= self._settings.keys():
                raise Rummy500Error("Give the rules before the first round, in lines like: rules danish, players 2.")
            self.rules = Rules.from_dict(self._settings)
            for seat in self.names:
                whole_number("A named seat", seat, 0, self.rules.players - 1)
        self.events.append(Deal(_number(*_exactly(1, words, "round 1")), line=self._line))

    def _deal(self, part: str) -> Deal:
        deal = self.events[-1] if self.events else None
        if not isinstance(deal, Deal) or (part != "hand" and getattr(deal, part)):
            raise Rummy500Error(f"This {part} belongs to no deal. Put a line like 'round 1' before the deal.")
        return deal

    def _hand(self, words: list[str]) -> None:
        hands = self._deal("hand").hands
        if words[:1] != [str(len(hands))]:
            raise Rummy500Error(f"Hands come in seat order, so this line must start with 'hand {len(hands)}'.")
        hands.append(_cards(words[1:]))

    def _pile(self, words: list[str]) -> None:
        self._deal("pile").pile = _cards(words)

    def _stock(self, words: list[str]) -> None:
        self._deal("stock").stock = _cards(words)

    def _add(self, event: Event) -> None:
        if not self.events:
            raise Rummy500Error("Nothing is dealt yet. Put 'round 1' and its deal first.")
        self.events.append(event)

    def _reshuffle(self, words: list[str]) -> None:
        self._add(Reshuffle(_cards(words), self._line))

    def _score(self, words: list[str]) -> None:
        self._add(Score([_number(word) for word in words], self._line))

    def _move(self, seat: int, words: list[str]) -> None:
        meld = None
        if words[-2:-1] == ["on"]:
            meld = whole_number("A meld's number", _number(words[-1]), 0, MAX_MELDS - 1)
            words = words[:-2]
        self._add(Move(seat, action_id(" ".join(words)), meld, self._line))
