"""Arrays of the engine's game records: dealt, loaded from positions, or copied."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.state import GAME, VIEW, Array
from rummy500.env.errors import PositionError, plain, shown
from rummy500.env.formats.position import read_position
from rummy500.env.games.calls import copy_game, start_games, take_view, view_legal
from rummy500.env.rules import Rules, packed

Position: TypeAlias = Mapping[str, Any] | str  # The keys of a position, or their JSON text.
Positions: TypeAlias = Position | Sequence[Position | None]


def blank_records(kind: np.dtype[np.void], count: int = 1) -> Array:
    """`np.zeros`, which would take microseconds to look through every nested field."""
    return np.frombuffer(bytearray(count * kind.itemsize), kind)


def joined_records(kind: np.dtype[np.void], parts: Iterable[Array]) -> Array:
    """`np.concatenate`, which would compare every nested field of every part."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), kind)


def new_games(rules: Rules, seeds: Array) -> Array:
    """A freshly dealt match for each seed."""
    games = np.zeros(len(seeds), GAME)
    games["table"]["rules"] = packed(rules)
    start_games(games, np.ascontiguousarray(seeds, np.uint64))
    return games


def games_from_positions(rules: Rules, positions: Positions | None, seeds: Array) -> Array:
    """A game for each seed, from one position for all or from a list with one for each. None is a fresh deal."""
    games = new_games(rules, seeds)
    positions = plain(positions)
    if positions is None:
        return games
    if isinstance(positions, Mapping | str):
        for index, seed in enumerate(seeds.tolist()):
            games[index] = game_from_position(rules, positions, seed)[0]
        return games
    if not isinstance(positions, Sequence) or len(positions) != len(seeds):
        given = f"a list of {len(positions)}" if isinstance(positions, Sequence) else shown(positions)
        raise PositionError(f"Give one position for all the games, or a list of {len(seeds)}, not {given}.")
    for index, position in enumerate(positions):
        try:
            if position is not None:
                games[index] = game_from_position(rules, position, int(seeds[index]))[0]
        except PositionError as error:
            raise PositionError(f"Position {index}: {error}", **error.details) from None
    return games


def game_from_position(rules: Rules, position: Position, seed: int) -> Array:
    """An array of one game. The seed shuffles a missing stock and deals later rounds."""
    games = read_position(rules, plain(position), seed)
    if not mover_has_move(games):
        raise PositionError(f"Seat {games['table']['player'][0]} has no legal move. Change its hand or its duty.")
    return games


def mover_has_move(games: Array) -> bool:
    """In an array of one game."""
    views = seat_view(games, 0, int(games["table"]["player"][0]))
    return view_legal(views, np.empty(ACTION_COUNT, np.int16)) > 0


def seat_view(games: Array, index: int, seat: int) -> Array:
    """An array of one view record. The caller checks the index and the seat."""
    views = blank_records(VIEW)
    take_view(games, index, seat, views)
    return views


def copy_of(games: Array, index: int = 0) -> Array:
    """One record, as an array of its own. NumPy would copy it field by field, ten times as slowly."""
    copy = blank_records(GAME)
    copy_game(games, index, copy)
    return copy
