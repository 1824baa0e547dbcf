"""Turns what a person wants to do with some cards into the engine's moves, by trying them on a clone."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rummy500.env.errors import IllegalActionError
from rummy500.env.formats.notation import ACTION_NAMES, action_id
from rummy500.env.formats.typed_cards import JOKER_NAME
from rummy500.env.games.game import Game, View, table_after
from rummy500.env.games.refusals import REASONS

INTENT_REASONS = REASONS | {
    "not_a_meld": "a meld is three or more cards, either of one suit in order or of one rank in different suits",
    "one_discard": "you discard exactly one card",
    "older_meld": "a card goes to the oldest meld that takes it, and an older one takes one of these",
    "no_cards": "choose some cards first",
}


class Move(NamedTuple):
    action: int
    meld: int | None = None


@dataclass(frozen=True)
class Intent:
    """One gesture. A `lay` covers swaps too, and `shape` settles which way jokers and aces go."""

    verb: str
    cards: tuple[str, ...] = ()
    source: str = ""  # Of a draw: stock, top, pile or a number of cards.
    meld: int | None = None  # For a lay: None is any meld that takes the cards.
    shape: tuple[str, ...] | None = None


class Way(NamedTuple):
    """Moves that carry out an intent, and the meld as they leave it."""

    moves: tuple[Move, ...]
    meld: int | None = None
    shape: tuple[str, ...] = ()


def in_hand(card: str) -> str:
    """`*9H` on the table is a plain joker in the hand."""
    return JOKER_NAME if card.startswith(JOKER_NAME) else card


def move_words(action: int) -> tuple[str, list[str]]:
    """A move's verb, and its cards or, for a draw, its source."""
    verb, *words = ACTION_NAMES[action].split()
    return verb, words[:1] if verb == "lay" else words


def _actions_of(*verbs: str) -> list[tuple[int, list[str], Counter[str]]]:
    words = ((action, *move_words(action)) for action in range(len(ACTION_NAMES)))
    return [(action, cards, Counter(map(in_hand, cards))) for action, verb, cards in words if verb in verbs]


_OPENINGS = _actions_of("meld")
_LAY_OFFS = _actions_of("lay")


def refused(rule: str) -> IllegalActionError:
    return IllegalActionError(f"That is not allowed: {INTENT_REASONS[rule]}.", rule)


def ways(game: Game, intent: Intent, oldest_only: bool = False) -> list[Way]:
    """Every different way for the mover to do this. If there is none, raises with the rule in the way.

    `oldest_only` keeps to ways that action ids alone can play, where a card goes to the oldest meld that takes it.
    """
    if intent.verb == "draw":
        return _single(game, f"draw {intent.source}")
    if game.view().phase == "draw":
        raise refused("draw_first")
    if not intent.cards:
        raise refused("no_cards")
    if not Counter(intent.cards) <= Counter(game.view().hand):
        raise refused("not_in_hand")
    if intent.verb != "discard":
        return _Search(game, intent, oldest_only).run()
    if len(intent.cards) > 1:
        raise refused("one_discard")
    return _single(game, f"discard {intent.cards[0]}")


def _single(game: Game, name: str) -> list[Way]:
    game.clone().apply(action_id(name))
    return [Way((Move(action_id(name)),))]


class _Search:
    """Lays the intent's cards on one meld, in every order that the engine accepts."""

    def __init__(self, game: Game, intent: Intent, oldest_only: bool) -> None:
        self.game = game
        self.oldest_only = oldest_only
        self.intent = intent
        self.seen: set[tuple[int, tuple[str, ...], int]] = set()
        self.found: list[tuple[int, Way]] = []  # Each with the penalty that it would leave.
        self.obstacles: list[tuple[int, bool, str]] = []  # Cards laid, whether the engine refused, and the rule.

    def run(self) -> list[Way]:
        count = len(self.game.view().melds)
        cards = Counter(self.intent.cards)
        if self.intent.verb == "meld":
            self._extend(self.game, count, cards, ())
        for meld in range(count if self.intent.verb == "lay" else 0):
            if self.intent.meld in (None, meld):
                self._extend(self.game, meld, cards, ())
        if not self.found:
            raise refused(max(self.obstacles, default=(0, False, self._misfit))[2])
        # Two orders can give the same meld although only one of them meets a duty.
        cheapest = {way[1:]: way for _, way in sorted(self.found, key=lambda found: -found[0])}
        return sorted(cheapest.values(), key=lambda way: (way.meld, "".join(c[0] for c in way.shape).find(JOKER_NAME)))

    @property
    def _misfit(self) -> str:
        return "not_a_meld" if self.intent.verb == "meld" else "does_not_fit"

    def _extend(self, game: Game, meld: int, left: Counter[str], moves: tuple[Move, ...]) -> None:
        laid = len(self.intent.cards) - left.total()
        self.obstacles.append((laid, False, self._misfit))
        view = game.view()
        for move, spent in _candidates(view, meld, left):
            after = game.clone()
            try:
                after.apply(*move)
            except IllegalActionError as error:
                self.obstacles.append((laid, True, error.rule))
                continue
            if self.oldest_only and move.meld is not None and view.melds_taking(move.action)[0] != meld:
                self.obstacles.append((laid, True, "older_meld"))
                continue
            table = table_after(game, after).view(game.current_player).to_dict()
            shape = tuple(table["melds"][meld]["cards"])
            penalty = table["penalties"][game.current_player]
            if (meld, shape, penalty) in self.seen:
                continue
            self.seen.add((meld, shape, penalty))
            if left - spent:
                self._extend(after, meld, left - spent, (*moves, move))
            elif self.intent.shape in (None, shape):
                self.found.append((penalty, Way((*moves, move), meld, shape)))


def _candidates(view: View, meld: int, left: Counter[str]) -> Iterator[tuple[Move, Counter[str]]]:
    """The moves that would put some of these cards on the meld, which may be the next new one."""
    melds = view.melds
    opening = meld == len(melds)
    for action, cards, spent in _OPENINGS if opening else _LAY_OFFS:
        # A joker that stood for a card still to be laid would leave no room for that card.
        usable = in_hand(cards[0]) in left and spent <= left and not any(card[1:] in left for card in cards)
        if usable and (opening or meld in view.melds_taking(action)):
            yield Move(action, None if opening else meld), spent
    for card in [] if opening else melds[meld]["cards"]:
        if card[1:] in left:
            yield Move(action_id(f"swap {card[1:]}"), meld), Counter([card[1:]])
