"""Whole episodes that one seat cannot tell from the true one.

`View.sample` deals only the present hands. An episode also needs a past: a card for every deal and draw, such that all
the moves were legal. So each card that a seat has shown is placed among those that it got in time, the other cards are
shuffled into the places that remain, and the engine replays the round. If it refuses a move, we try again.
"""

import random
from collections.abc import Sequence

from rummy500.env.chance.episode import CARD_OUTCOMES, CHANCE, EVERYONE, FINISHED, OUTCOME_CARDS, Episode, Opening
from rummy500.env.chance.evidence import Evidence, Need, evidence_of
from rummy500.env.engine.actions import DRAW_STOCK
from rummy500.env.errors import IllegalActionError, Rummy500Error
from rummy500.env.formats.describe import describe_table, seats_of, stored_cards, stored_names
from rummy500.env.formats.notation import card_id
from rummy500.env.games.game import View, view_history, view_records
from rummy500.env.games.history import PackedHistory, unpacked_history

_DEAD_ENDS_A_NEED = 10  # After more, an attempt is given up.
_BACKING_TAIL = 0.5  # The Pareto shape of how far a dead end goes back: mostly a few cards, but sometimes all.
_ATTEMPTS_FROM_A_VIEW = 20_000


def resampled(episode: Episode, seat: int, generator: random.Random) -> Episode:
    """An episode with the same `recall` for the seat. Of the running round, nothing hidden from the seat is read.

    Finished rounds keep their cards, which have decided the scores and have no other bearing on what follows.
    """
    if episode.player == FINISHED:
        return episode.copy()
    start = episode.at_round_start()
    if episode.dealing:
        for _ in episode.dealt:
            start.apply(generator.choices(*zip(*start.chances(), strict=True))[0])
        return start
    evidence = evidence_of(episode.rules, _opening(start), upcard_of(episode), episode.history)
    assert evidence is not None
    seen = evidence.seen(seat, cards_of(episode, seat))
    needs = [need for need in evidence.needs if need.seat != seat]
    recall = episode.recall(seat)
    while True:  # The true cards fit, so this loop ends.
        guess = _attempt(start, episode.history, _Deal(evidence, seen, generator), needs)
        if guess and episode.player == CHANCE:
            guess.apply(DRAW_STOCK)
        if guess and guess.recall(seat) == recall:
            return guess


def episode_from_view(
    view: View, kind: int, reward: int, generator: random.Random, upcard: int | None, own_cards: list[int] | None
) -> Episode:
    """An episode that begins with the view's round, and in which the seat has this view.

    A view does not tell which card began the pile, or in what order the seat got its own. Those are sampled too,
    unless they are given.
    """
    table = view_records(view)[0]["table"]
    start = Episode(view.rules, kind, reward, Opening(int(table["round"]), tuple(view.scores)))
    upcards = _possible_upcards(view) if upcard is None else [upcard]
    fitting = [evidence for card in upcards if (evidence := _evidence_for(view, start.opening, card))]
    for _ in range(_ATTEMPTS_FROM_A_VIEW if fitting else 0):
        evidence = generator.choice(fitting)
        if own_cards is None:
            needs = evidence.needs + evidence.needs_to_hold(view.seat, stored_cards(view_records(view)[0]["hand"]))
        else:
            needs = [need for need in evidence.needs if need.seat != view.seat]
        deal = _Deal(evidence, evidence.seen(view.seat, own_cards), generator)
        guess = _attempt(start, view_history(view), deal, needs)
        if guess and guess.view(view.seat) == view:
            return guess
    raise Rummy500Error(
        "No deal leads to this view by its history. Give a view of a round that was played from its deal by action "
        "ids, and not one from a position or a dictionary."
    )


def upcard_of(episode: Episode) -> int:
    """The card that began the pile."""
    return cards_of(episode, EVERYONE)[0]


def cards_of(episode: Episode, seat: int) -> list[int]:
    """What a seat was dealt, sorted since it saw no order, and then what it drew from the stock."""
    cards = [card for owner, card in episode.dealt if owner == seat]
    return sorted(cards[: episode.rules.hand_size]) + cards[episode.rules.hand_size :]


def _opening(episode: Episode) -> Opening:
    return Opening(int(episode.table["round"]), tuple(seats_of(episode.table)["score"].tolist()))


def _possible_upcards(view: View) -> list[int]:
    """Until a reshuffle, the pile's first card stays in sight, or in a hand that is known to hold it."""
    table = view_records(view)[0]["table"]
    if table["stock_outs"]:
        return list(OUTCOME_CARDS)
    groups = (view.pile, stored_names(table["melded"]), *view.known, *view.discarded)
    return sorted({card_id(name) for names in groups for name in names})


def _evidence_for(view: View, opening: Opening, upcard: int) -> Evidence | None:
    """None if this card at the pile's start does not lead to the view's table."""
    evidence = evidence_of(view.rules, opening, upcard, view_history(view))
    if evidence is None:
        return None
    true = describe_table(view_records(view)[0]["table"])
    return evidence if describe_table(evidence.table) | {"penalties": true["penalties"]} == true else None


class _Deal:
    """Chooses every card that came off the stock."""

    def __init__(self, evidence: Evidence, seen: dict[int, int], generator: random.Random) -> None:
        self._sources = evidence.sources
        self._generator = generator
        self._cards: dict[int, int] = {}  # By place in `sources`.
        self._left = [stock.copy() for stock in evidence.stocks]
        self._seen = seen

    def choose(self, needs: Sequence[Need]) -> list[int] | None:
        """None if it found no way to meet the needs."""
        for place, card in self._seen.items():
            if card not in self._left[self._sources[place].stock]:
                return None
            self._put(place, card)
        if not self._meet(needs):
            return None
        for stock in self._left:
            self._generator.shuffle(stock)
        return [
            self._cards[place] if place in self._cards else self._left[source.stock].pop()
            for place, source in enumerate(self._sources)
        ]

    def _meet(self, needs: Sequence[Need]) -> bool:
        """The earliest need comes first, since it has the fewest places.

        That fails only where copies of a card lay in two stocks, and one was taken from the wrong stock.
        """
        used: list[int] = []
        dead_ends = 0
        while len(used) < len(needs) and dead_ends < _DEAD_ENDS_A_NEED * len(needs):
            need = needs[len(used)]
            if odds := self._odds(need):
                used += self._generator.choices(list(odds), list(odds.values()))
                self._put(used[-1], need.card)
                continue
            dead_ends += 1
            for _ in range(min(int(self._generator.paretovariate(_BACKING_TAIL)), len(used))):
                self._take_back(used.pop())
        return len(used) == len(needs)

    def _odds(self, need: Need) -> dict[int, float]:
        """For each free place that can meet the need, the chance that it gets such a card."""
        shares = [stock.count(need.card) / len(stock) if stock else 0 for stock in self._left]
        return {
            place: shares[stock]
            for place, (seat, stock) in enumerate(self._sources[: need.within])
            if seat == need.seat and shares[stock] and place not in self._cards
        }

    def _put(self, place: int, card: int) -> None:
        self._cards[place] = card
        self._left[self._sources[place].stock].remove(card)

    def _take_back(self, place: int) -> None:
        self._left[self._sources[place].stock].append(self._cards.pop(place))


def _attempt(start: Episode, history: PackedHistory, deal: _Deal, needs: Sequence[Need]) -> Episode | None:
    """The round with these moves and newly chosen cards, or None if they do not allow the moves."""
    cards = deal.choose(needs)
    if cards is None:
        return None
    episode = start.copy()
    outcomes = (CARD_OUTCOMES[card] for card in cards)
    moves = (action for _, action in unpacked_history(history))
    try:
        while (action := next(outcomes if episode.player == CHANCE else moves, None)) is not None:
            episode.apply(action)
    except IllegalActionError:
        return None
    return episode
