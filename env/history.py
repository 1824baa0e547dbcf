"""The moves of each game's round so far. They lie beside the games, so that a game's record keeps its fixed size."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.jit import entry, kernel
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
def log_move(moves: Array, lengths: Array, row: int, seat: int, action: int) -> None:
    """The row must have room."""
    moves[row, lengths[row]] = action * MAX_SEATS + seat
    lengths[row] += 1


@entry
def _write_latest(moves: Array, lengths: Array, rows: Array, viewers: Array, players: int, out: Array) -> None:
    count = out.shape[1]
    for i in range(len(rows)):
        length = lengths[rows[i]]
        for back in range(1, min(length, count) + 1):
            move = moves[rows[i], length - back]
            out[i, count - back, 0] = (move % MAX_SEATS - viewers[i]) % players
            out[i, count - back, 1] = move // MAX_SEATS


def packed_history(history: History | PackedHistory | None) -> PackedHistory | None:
    if history is None or isinstance(history, bytes):
        return history
    return b"".join([PACKED_MOVES[seat][action] for seat, action in history])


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

    def make_room(self) -> int:
        """Make sure that every row can take one more move, and return how many all of them can take."""
        longest = int(self.lengths.max(initial=0))
        if longest >= self.moves.shape[1]:
            self.moves = np.pad(self.moves, ((0, 0), (0, longest)))
        return self.moves.shape[1] - longest

    def take(self, rows: Array) -> "MoveLog":
        """A log of its own with copies of these rows."""
        log = MoveLog(0, self.players)
        log.moves = self.moves[rows]
        log.lengths = self.lengths[rows]
        return log

    def history(self, row: int) -> History:
        return unpacked_history(self.packed(row))

    def packed(self, row: int) -> PackedHistory:
        return self.moves[row, : self.lengths[row]].tobytes()

    def latest(self, rows: Array, viewers: Array, count: int) -> Array:
        """rows × count × 2: each move's seat, counted from the viewer's, and its action. The latest comes last."""
        out = np.full((len(rows), count, 2), NO_MOVE, np.int16)
        rows = np.ascontiguousarray(rows, np.int64)
        _write_latest(self.moves, self.lengths, rows, np.ascontiguousarray(viewers, np.int64), self.players, out)
        return out
