"""How the network for cards is wired: what each card reads of the observation, and which outputs make each logit.

Nothing here judges a card or a move. The wiring says only that cards have suits and ranks, and which cards a move
names. It favours no suit: a card reads the three other suits as one sum.
"""

import functools
import itertools
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from rummy500.env.engine.actions import ACTIONS, DRAW_DEEP, RUN, SET
from rummy500.env.engine.cards import JOKER, KINDS_OF_CARD, RANKS, REAL_CARDS, SUIT_BITS, SUITS, index_of
from rummy500.env.engine.state import MAX_CARDS, Array
from rummy500.env.observations.layout import observation_layout, observation_size

# Cards are numbered here as in the observation, from the ace of clubs to the joker.
THE_JOKER = REAL_CARDS
FROM_PILE = KINDS_OF_CARD - 1  # A draw names a depth in the pile, and `FROM_PILE + depth` stands for the card there.
CARD_OUTPUTS = 32  # Of which two are unused, since products of this size are quicker.
# The card whose depth each value of `pile_order` gives.
PILE_ORDER_CARDS = np.array([*range(REAL_CARDS), *range(REAL_CARDS), *[THE_JOKER] * (MAX_CARDS - 2 * REAL_CARDS)])

_SAME_SUIT = (0,)
_OTHER_SUITS = (1, 2, 3)
_NEAR = (-2, -1, 1, 2)
_WATCHED = ("hand", "pile", "upper_copy", "melded", "known 1", "discarded 1")  # Seat 1 is the next to play.
# A card's inputs about its neighbours: a plane, the suits to add up, and how many ranks away, going round.
_NEIGHBOURS = (
    *((plane, _SAME_SUIT, ranks) for plane in _WATCHED for ranks in _NEAR),
    *((plane, _OTHER_SUITS, 0) for plane in _WATCHED),
    *(("hand", _OTHER_SUITS, ranks) for ranks in _NEAR),
    *((plane, _SAME_SUIT, ranks) for plane, ranks in (("hand", -3), ("hand", 3), ("fits_low", 1), ("fits_high", -1))),
    *(("joker_places", _SAME_SUIT, ranks) for ranks in (-1, 1)),
)


class Wiring(NamedTuple):
    """For one table size. Card c's links are `starts[c]` to `starts[c + 1]`, and each adds a value to an input."""

    starts: Array
    sources: Array  # For each link, a place in the observation.
    targets: Array  # For each link, one of the card's inputs.
    constants: Array  # cards × inputs: zeros, but for a 1 that gives the card's rank.
    hand: int  # Where these parts of the observation begin.
    pile: int
    pile_order: int
    numbers: int  # The values that are about no card, from here to the end.
    size: int


class Terms(NamedTuple):
    """A logit is a sum of outputs of the cards that its move names. Action a's are `starts[a]` to `starts[a + 1]`."""

    starts: Array
    cards: Array
    outputs: Array


def _planes(players: int) -> dict[str, range]:
    """The parts of the observation that have a value a card. Those of 52 have none for the joker."""
    parts = {name: range(part.start, part.stop) for name, part in observation_layout(players).items()}
    names = ("hand", "pile", "melded", "fits_low", "fits_high", "fits_set", "joker_places")
    planes = {name: parts[name] for name in (*names, "reshuffled", "duty_cards", "banned")}
    planes["upper_copy"] = parts["pile_order"][:REAL_CARDS]
    planes["lower_copy"] = parts["pile_order"][REAL_CARDS : 2 * REAL_CARDS + 1]  # And the topmost joker.
    for name, seat in itertools.product(("known", "discarded"), range(players)):
        planes[f"{name} {seat}"] = parts[name][seat * KINDS_OF_CARD :][:KINDS_OF_CARD]
    return planes


def _read_by_all(players: int, planes: dict[str, range]) -> list[int]:
    """What every card reads: where the jokers are, and the first numbers of the round."""
    layout = observation_layout(players)
    jokers = [planes[name][THE_JOKER] for name in ("hand", "pile", "known 1")]
    seats = [layout[name].start + seat for name in ("hand_sizes", "opened") for seat in (0, 1)]
    return jokers + seats + [layout[name].start for name in ("phase", "pile_size", "stock_size")]


def _sources(card: int, planes: dict[str, range], read_by_all: list[int]) -> list[list[int]]:
    """For each of a card's inputs, the places in the observation that it adds up."""
    inputs = [list(plane[card : card + 1]) for plane in planes.values()]
    suit, rank = divmod(card, RANKS)
    for name, suits, ranks in _NEIGHBOURS:
        neighbours = [(suit + step) % SUITS * RANKS + (rank + ranks) % RANKS for step in suits]
        inputs.append([] if card == THE_JOKER else [planes[name][other] for other in neighbours])
    return inputs + [[place] for place in read_by_all]


@functools.cache
def wiring(players: int) -> Wiring:
    planes = _planes(players)
    read_by_all = _read_by_all(players, planes)
    inputs = [_sources(card, planes, read_by_all) for card in range(KINDS_OF_CARD)]
    links = [[(source, target) for target, sources in enumerate(own) for source in sources] for own in inputs]
    sources, targets = np.array([link for own in links for link in own], np.uint32).T.copy()
    ranks = np.eye(RANKS + 1, dtype=np.float32)[[*list(range(RANKS)) * SUITS, RANKS]]
    layout = observation_layout(players)
    return Wiring(
        starts=np.cumsum([0, *map(len, links)]),
        sources=sources,
        targets=targets,
        constants=np.pad(ranks, ((0, 0), (len(inputs[0]), 0))),
        hand=layout["hand"].start,
        pile=layout["pile"].start,
        pile_order=layout["pile_order"].start,
        numbers=layout["to_move"].start,
        size=observation_size(players),
    )


def _cards_on(board: int) -> list[int]:
    return [index_of(card) for card in range(SUITS * SUIT_BITS) if board >> card & 1]


def _roles(move: np.void) -> list[tuple[int, Hashable]]:
    """The cards that a move names, each with the part that it plays. Each part has an output of its own."""
    kind, size, jokers = (int(move[field]) for field in ("kind", "size", "jokers"))
    real, named = (_cards_on(int(move[field])) for field in ("real", "named"))
    if kind <= DRAW_DEEP:  # A draw from the stock is weighed at the top card, which it passes over.
        return [(FROM_PILE + max(size, 1), kind)]
    if kind == RUN:
        places = [(card - index_of(int(move["card"]))) % RANKS for card in real]
        return [(card, (kind, size, frozenset(places), place)) for card, place in zip(real, places, strict=True)]
    if move["card"] == JOKER:
        return [(THE_JOKER, (kind, 0))]
    return [(card, (kind, jokers if kind == SET else 0)) for card in real] + [(card, (kind, "*")) for card in named]


def _all_terms() -> Terms:
    moves = [_roles(move) for move in ACTIONS]
    cards, roles = zip(*itertools.chain(*moves), strict=True)
    outputs = {role: output for output, role in enumerate(dict.fromkeys(roles))}
    return Terms(np.cumsum([0, *map(len, moves)]), np.array(cards), np.array([outputs[role] for role in roles]))


TERMS = _all_terms()
MOST_TERMS = int(np.diff(TERMS.starts).max())
