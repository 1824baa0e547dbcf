"""The legal moves of many decisions, packed: decision i's are rows `offsets[i]` to `offsets[i + 1]`."""

from typing import Any

import numpy as np

from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import entry
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.cards import load
from rummy500.env.engine.legal import list_legal
from rummy500.env.engine.state import DRAW, PLAY, Array
from rummy500.env.errors import IllegalActionError, Rummy500Error, as_whole_number, shown
from rummy500.env.games.game import View, view_records

_USUAL_MOVES = 16  # A first guess at the room that a decision needs.


def checked_view(view: object) -> View:
    if not isinstance(view, View):
        raise Rummy500Error(f"An agent acts on a view, such as game.view(), not on {shown(view)}.")
    return view


def mover_records(view: View) -> Array:
    """The records of a view that has a move to make."""
    records = view_records(checked_view(view))
    table = records["table"]
    if table["phase"].item() not in (DRAW, PLAY) or table["player"].item() != records["seat"].item():
        raise Rummy500Error(f"Seat {view.seat} has no move to make. Give the view of the seat to move.")
    return records


@entry
def _pack_legal(views: Array, offsets: Array, actions: Array) -> None:
    """Only the actions that fit are written."""
    legal = scratch(ACTION_COUNT, np.int16)
    offsets[0] = 0
    for i in range(len(views)):
        count = list_legal(views[i].table, load(views[i].hand), legal)
        offsets[i + 1] = offsets[i] + count
        for place in range(min(count, len(actions) - offsets[i])):
            actions[offsets[i] + place] = legal[place]


def legal_of(views: Array) -> tuple[Array, Array]:
    """The actions and offsets for the view records of some movers."""
    offsets = np.empty(len(views) + 1, np.int64)
    actions = np.empty(_USUAL_MOVES * len(views), np.int64)
    _pack_legal(views, offsets, actions)
    if offsets[-1] > len(actions):
        actions = np.empty(offsets[-1], np.int64)
        _pack_legal(views, offsets, actions)
    return actions[: offsets[-1]], offsets


def whole_numbers(answer: Any, count: int, what: str) -> list[int]:
    """What a user's policy returned for so many masks, in any shape. Nothing is rounded: 3.0 and True are refused."""
    values = answer.tolist() if hasattr(answer, "tolist") else answer  # This also fetches a tensor from a GPU.
    given = np.array(values, object).reshape(-1)
    numbers = [number for number in map(as_whole_number, given) if number is not None]
    if not len(numbers) == len(given) == count:
        wanted = "a whole number" if count == 1 else f"{count} whole numbers, {what} for each row"
        raise IllegalActionError(f"The policy must return {wanted}, not {shown(values)}.")
    return numbers


def offsets_of(counts: Array) -> Array:
    offsets = np.zeros(len(counts) + 1, np.int64)
    counts.cumsum(out=offsets[1:])
    return offsets


def rows_of(offsets: Array) -> Array:
    """For each move, its decision."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int64), np.diff(offsets))


@entry
def _find_best(scores: Array, offsets: Array, out: Array) -> None:
    for i in range(len(out)):
        best = offsets[i]
        for row in range(offsets[i] + 1, offsets[i + 1]):
            if scores[row] > scores[best]:
                best = row
        out[i] = best


def best_moves(scores: Array, offsets: Array) -> Array:
    """For each decision, the row of its move with the highest score; the first of equals."""
    best = np.empty(len(offsets) - 1, np.int64)
    _find_best(np.ascontiguousarray(scores, np.float32), offsets, best)
    return best
