"""The named parts of an observation. `write.py` writes them, in this order."""

import functools
from typing import NamedTuple

import numpy as np

from rummy500.env.engine.cards import KINDS_OF_CARD, REAL_CARDS
from rummy500.env.engine.state import MAX_CARDS, MAX_JOKERS, MAX_SEATS, Array
from rummy500.env.errors import whole_number
from rummy500.env.observations.write import CARDS_UNIT, POINTS_LIMIT

_MOST_CARDS = MAX_CARDS / CARDS_UNIT


class Part(NamedTuple):
    name: str
    size: int
    per_seat: bool = False
    high: float = 1
    low: float = 0


PARTS = (
    Part("hand", KINDS_OF_CARD, high=MAX_JOKERS),
    Part("pile", KINDS_OF_CARD, high=MAX_JOKERS),
    Part("pile_order", MAX_CARDS),
    Part("melded", KINDS_OF_CARD, high=MAX_JOKERS),
    Part("fits_low", REAL_CARDS),
    Part("fits_high", REAL_CARDS),
    Part("fits_set", REAL_CARDS),
    Part("joker_places", REAL_CARDS),
    Part("known", KINDS_OF_CARD, True, high=MAX_JOKERS),
    Part("discarded", KINDS_OF_CARD, True),
    Part("reshuffled", KINDS_OF_CARD, high=MAX_JOKERS),
    Part("duty_cards", KINDS_OF_CARD, high=MAX_JOKERS),
    Part("banned", KINDS_OF_CARD),
    Part("to_move", 1, True),
    Part("hand_sizes", 1, True, high=_MOST_CARDS),
    Part("laid", 1, True, high=POINTS_LIMIT),
    Part("penalties", 1, True, high=POINTS_LIMIT),
    Part("scores", 1, True, high=POINTS_LIMIT, low=-POINTS_LIMIT),
    Part("opened", 1, True),
    Part("first_turn", 1, True),
    Part("phase", 2),
    Part("duty", 1),
    Part("stock_size", 1, high=_MOST_CARDS),
    Part("pile_size", 1, high=_MOST_CARDS),
    Part("stock_outs", 1),
    Part("idle_turns", 1),
    Part("round", 1),
)


def _sizes(players: int) -> list[int]:
    return [part.size * (players if part.per_seat else 1) for part in PARTS]


def observation_layout(players: int = 2) -> dict[str, slice]:
    """Where each named part lies in the observation of a game for this many players."""
    sizes = _sizes(whole_number("players", players, 2, MAX_SEATS))
    ends = np.cumsum(sizes).tolist()
    return {part.name: slice(end - size, end) for part, size, end in zip(PARTS, sizes, ends, strict=True)}


@functools.cache
def observation_size(players: int) -> int:
    return sum(_sizes(players))


def observation_bounds(players: int) -> tuple[Array, Array]:
    bounds = np.array([(part.low, part.high) for part in PARTS], np.float32)
    low, high = np.repeat(bounds, _sizes(players), axis=0).T
    return low.copy(), high.copy()
