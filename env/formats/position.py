"""Reads a position into the engine's record, refusing any that cannot arise."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from rummy500.env.engine.cards import JOKER, NO_CARD, has, rank_step, suit_step
from rummy500.env.engine.melds import card_at, owner_slot, run_starts
from rummy500.env.engine.state import DRAW, GAME, MAX_CARDS, MAX_RUN, MAX_SET, NOBODY, PLAY, Array, Record
from rummy500.env.engine.streams import derive_seeds
from rummy500.env.errors import PositionError, Rummy500Error, one_of, shown, unknown, whole_number
from rummy500.env.formats.notation import CARD_NAMES, card_id, cards_from, normal_card
from rummy500.env.games.calls import tally_melds
from rummy500.env.rules import Rules, engine_rules, packed
from rummy500.env.support.files import MAX_SETTINGS_BYTES, check_nesting, with_field_names
from rummy500.env.support.validation import checked

T = TypeVar("T")
MAX_POINTS = 10**9
_JSON_WORDS = re.compile(r"\b(true|false|null)\b", re.IGNORECASE)
KEYS = (
    *("hands", "pile", "stock", "melds", "player", "phase", "opened", "first_turn", "scores", "round"),
    *("stock_outs", "duty", "top_taken", "penalties", "idle_turns", "progressed"),
    *("known", "discarded", "passed", "unlaid", "last_discard", "reshuffled"),
)


def read_position(rules: Rules, position: Mapping[str, Any] | str, seed: int) -> Array:
    """An array of one game. Whether the player has a move is left for the caller to check."""
    games = np.zeros(1, GAME)
    games["table"]["rules"] = packed(rules)
    games["seed"] = seed
    try:
        values = _fields("A position", _from_json(position) if isinstance(position, str) else position, KEYS)
        reader = _Reader(rules, values, games[0])
        reader.place_cards(seed)
        reader.set_progress()
        reader.set_memory()
        reader.set_turn()
    except Rummy500Error as error:
        raise PositionError(str(error), **error.details) from None
    tally_melds(games)
    return games


def _from_json(text: str) -> Any:
    if len(text) > MAX_SETTINGS_BYTES:
        raise PositionError(f"A position may be at most {MAX_SETTINGS_BYTES:,} characters long.")
    check_nesting(text, "The position")
    text = _JSON_WORDS.sub(lambda word: word[0].lower(), text.removeprefix("\ufeff"))
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except PositionError:
        raise
    except (ValueError, RecursionError) as error:
        raise PositionError(f"The position is not valid JSON: {error}.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise PositionError(f"The position sets {shown(key)} twice. Keep one.")
    return dict(pairs)


def _fields(what: str, value: Any, keys: Sequence[str]) -> dict[str, Any]:
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise PositionError(f"{what} must be an object with keys from: {', '.join(keys)}. Got {shown(value)}.")
    named = with_field_names(dict(value), what)
    for key in named:
        if key not in keys:
            raise PositionError(unknown("key", key, keys))
    return named


def _items(what: str, value: Any) -> Sequence[Any]:
    if not isinstance(value, list | tuple) or len(value) > MAX_CARDS:
        raise PositionError(f"{what} must be a list of at most {MAX_CARDS} items, not {shown(value)}.")
    return value


def _cards(what: str, value: Any) -> list[int]:
    return [card_id(name) for name in _items(what, value)]


def _board(what: str, value: Any) -> int:
    return sum(1 << card for card in set(_cards(what, value)))


def _flag(what: str, value: Any) -> bool:
    return checked(what, bool, value)


def _listing(cards: Counter[int]) -> str:
    return " ".join(CARD_NAMES[card] for card in sorted(cards.elements()))


def _require_within(part: Sequence[int], whole: Sequence[int], complaint: str) -> None:
    if extra := Counter(part) - Counter(whole):
        raise PositionError(f"{complaint}: {_listing(extra)}.")


def _shape(rules: Rules, cards: list[int]) -> tuple[bool, int] | None:
    """Whether the cards are a run, and the first of them; None if they are no meld."""
    size = len(cards)
    if size <= MAX_RUN and all(card == rank_step(cards[0], place) for place, card in enumerate(cards)):
        return (True, cards[0]) if has(run_starts(engine_rules(rules), size), cards[0]) else None
    if rules.sets and size <= MAX_SET:
        for first in cards:
            if sorted(cards) == sorted(suit_step(first, place) for place in range(size)):
                return False, first
    return None


class _Reader:
    """Fills one game's record from a position's values."""

    def __init__(self, rules: Rules, values: dict[str, Any], game: Record) -> None:
        self.rules = rules
        self.values = values
        self.game = game
        self.table = game["table"]
        self.seats = self.table["seats"][: rules.players]
        for key in ("hands", "pile"):
            if key not in values:
                raise PositionError(f"A position needs {key!r}. Add it.")
        self.hands = self._each_seat("hands", _cards, [])
        self.pile = _cards("pile", values["pile"])
        self.deck = [card for card in CARD_NAMES if card != JOKER] * rules.decks + [JOKER] * rules.jokers

    def _each_seat(self, key: str, read: Callable[[str, Any], T], default: Any) -> list[T]:
        items = _items(key, self.values.get(key, [default] * self.rules.players))
        if len(items) != self.rules.players:
            raise PositionError(f"{key} needs one entry for each of the {self.rules.players} seats, not {len(items)}.")
        return [read(f"Each entry of {key}", item) for item in items]

    def _number(self, key: str, high: int) -> int:
        return whole_number(key, self.values.get(key, 0), 0, high)

    def _read_meld(self, value: Any) -> tuple[list[int], tuple[Any, ...]]:
        """The cards that a meld uses up, and its record."""
        fields = _fields("A meld", value, ("cards", "owners"))
        names = [normal_card(name) for name in _items("A meld's cards", fields.get("cards"))]
        owners = _items("A meld's owners", fields.get("owners"))
        if "*" in names or len(owners) != len(names):
            raise PositionError(
                f"Meld {' '.join(names)}: name each joker's card, like *9H, and give each card an owner.",
                fault="meld",
                cards=names,
            )
        cards = [card_id(name.removeprefix("*")) for name in names]
        used = [JOKER if name.startswith("*") else card for name, card in zip(names, cards, strict=True)]
        shape = _shape(self.rules, cards) if len(cards) >= 3 and len(used) - used.count(JOKER) >= 2 else None
        if shape is None:
            sets = ", or a set of 3 or 4 suits" * self.rules.sets
            aces = "" if self.rules.aces == "high_or_low" else f" An ace is only {self.rules.aces}."
            raise PositionError(
                f"{' '.join(names)} is not a legal meld. A meld is a run of 3 to 13 cards from low to high{sets}, "
                f"with at least two real cards.{aces}",
                fault="meld",
                cards=names,
            )
        is_run, first = shape
        slots = [0] * MAX_RUN
        for card, owner in zip(cards, owners, strict=True):
            slots[owner_slot(is_run, card)] = whole_number("A meld's owner", owner, 0, self.rules.players - 1)
        jokers = sum(1 << card_at(is_run, first, p) for p in range(len(cards))) & ~cards_from(used).once
        return used, (jokers, first, len(cards), is_run, slots)

    def _read_stock(self, placed: list[int], seed: int) -> list[int]:
        stock = _cards("stock", self.values.get("stock", []))
        _require_within(placed + stock, self.deck, "The deck does not hold so many of these cards")
        if "stock" in self.values:
            _require_within(self.deck, placed + stock, "Add these missing cards, or leave out the stock")
            return stock
        rest = sorted((Counter(self.deck) - Counter(placed)).elements())
        return [rest[i] for i in np.argsort(derive_seeds(seed, len(rest)), kind="stable")]

    def place_cards(self, seed: int) -> None:
        table = self.table
        melds = [self._read_meld(meld) for meld in _items("melds", self.values.get("melds", []))]
        melded = [card for used, _ in melds for card in used]
        self.stock = self._read_stock([card for hand in self.hands for card in hand] + self.pile + melded, seed)
        for seat, hand in enumerate(self.hands):
            if not hand:
                raise PositionError(f"Seat {seat} has no cards, so the round would be over. Give it a card.")
            self.game["hands"][seat] = cards_from(hand)
            self.seats["hand_size"][seat] = len(hand)
        for index, (_, meld) in enumerate(melds):
            table["melds"][index] = meld
        table["meld_count"] = len(melds)
        table["melded"] = cards_from(melded)
        table["pile"][: len(self.pile)] = self.pile
        table["pile_size"] = len(self.pile)
        table["pile_cards"] = cards_from(self.pile)
        self.game["stock"][: len(self.stock)] = self.stock
        table["stock_size"] = len(self.stock)

    def set_progress(self) -> None:
        rules = self.rules
        table = self.table
        seats = self.seats
        table["winner"] = NOBODY
        table["player"] = self._number("player", rules.players - 1)
        table["round"] = self._number("round", rules.max_rounds - 1)
        table["stock_outs"] = self._number("stock_outs", rules.reshuffles)
        table["idle_turns"] = self._number("idle_turns", rules.stall_turns - 1)
        seats["opened"] = self._each_seat("opened", _flag, False)
        seats["first_turn"] = self._each_seat("first_turn", _flag, False)
        seats["score"] = self._each_seat("scores", lambda what, n: whole_number(what, n, -MAX_POINTS, MAX_POINTS), 0)
        seats["penalty"] = self._each_seat("penalties", lambda what, n: whole_number(what, n, 0, MAX_POINTS), 0)

    def set_memory(self) -> None:
        self.known = self._each_seat("known", _cards, [])
        for seat, known in enumerate(self.known):
            _require_within(known, self.hands[seat], f"Seat {seat} is known to hold cards that are not in its hand")
            self.seats["known"][seat] = cards_from(known)
        for key in ("discarded", "passed", "unlaid"):
            self.seats[key] = self._each_seat(key, _board, [])
        self.seats["last_discard"] = self._each_seat(
            "last_discard", lambda _, c: NO_CARD if c is None else card_id(c), None
        )
        if reshuffled := _cards("reshuffled", self.values.get("reshuffled", [])):
            _require_within(reshuffled, self.deck, "The deck does not hold so many of these reshuffled cards")
            _require_within(self.stock, reshuffled, "The stock holds cards that are not among the reshuffled")
            self.table["recycled"] = cards_from(reshuffled)

    def set_turn(self) -> None:
        table = self.table
        values = self.values
        drawing = one_of("phase", values.get("phase", "draw"), ("draw", "play")) == "draw"
        table["phase"] = DRAW if drawing else PLAY
        table["progressed"] = _flag("progressed", values.get("progressed", False))
        table["top_taken"] = NO_CARD
        if top_taken := _cards("top_taken", values.get("top_taken", [])):
            self._set_top_taken(top_taken)
        if values.get("duty") is not None:
            self._set_duty(_cards("The duty's cards", _fields("duty", values["duty"], ("cards",)).get("cards", [])))
        if not drawing:
            return
        if table["owes"] or top_taken or table["progressed"]:
            raise PositionError('A duty, top_taken and progressed arise only after the draw. Set phase to "play".')
        if not self.pile:
            raise PositionError("The pile cannot be empty before a draw. Put a card on it.", fault="empty_pile")
        if not self.stock and self.rules.reshuffles > 0:
            raise PositionError("The stock cannot be empty before a draw, as it would be reshuffled. Put a card in it.")

    def _mark_taken(self, key: str, cards: list[int]) -> None:
        """Cards taken this turn are in the mover's hand, and everyone knows it."""
        seat = int(self.table["player"])
        _require_within(cards, self.hands[seat], f"{key} names cards that the player does not hold")
        self.seats["known"][seat] = cards_from((Counter(self.known[seat]) | Counter(cards)).elements())

    def _set_top_taken(self, cards: list[int]) -> None:
        if self.rules.pile_draw != "deep" or len(set(cards)) > 1:
            raise PositionError('top_taken holds copies of one card, and only under pile_draw="deep". Leave it out.')
        if self.rules.top_must_be_laid:
            raise PositionError("Under top_must_be_laid, the top card is the duty's card. Leave top_taken out.")
        self._mark_taken("top_taken", cards)
        self.table["top_taken"] = cards[0]
        self.table["top_copies"] = len(cards)

    def _set_duty(self, cards: list[int]) -> None:
        rules = self.rules
        fitting = {"top_or_all": not cards, "all": bool(cards), "deep": len(cards) == 1}
        from_pile = fitting[rules.pile_draw] and not rules.top_only
        from_top = rules.top_must_be_laid and len(cards) == 1
        if rules.top_only and not from_top:
            raise PositionError("Under top_only, the only duty is the one card of top_must_be_laid. Leave it out.")
        if not (from_pile or from_top) or self.table["top_taken"] != NO_CARD:
            raise PositionError(
                "A duty's cards are none under top_or_all, the pile that was taken under all, "
                "the deepest card taken under deep, and the top card under top_must_be_laid. "
                "It cannot go with top_taken."
            )
        self._mark_taken("The duty", cards)
        self.table["owes"] = True
        self.table["duty_cards"] = cards_from(cards)
