"""What a round's public moves prove about the cards that came off the stock."""

import functools
from typing import NamedTuple

from rummy500.env.chance.episode import CARD_OUTCOMES, EVERYONE, Episode, Opening, deck_of, listed
from rummy500.env.engine.actions import ACTIONS, DRAW_STOCK, is_discard, is_draw, is_swap
from rummy500.env.engine.cards import JOKER, NO_CARD, Cards, minus, no_cards, plus, single
from rummy500.env.engine.episodes import MARGIN, ROUND
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.state import Record
from rummy500.env.formats.describe import stored_cards
from rummy500.env.games.calls import try_move
from rummy500.env.games.history import PackedHistory, unpacked_history
from rummy500.env.rules import Rules


class Source(NamedTuple):
    """Where a card that came off the stock went, and from which stock: 0 is the deck, and each reshuffle adds one."""

    seat: int
    stock: int


class Need(NamedTuple):
    """A seat has shown a card that nobody saw it take. So the card was among the first `within` off the stock."""

    seat: int
    card: int
    within: int


class Evidence:
    """Follows the moves in the engine, where each mover is lent every card that does not lie on the table."""

    def __init__(self, rules: Rules, opening: Opening, upcard: int) -> None:
        self._deck = deck_of(rules)
        episode = Episode(rules, ROUND, MARGIN, opening)
        others = listed(minus(self._deck, single(upcard)))
        for card in [*others[: rules.players * rules.hand_size], upcard]:
            episode.apply(CARD_OUTCOMES[card])
        self._records = episode.records
        self.upcard = upcard
        self.sources = [Source(seat, 0) for seat, _ in episode.dealt]  # One for each card off the stock, in order.
        self.stocks = [listed(self._deck)]
        self.needs: list[Need] = []  # In the order in which they were shown.
        self.held = [no_cards()] * rules.players  # What each seat is now proven to hold.

    @property
    def table(self) -> Record:
        """True but for the hands' sizes and the penalties."""
        return self._records["table"][0]

    def seen(self, seat: int, own_cards: list[int] | None) -> dict[int, int]:
        """By their places in `sources`: the pile's first card and, if they are given, the seat's own."""
        seen = {self.sources.index(Source(EVERYONE, 0)): self.upcard}
        if own_cards is not None:
            places = [place for place, source in enumerate(self.sources) if source.seat == seat]
            seen.update(zip(places, own_cards, strict=True))
        return seen

    def needs_to_hold(self, seat: int, cards: Cards) -> list[Need]:
        """What it takes for the seat to hold these cards now."""
        return [Need(seat, card, len(self.sources)) for card in listed(minus(cards, self.held[seat]))]

    def follow(self, seat: int, action: int) -> bool:
        """False if no hand could make this move, or if it ends the round."""
        table = self.table
        pile = stored_cards(table["pile_cards"])
        if not is_draw(action):
            self._note_play(seat, action)
        self._records["hands"][0, seat] = minus(minus(self._deck, pile), stored_cards(table["melded"]))
        if seat != table["player"] or try_move(self._records, action, OLDEST) < 0:
            return False
        if action == DRAW_STOCK:
            self.sources.append(Source(seat, len(self.stocks) - 1))
        elif is_draw(action):
            self.held[seat] = plus(self.held[seat], minus(pile, stored_cards(table["pile_cards"])))
        elif table["stock_outs"] == len(self.stocks):
            self.stocks.append(listed(stored_cards(table["recycled"])))
        return True

    def _note_play(self, seat: int, action: int) -> None:
        table = self.table
        move = ACTIONS[action]
        spent = shown = Cards(int(move["real"]), 0, int(move["jokers"]))
        if is_discard(action):
            if table["top_taken"] == move["card"] and table["top_copies"] == 1:
                shown = plus(spent, spent)  # Only a second copy lifts the ban on discarding the card just taken.
            table["top_taken"] = NO_CARD  # The lent cards must not bring a ban that the true hand escaped.
        self.needs += self.needs_to_hold(seat, shown)
        left = minus(self.held[seat], spent)
        left = plus(left, minus(minus(shown, spent), left))
        self.held[seat] = plus(left, single(JOKER)) if is_swap(action) else left


@functools.lru_cache(maxsize=64)  # A search asks about the same moves many times.
def evidence_of(rules: Rules, opening: Opening, upcard: int, history: PackedHistory) -> Evidence | None:
    """None if a round that begins with this card on the pile cannot have these moves and still go on."""
    evidence = Evidence(rules, opening, upcard)
    return evidence if all(evidence.follow(*move) for move in unpacked_history(history)) else None
