"""The moves of each game's round so far. They lie beside the games, so that a game's record keeps its fixed size."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.state import MAX_SEATS, Array
from rummy500.env.errors import whole_number

History: TypeAlias = list[tuple[int, int]]  # Seats and their actions, oldest first.
PackedHistory: TypeAlias = bytes  # The same as one int16 a move. It cannot change, so clones and views share it.

MAX_HISTORY = 4096  # The most moves that can be asked for as an array.
NO_MOVE = -1  # Pads such an array.
_FIRST_CAPACITY = 128
_CODES = np.arange(ACTION_COUNT * MAX_SEATS, dtype=np.int16).reshape(ACTION_COUNT, MAX_SEATS)
PACKED_MOVES: list[list[PackedHistory]] = _CODES.view("V2").T.tolist()  # By seat and action.


@kernel
def move_code(seat: int, action: int) -> int:
    return action * MAX_SEATS + seat


@kernel
def log_move(moves: Array, lengths: Array, row: int, seat: int, action: int) -> None:
    """The row must have room."""
    moves[row, lengths[row]] = move_code(seat, action)
    lengths[row] += 1


@kernel
def _write_move(move: int, viewer: int, players: int, out: Array) -> None:
    out[0] = (move % MAX_SEATS - viewer) % players
    out[1] = move // MAX_SEATS


@entry
def _write_latest(moves: Array, lengths: Array, rows: Array, viewers: Array, players: int, out: Array) -> None:
    for i in range(len(rows)):
        length = lengths[rows[i]]
        for back in range(1, min(length, out.shape[1]) + 1):
            _write_move(moves[rows[i], length - back], viewers[i], players, out[i, -back])


@entry
def _write_latest_steps(moves: Array, lengths: Array, viewers: Array, players: int, out: Array) -> None:
    for i in range(len(lengths)):
        for back in range(1, min(lengths[i], out.shape[1]) + 1):
            _write_move(moves[-back, i], viewers[i], players, out[i, -back])


def unpacked_history(packed: PackedHistory) -> History:
    return [(move % MAX_SEATS, move // MAX_SEATS) for move in np.frombuffer(packed, np.int16).tolist()]


def checked_history_length(length: object) -> int:
    return whole_number("history", length, 0, MAX_HISTORY)


class MoveLog:
    """A row of moves for each game. Compiled code adds to a row with `log_move`, and zeroes its length at a deal."""

    def __init__(self, size: int, players: int) -> None:
        self.players = players
        self.moves = np.zeros((size, _FIRST_CAPACITY), np.int16)
        self.lengths = np.zeros(size, np.int64)

    @classmethod
    def of(cls, histories: Sequence[PackedHistory], players: int) -> "MoveLog":
        log = cls(len(histories), players)
        log.put(np.arange(len(histories)), histories)
        return log

    def put(self, rows: Array, histories: Sequence[PackedHistory]) -> None:
        moves = [np.frombuffer(history, np.int16) for history in histories]
        self.lengths[rows] = [len(each) for each in moves]
        self.make_room()
        for row, each in zip(rows.tolist(), moves, strict=True):
            self.moves[row, : len(each)] = each

    def make_room(self) -> None:
        """Make sure that every row can take one more move."""
        longest = int(self.lengths.max(initial=0))
        if longest >= self.moves.shape[1]:
            self.moves = np.pad(self.moves, ((0, 0), (0, longest)))

    def take(self, rows: Array) -> "MoveLog":
        """A log of its own with copies of these rows."""
        log = MoveLog(0, self.players)
        log.moves = self.moves[rows]
        log.lengths = self.lengths[rows]
        return log

    def packed(self, row: int) -> PackedHistory:
        return self.moves[row, : self.lengths[row]].tobytes()

    def latest(self, rows: Array, viewers: Array, count: int) -> Array:
        """rows × count × 2: each move's seat, counted from the viewer's, and its action. The latest comes last."""
        out = np.full((len(rows), count, 2), NO_MOVE, np.int16)
        rows = np.ascontiguousarray(rows, np.int64)
        _write_latest(self.moves, self.lengths, rows, np.ascontiguousarray(viewers, np.int64), self.players, out)
        return out


class StepLog:
    """For games that all move at once: a row of moves for each step, which is far cheaper to write than a `MoveLog`."""

    def __init__(self, size: int, players: int) -> None:
        self.players = players
        self.lengths = np.zeros(size, np.int32)  # How many of the latest steps belong to each game's round.
        self._moves = np.zeros((0, size), np.int16)
        self._steps = 0

    def start_step(self) -> None:
        """Add a row, and if need be drop those that belong to no game's round."""
        if self._steps == len(self._moves):
            longest = int(self.lengths.max())
            needed = self._moves[self._steps - longest :]
            self._moves = np.zeros((longest + max(longest, _FIRST_CAPACITY), len(self.lengths)), np.int16)
            self._moves[:longest] = needed
            self._steps = longest
        self._steps += 1

    def current_row(self) -> Array:
        """Where compiled code writes each game's `move_code`. It also keeps `lengths`."""
        return self._moves[self._steps - 1]

    def packed(self, game: int) -> PackedHistory:
        return self._moves[self._steps - self.lengths[game] : self._steps, game].tobytes()

    def latest(self, viewers: Array, count: int) -> Array:
        """As `MoveLog.latest`, for every game."""
        out = np.full((len(viewers), count, 2), NO_MOVE, np.int16)
        _write_latest_steps(self._moves[: self._steps], self.lengths, viewers.astype(np.int64), self.players, out)
        return out
