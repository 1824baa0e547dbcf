"""Follows a game of which one seat sees only its own hand, on a stand-in whose hidden cards are made up.

Before each move, the hidden cards are dealt anew so that the move is possible, if any deal makes it so. The engine
then judges and plays it as in any game. Only the watching seat's view of a stand-in means anything.
"""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from rummy500.env.errors import IllegalActionError, PositionError
from rummy500.env.formats.describe import seats_of, stack_names, stored_names
from rummy500.env.formats.hidden_cards import HiddenCards, MadeUp, cards_for_a_move
from rummy500.env.formats.notation import CARD_NAMES, cards_from
from rummy500.env.games.game import Game, game_records

T = TypeVar("T")
WATCHER = 0  # The seat whose hand is known.
_CARD_IDS = {name: card for card, name in CARD_NAMES.items()}
# The refusals that other hidden cards could do away with.
_NEEDS_A_MOVE = ("top_needs_card", "pile_needs_meld", "pile_needs_mixed_meld", "deep_needs_card", "owes_meld")
_NEEDS_A_COPY = ("discard_ban", "owes_mixed_meld")


def hidden_cards(game: Game) -> HiddenCards:
    record = game_records(game)[0]
    table = record["table"]
    hands = [Counter(stored_names(hand)) for hand in record["hands"][: game.rules.players]]
    seen = [Counter(stored_names(cards)) for cards in seats_of(table)["known"]]
    seen[WATCHER] = hands[WATCHER]
    unseen = Counter(stack_names(record["stock"], table["stock_size"]))
    for hand, seen_there in zip(hands, seen, strict=True):
        unseen.update(hand - seen_there)
    return HiddenCards(seen, [hand.total() for hand in hands], unseen, Counter(stored_names(table["recycled"])))


def possible_cards(game: Game) -> list[str]:
    """The cards that the mover could show next: any that another may hold, or any that the watcher may draw."""
    hidden = hidden_cards(game)
    seat = game.current_player
    if seat == WATCHER:
        return list((hidden.unseen & hidden.reshuffled if hidden.reshuffled else hidden.unseen).elements())
    return list((hidden.seen[seat] + hidden.unseen if hidden.room(seat) else hidden.seen[seat]).elements())


def with_top_of_stock(game: Game, card: str) -> Game:
    made_up = hidden_cards(game).deal(WATCHER, Counter(), top=card)
    if made_up is None:
        raise _not_there([card])
    return _with_cards(game, made_up)


def attempt(game: Game, move: Callable[[Game], T], played: Iterable[str] = (), taken: Sequence[str] = ()) -> T:
    """Call `move` on copies of the game with different hidden cards, until the engine does not refuse it.

    The move takes the `played` cards from the mover's hand, or the `taken` ones from the pile.
    """
    seat = game.current_player
    if seat == WATCHER:
        return move(game.clone())
    hidden = hidden_cards(game)
    spent = Counter(played)
    shown = spent - hidden.seen[seat]
    made_up = hidden.deal(seat, shown)
    if made_up is None:
        raise _not_there([card for card in shown if card not in hidden.unseen] or list(shown))
    try:
        return move(_with_cards(game, made_up))
    except IllegalActionError as refusal:
        for more in _cards_that_help(refusal.rule, hidden.seen[seat], spent, taken):
            if made_up := hidden.deal(seat, shown + more):
                with contextlib.suppress(IllegalActionError):
                    return move(_with_cards(game, made_up))
        raise


def with_points_added(game: Game, points: Sequence[int]) -> Game:
    """A copy in which each seat's total is higher by so much."""
    changed = game.clone()
    seats_of(game_records(changed)[0]["table"])["score"] += points
    return changed


def _cards_that_help(
    rule: str, seen: Counter[str], spent: Counter[str], taken: Sequence[str]
) -> Iterator[Counter[str]]:
    """Hidden cards with which the mover might not break the rule."""
    if rule in _NEEDS_A_COPY:
        yield from (Counter([card]) for card in spent)
    elif rule in _NEEDS_A_MOVE:
        needed = {"pile_needs_meld": (), "deep_needs_card": taken[:1]}.get(rule, taken)
        yield from cards_for_a_move(seen - spent + Counter(taken), needed)


def _with_cards(game: Game, made_up: MadeUp) -> Game:
    changed = game.clone()
    record = game_records(changed)[0]
    for seat, hand in enumerate(made_up.hands):
        record["hands"][seat] = cards_from(_CARD_IDS[card] for card in hand)
    record["stock"][: len(made_up.stock)] = [_CARD_IDS[card] for card in made_up.stock]
    return changed


def _not_there(cards: list[str]) -> PositionError:
    message = f"{' '.join(cards)} cannot be there, by what has been seen so far. Check the cards, or an earlier move."
    return PositionError(message, fault="not_there", cards=cards)
