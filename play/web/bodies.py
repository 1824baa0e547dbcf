"""What the page's requests carry."""

import dataclasses
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from annotated_types import Interval, MaxLen
from flask import request

from rummy500.env import MatchRecord, Rummy500Error
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.state import MAX_CARDS, MAX_MELDS
from rummy500.env.formats.typed_cards import normal_card
from rummy500.env.intents.search import Intent, Move
from rummy500.env.support.files import decode_text
from rummy500.env.support.validation import validated
from rummy500.play.errors import TableError
from rummy500.play.match.store import MAX_ID

Body = TypeVar("Body")
Cards = Annotated[tuple[str, ...], MaxLen(MAX_CARDS)]
MeldIndex = Annotated[int, Interval(ge=0, le=MAX_MELDS - 1)]
FILE_TYPE = "application/octet-stream"


@dataclass(frozen=True, kw_only=True)
class NewMatch:
    rules: dict[str, Any]
    opponent: str


@dataclass(frozen=True, kw_only=True)
class AskedAdvice:
    view: dict[str, Any]
    adviser: str


@dataclass(frozen=True, kw_only=True)
class NewPractice:
    view: dict[str, Any]
    opponent: str


@dataclass(frozen=True, kw_only=True)
class InMatch:
    revision: Annotated[int, Interval(ge=0, le=MAX_ID), "Of the match, as the page last saw it."]


@dataclass(frozen=True, kw_only=True)
class AskedTip(InMatch):
    adviser: str


@dataclass(frozen=True, kw_only=True)
class AskedMove(InMatch):
    verb: Literal["draw", "meld", "lay", "discard"]
    cards: Cards = ()
    source: str = ""
    meld: MeldIndex | None = None
    shape: Cards = ()

    def intent(self) -> Intent:
        cards = tuple(map(normal_card, self.cards))
        shape = tuple(map(normal_card, self.shape))
        return Intent(self.verb, cards, source=self.source, meld=self.meld, shape=shape or None)


@dataclass(frozen=True, kw_only=True)
class SentMove:
    action: Annotated[int, Interval(ge=0, le=ACTION_COUNT - 1)]
    meld: MeldIndex | None = None


SentTurn = Annotated[tuple[SentMove, ...], MaxLen(2 * MAX_CARDS)]


def as_moves(turn: SentTurn) -> list[Move]:
    return [Move(move.action, move.meld) for move in turn]


@dataclass(frozen=True, kw_only=True)
class AskedTurn(InMatch):
    moves: SentTurn


@dataclass(frozen=True, kw_only=True)
class AskedVerdict:
    played: SentTurn
    better: SentTurn


def read_body(kind: type[Body]) -> Body:
    """The request's JSON, checked. Keys that `kind` lacks are ignored."""
    try:
        values = request.get_json(silent=True)
    except RecursionError:
        values = None
    if not isinstance(values, dict):
        raise Rummy500Error("The request must be a JSON object, sent as application/json.")
    names = [field.name for field in dataclasses.fields(kind)]  # type: ignore[arg-type]
    return validated(kind, {name: values[name] for name in names if name in values})


def read_record() -> MatchRecord:
    """A record, sent as its file's bytes."""
    if request.mimetype != FILE_TYPE:
        raise Rummy500Error(f"The request must be a record's file, sent as {FILE_TYPE}.")
    try:
        text = decode_text(request.get_data(), "The file")
    except Rummy500Error as error:
        raise TableError("not_text", str(error), 400) from None
    return MatchRecord.parse(text)
