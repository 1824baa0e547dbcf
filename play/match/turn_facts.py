"""What can be counted on the cards after a turn. The reasons for a tip or an error compare these facts."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable

from rummy500.env import action_id
from rummy500.env.formats.notation import CARD_NAMES
from rummy500.env.formats.typed_cards import JOKER_NAME, RANK_LETTERS
from rummy500.env.intents.search import in_hand
from rummy500.play.match.card_worth import worth
from rummy500.play.match.scenes import describe_move
from rummy500.play.match.turns import Turn

_MELD_ENDS = ("low", "high", "set")
_RANKS_FROM_JACK = "JQKA2"


class TurnFacts:
    """What a turn has done, and what the cards that it leaves are good for."""

    def __init__(self, turn: Turn) -> None:
        start = turn.start
        end = turn.end
        self._end = end
        self.hand = end.hand
        self.held_before = start.hand
        self.discard = turn.discard
        self.penalty = turn.penalty
        self.goes_out = not end.hand
        self.round_goes_on = end.phase != "over"
        self.laid = end.laid[start.seat] - start.laid[start.seat]
        self.jokers = end.hand.count(JOKER_NAME)
        first = describe_move(start, turn.moves[0])
        self.taken: list[str] = first["cards"] if first["verb"] == "take" else []
        self.pile = start.pile[: len(start.pile) - len(self.taken)]  # What lies under the discard.
        self.next_known = start.known[(start.seat + 1) % start.rules.players]
        deck = Counter(dict.fromkeys(CARD_NAMES.values(), start.rules.decks))
        melded = [in_hand(card) for meld in start.melds for card in meld["cards"]]
        known = [card for seat, cards in enumerate(start.known) if seat != start.seat for card in cards]
        self._unseen = deck - Counter([*start.hand, *start.pile, *melded, *known])
        del self._unseen[JOKER_NAME]

    def points(self, cards: Iterable[str]) -> int:
        """What they count in a hand."""
        return worth(self._end, cards).points

    def _completing(self, cards: Iterable[str]) -> list[str]:
        return worth(self._end, cards).outs

    @functools.cached_property
    def outs(self) -> int:
        """The number of unseen cards that would make a meld with two real cards of the hand."""
        return sum(self._unseen[card] for card in self._completing(self.hand))

    @functools.cached_property
    def places(self) -> int:
        """The number of unseen cards that could be laid off."""
        return sum(copies for card, copies in self._unseen.items() if self.fits_table(card))

    def fits_table(self, card: str | None) -> bool:
        return is_real(card) and any(self._end.melds_taking(action_id(f"lay {card} {end}")) for end in _MELD_ENDS)

    def frees_joker(self, card: str | None) -> bool:
        return self._end.rules.joker_swap and any(f"*{card}" in meld["cards"] for meld in self._end.melds)

    def meld_with(self, card: str | None, cards: list[str]) -> list[str]:
        """A meld of the card and two real ones among these, or no cards if there is none."""
        if card is None or card not in self._completing(cards):
            return []
        pairs = itertools.combinations(sorted(set(self.partners(card, cards))), 2)
        return _in_order([card, *next(pair for pair in pairs if card in self._completing(pair))])

    def partners(self, card: str | None, cards: list[str]) -> list[str]:
        """Those of the cards that could share a meld of three with the card."""
        if card is None or not is_real(card):
            return []
        near = worth(self._end, [card]).near
        return [other for other in cards if other in near and self._completing([card, other])]


def _in_order(meld: list[str]) -> list[str]:
    """As three cards would lie on the table, where an ace comes after a king."""
    ranks = _RANKS_FROM_JACK if any(card[0] == "K" for card in meld) else RANK_LETTERS
    return sorted(meld, key=lambda card: (ranks.index(card[0]), card))


def is_real(card: str | None) -> bool:
    return card not in (None, JOKER_NAME)
