"""Reads what one seat can see into a view, by finding a whole position that fits it."""

import itertools
from collections import Counter
from collections.abc import Mapping
from typing import Any

from rummy500.env.engine.state import MAX_CARDS, MAX_SEATS, MIN_MELD, Array
from rummy500.env.errors import PositionError, RulesError, Rummy500Error, one_of, whole_number
from rummy500.env.formats.describe import seats_of
from rummy500.env.formats.hidden_cards import HiddenCards, cards_for_a_move
from rummy500.env.formats.notation import CARD_NAMES
from rummy500.env.formats.position import KEYS, _cards, _fields, _items, _meld_fields, read_position
from rummy500.env.formats.typed_cards import JOKER_NAME
from rummy500.env.games.arrays import mover_has_move, seat_view
from rummy500.env.rules import Rules, RulesSource

_OWN_KEYS = ("hand", "hand_sizes", "seat", "stock_size", "laid", "rules")
_SHARED_KEYS = tuple(key for key in KEYS if key not in ("hands", "stock"))


def read_view(values: Mapping[str, Any], rules: RulesSource | None) -> tuple[Rules, Array]:
    """The rules, and an array of one view record."""
    try:
        sight = _Sight(_fields("A view", values, _OWN_KEYS + _SHARED_KEYS), rules)
        games = sight.fitting_game()
    except RulesError:
        raise
    except Rummy500Error as error:
        raise PositionError(str(error), **error.details) from None
    return sight.rules, seat_view(games, 0, sight.seat)


def _own_rules(named: Any, players: int) -> Rules:
    """A view's key `rules` is a preset's name or fields, never a file to open. It is read as stored rules are."""
    if isinstance(named, Rules):
        return Rules.load(named, players)
    fields = dict(named) if isinstance(named, Mapping) else {"preset": named}
    return Rules.from_dict(fields | {"players": players})


def _names(what: str, value: Any) -> list[str]:
    return [CARD_NAMES[card] for card in _cards(what, value)]


def _has_opened(rules: Rules, melds: list[dict[str, Any]], seat: int) -> bool:
    """A meld's main owner is taken to have opened it. Where a lay-off needs a meld, one of those will do too."""
    for meld in melds:
        owned = Counter(meld["owners"])
        own = [card for card, owner in zip(meld["cards"], meld["owners"], strict=True) if owner == seat]
        # A swap needs no meld, so a card or two may have come there without one.
        may_be_swaps = rules.joker_swap and len(own) < MIN_MELD and not any(JOKER_NAME in card for card in own)
        is_main_owner = len(own) == max(owned.values())
        if may_be_swaps:
            is_main_owner = is_main_owner and list(owned.values()).count(len(own)) == 1
        if own and (is_main_owner or (rules.layoff_needs_meld and not may_be_swaps)):
            return True
    return False


class _Sight:
    """What a seat can see, as the parts of a position."""

    def __init__(self, values: dict[str, Any], rules: RulesSource | None) -> None:
        for key in ("hand", "pile", "hand_sizes"):
            if key not in values:
                raise PositionError(f"A view needs {key!r}. Add it.", fault="missing", field=key)
        self.values = values
        sizes = _items("hand_sizes", values["hand_sizes"])
        players = whole_number("The number of hand_sizes, one a seat,", len(sizes), 2, MAX_SEATS)
        self.rules = _own_rules(values.get("rules", "danish"), players) if rules is None else Rules.load(rules, players)
        self.seat = whole_number("seat", values.get("seat", 0), 0, players - 1)
        self.mover = whole_number("player", values.get("player", self.seat), 0, players - 1)
        self.position = self._shared_keys()
        self.sizes = [whole_number("Each entry of hand_sizes", size, 1, MAX_CARDS) for size in sizes]
        self.seen = [self._seen_cards(seat) for seat in range(players)]
        self.unseen = self._unseen_cards()

    def _shared_keys(self) -> dict[str, Any]:
        """Those of a position, with what follows from the others filled in."""
        seats = range(self.rules.players)
        position = {key: self.values[key] for key in _SHARED_KEYS if key in self.values}
        position["player"] = self.mover
        for key in ("pile", "top_taken", "reshuffled"):
            position[key] = _names(key, position.get(key, []))
        known = _items("known", position.get("known", [[] for _ in seats]))
        if len(known) != len(seats):
            raise PositionError(f"known needs one entry for each of the {len(seats)} seats, not {len(known)}.")
        position["known"] = [_names("Each entry of known", cards) for cards in known]
        position["melds"] = [_meld_fields(meld, len(seats)) for meld in _items("melds", position.get("melds", []))]
        if position.setdefault("duty", None) is not None:
            cards = _fields("duty", position["duty"], ("cards",)).get("cards", [])
            position["duty"] = {"cards": _names("The duty's cards", cards)}
        position.setdefault("opened", [_has_opened(self.rules, position["melds"], seat) for seat in seats])
        has_drawn = position["duty"] or position["top_taken"] or not position["pile"]
        position["phase"] = one_of("phase", position.get("phase", "play" if has_drawn else "draw"), ("draw", "play"))
        return position

    @property
    def _duty_cards(self) -> list[str]:
        return self.position["duty"]["cards"] if self.position["duty"] else []

    def _seen_cards(self, seat: int) -> Counter[str]:
        size = self.sizes[seat]
        if seat == self.seat:
            hand = _names("hand", self.values["hand"])
            if len(hand) != size:
                message = f"The hand has {len(hand)} cards, but hand_sizes gives seat {seat} {size}. Correct one."
                raise PositionError(message, fault="hand_size", field="hand_sizes")
            return Counter(hand)
        seen = Counter(self.position["known"][seat])
        if seat == self.mover:
            seen |= Counter(self._duty_cards + self.position["top_taken"])
        if seen.total() > size:
            message = f"Seat {seat} is known to hold {seen.total()} cards, but hand_sizes gives it {size}. Correct one."
            raise PositionError(message, fault="too_many_known", field="known", seat=seat)
        return seen

    def _unseen_cards(self) -> Counter[str]:
        deck = Counter(dict.fromkeys(CARD_NAMES.values(), self.rules.decks) | {JOKER_NAME: self.rules.jokers})
        melded = [card for meld in self.position["melds"] for card in meld["cards"]]
        placed = Counter(JOKER_NAME if card.startswith(JOKER_NAME) else card for card in self.position["pile"] + melded)
        placed = sum(self.seen, placed)
        if extra := placed - deck:
            message = f"The deck does not hold so many of these cards: {' '.join(extra)}. Remove the extra copies."
            raise PositionError(message, fault="too_many_copies", cards=list(extra))
        unseen = deck - placed
        hidden = sum(self.sizes) - sum(seen.total() for seen in self.seen)
        if hidden > unseen.total():
            message = f"The other hands need {hidden} unseen cards, but {unseen.total()} are left. Lower hand_sizes."
            raise PositionError(message, fault="too_few_cards", field="hand_sizes")
        return unseen

    def fitting_game(self) -> Array:
        """One game that looks like this. A view that fits none could not be sampled."""
        hidden = HiddenCards(self.seen, self.sizes, self.unseen, Counter(self.position["reshuffled"]))
        if hidden.deal(self.mover, Counter()) is None:
            raise PositionError("Too few of the reshuffled cards are unseen to make up the stock. Correct reshuffled.")
        helpful = cards_for_a_move(self.seen[self.mover], self._duty_cards) if hidden.room(self.mover) else []
        for wanted in itertools.chain([Counter[str]()], helpful):
            if made_up := hidden.deal(self.mover, wanted):
                games = read_position(self.rules, self.position | made_up._asdict(), 0)
                if mover_has_move(games):
                    self._check_totals(games)
                    return games
        message = f"Seat {self.mover} can have no legal move. Change its cards or its duty."
        raise PositionError(message, fault="no_move", seat=self.mover)

    def _check_totals(self, games: Array) -> None:
        table = games[0]["table"]
        for key, total in (("stock_size", int(table["stock_size"])), ("laid", seats_of(table)["laid"].tolist())):
            given = self.values.get(key, total)
            if (_items(key, given) if isinstance(given, list | tuple) else given) != total:
                message = f"The cards make {key} {total}. Correct them, or leave {key} out."
                raise PositionError(message, fault="wrong_total", field=key)
