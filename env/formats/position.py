"""Reads a position into the engine's record, refusing any that cannot arise."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rummy500.env.engine.cards import JOKER, NO_CARD, RANKS, SUITS, has, rank_step, suit_step
from rummy500.env.engine.melds import card_at, owner_slot, run_starts
from rummy500.env.engine.state import DRAW, GAME, MAX_CARDS, MAX_RUN, MAX_SET, MIN_MELD, NOBODY, PLAY, Array, Record
from rummy500.env.engine.streams import derive_seeds
from rummy500.env.errors import PositionError, Rummy500Error, one_of, plain, shown, unknown, whole_number
from rummy500.env.formats.notation import CARD_NAMES, card_id, cards_from
from rummy500.env.formats.typed_cards import JOKER_NAME, normal_card, read_cards
from rummy500.env.games.calls import tally_melds
from rummy500.env.rules import Rules, engine_rules, packed
from rummy500.env.support.files import MAX_SETTINGS_BYTES, check_nesting, with_field_names
from rummy500.env.support.validation import checked

T = TypeVar("T")
MAX_POINTS = 10**9
_MIN_REAL_CARDS = 2  # In a meld.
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
    named = with_field_names({key: plain(item) for key, item in value.items()}, what)
    for key in named:
        if key not in keys:
            raise PositionError(unknown("key", key, keys))
    return named


def _items(what: str, value: Any) -> list[Any]:
    if not isinstance(value, list | tuple) or len(value) > MAX_CARDS:
        raise PositionError(f"{what} must be a list of at most {MAX_CARDS} items, not {shown(value)}.")
    return [plain(item) for item in value]


def _card_names(what: str, value: Any) -> list[str]:
    """Cards come as a list, or as text like `7h 8h joker`."""
    return [normal_card(card) for card in _items(what, read_cards(value) if isinstance(value, str) else value)]


def _cards(what: str, value: Any) -> list[int]:
    return [card_id(name) for name in _card_names(what, value)]


def _meld_fields(value: Any, players: int) -> dict[str, list[Any]]:
    """A meld's `cards` by name, and their `owners`. One seat may be given as the owner of them all."""
    fields = _fields("A meld", value, ("cards", "owners"))
    names = _card_names("A meld's cards", fields.get("cards"))
    owners = fields.get("owners")
    owners = _items("A meld's owners", owners) if isinstance(owners, list | tuple) else [owners] * len(names)
    if len(owners) != len(names):
        raise _bad_meld(names, f"has {len(owners)} owners, so give each card an owner.")
    return {"cards": names, "owners": [whole_number("A meld's owner", owner, 0, players - 1) for owner in owners]}


def _bad_meld(names: list[str], complaint: str) -> PositionError:
    return PositionError(f"{' '.join(names)} {complaint}", fault="meld", cards=names)


def _board(what: str, value: Any) -> int:
    return sum(1 << card for card in set(_cards(what, value)))


def _flag(what: str, value: Any) -> bool:
    return checked(what, bool, value)


def _listing(cards: Counter[int]) -> str:
    return " ".join(CARD_NAMES[card] for card in sorted(cards.elements()))


def _require_within(part: Sequence[int], whole: Sequence[int], complaint: str) -> None:
    if extra := Counter(part) - Counter(whole):
        raise PositionError(f"{complaint}: {_listing(extra)}.")


class _Shape(NamedTuple):
    """The cards that a meld stands for, in the engine's order."""

    is_run: bool
    cards: list[int]


def _shapes_with(rules: Rules, card: int, size: int) -> list[_Shape]:
    """Every meld of this size in the card's suit or of its rank."""
    starts = []
    if size <= MAX_RUN:
        allowed = run_starts(engine_rules(rules), size)
        starts += [(True, first) for step in range(RANKS) if has(allowed, first := rank_step(card, step))]
    if rules.sets and size <= MAX_SET:
        starts += [(False, suit_step(card, step)) for step in range(SUITS if size < MAX_SET else 1)]
    return [_Shape(is_run, [card_at(is_run, first, place) for place in range(size)]) for is_run, first in starts]


def _shape(rules: Rules, names: list[str]) -> _Shape:
    """The one meld that these cards make, in any order. Only a run of a whole suit needs its order to tell."""
    cards = [card_id(name.removeprefix(JOKER_NAME)) for name in names if name != JOKER_NAME]
    real_cards = sum(not name.startswith(JOKER_NAME) for name in names)
    shapes = []
    if len(names) >= MIN_MELD and real_cards >= _MIN_REAL_CARDS:
        shapes = _shapes_with(rules, cards[0], len(names))
    shapes = [shape for shape in shapes if Counter(cards) <= Counter(shape.cards)]
    shapes = [shape for shape in shapes if shape.cards == cards] or shapes
    if not shapes:
        sets = ", or a set of 3 or 4 suits" * rules.sets
        aces = "" if rules.aces == "high_or_low" else f" An ace is only {rules.aces}."
        kinds = f"A meld is a run of 3 to 13 cards{sets}, with at least two real cards.{aces}"
        raise _bad_meld(names, f"is not a legal meld. {kinds}")
    if len(shapes) > 1:
        first, second = (" ".join(CARD_NAMES[card] for card in shape.cards) for shape in shapes[:2])
        fix = "name each joker's card, like *9H" if JOKER_NAME in names else "write the run from low to high"
        raise _bad_meld(names, f"could stand for {first} or for {second}, so {fix}.")
    return shapes[0]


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
        meld = _meld_fields(value, self.rules.players)
        names = meld["cards"]
        is_run, cards = _shape(self.rules, names)
        faces = [name.removeprefix(JOKER_NAME) for name in names]
        gaps = (card for card in cards if CARD_NAMES[card] not in faces)  # For the jokers that name no card.
        slots = [0] * MAX_RUN
        for face, owner in zip(faces, meld["owners"], strict=True):
            slots[owner_slot(is_run, card_id(face) if face else next(gaps))] = owner
        used = [JOKER if name.startswith(JOKER_NAME) else card_id(name) for name in names]
        jokers = sum(1 << card for card in cards if card not in used)
        return used, (jokers, cards[0], len(cards), is_run, slots)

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
