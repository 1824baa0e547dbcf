"""Makes up the cards that a seat cannot see, so that they fit all that it can."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from rummy500.env.engine.actions import ACTIONS, FIRST_RUN
from rummy500.env.engine.cards import Cards
from rummy500.env.formats.notation import names_of
from rummy500.env.formats.typed_cards import JOKER_NAME

# The different groups of cards that a move can take from a hand.
_SPENT = [
    Counter(names_of(Cards(real, 0, jokers)))
    for real, jokers in dict.fromkeys(ACTIONS[["real", "jokers"]][FIRST_RUN:].tolist())
]


class MadeUp(NamedTuple):
    hands: list[list[str]]
    stock: list[str]  # The top card is last.


class HiddenCards(NamedTuple):
    """What one seat knows about where the cards are."""

    seen: list[Counter[str]]  # In each hand.
    sizes: list[int]  # Of each hand.
    unseen: Counter[str]  # In the hands or the stock.
    reshuffled: Counter[str]  # If there are any, the stock has no other cards.

    def room(self, seat: int) -> int:
        """The number of unseen cards in a hand."""
        return self.sizes[seat] - self.seen[seat].total()

    def deal(self, seat: int, wanted: Counter[str], top: str | None = None) -> MadeUp | None:
        """With the `wanted` unseen cards in a seat's hand, and `top` on top of the stock. None if that cannot be."""
        on_top = Counter([top] if top else [])
        in_stock = self.unseen.total() - sum(map(self.room, range(len(self.sizes))))
        pool = self.unseen - wanted
        for_stock = pool & self.reshuffled if self.reshuffled else pool
        fits_hand = wanted <= self.unseen and wanted.total() <= self.room(seat)
        if not (fits_hand and on_top <= for_stock and on_top.total() <= in_stock <= for_stock.total()):
            return None

        def is_special(card: str) -> bool:
            """A joker cannot close a round, and a second copy can settle a duty. The seat gets them last."""
            return card == JOKER_NAME or card in self.seen[seat]

        under_top = sorted((for_stock - on_top).elements(), key=is_special, reverse=True)
        stock = [*under_top[: in_stock - on_top.total()], *on_top]
        rest = sorted((pool - Counter(stock)).elements(), key=is_special, reverse=True)
        hands = [list(seen.elements()) for seen in self.seen]
        hands[seat] += wanted.elements()
        for other in sorted(range(len(hands)), key=lambda other: other != seat):
            while len(hands[other]) < self.sizes[other]:
                hands[other].append(rest.pop())
        return MadeUp(hands, stock)


def cards_for_a_move(held: Counter[str], needed: Collection[str]) -> Iterator[Counter[str]]:
    """More cards that would give a hand some move. If any cards are `needed`, it must use one of them."""
    for spent in _SPENT:
        if needed and spent.keys().isdisjoint(needed):
            continue
        missing = spent - held
        yield missing
        # A meld that must mix the pile with the hand may do so by a second copy of a card.
        yield from (missing + Counter([card]) for card in spent if card in held)
