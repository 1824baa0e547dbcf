"""One match, and what one seat may know of it. Each can make the other, so they share a module."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rummy500.env.drawing.scene import Scene
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.state import GAME, MATCH_OVER, MAX_MELDS, NOBODY, Array, Record
from rummy500.env.errors import IllegalActionError, checked_seed, whole_number
from rummy500.env.formats import describe
from rummy500.env.formats.describe import seats_of
from rummy500.env.formats.notation import board_names
from rummy500.env.formats.text import table_text, view_text
from rummy500.env.formats.view_dict import read_view
from rummy500.env.games.arrays import Position, blank_records, copy_of, game_from_position, new_games, seat_view
from rummy500.env.games.calls import (
    REFUSED,
    ROUND_ENDED,
    deal_next,
    try_move,
    view_legal,
    view_observe,
    view_sample,
    view_takers,
)
from rummy500.env.games.history import PACKED_MOVES, History, PackedHistory, unpacked_history
from rummy500.env.games.refusals import checked_action, refusal
from rummy500.env.observations.layout import observation_size
from rummy500.env.rules import Rules, RulesSource


class _AtTable:
    """What a game and a view have in common: the rules, and the table that everybody sees."""

    __slots__ = ("_history", "_records", "_rules")
    _history: PackedHistory
    _records: Array  # One engine record.
    _rules: Rules

    @property
    def _table(self) -> Record:
        return self._records[0]["table"]

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def scores(self) -> list[int]:
        """Each seat's total of the finished rounds."""
        return seats_of(self._table)["score"].tolist()

    def _scene(self, view: "View", face_up: list[list[str]]) -> Scene:
        match_over = bool(self._table["phase"] == MATCH_OVER)
        winner = int(self._table["winner"])
        return Scene(self._rules, view.to_dict(), face_up, match_over, None if winner == NOBODY else winner)


class Game(_AtTable):
    """A match with all its cards, hidden ones too. Give agents a `view`, never the game."""

    __slots__ = ("_last_round", "_player", "_round_scores")

    def __init__(self, rules: Rules | None = None, seed: int | None = None) -> None:
        rules = Rules() if rules is None else rules
        self._adopt(rules, new_games(rules, np.array([checked_seed(seed)], np.uint64)), b"")

    def _adopt(self, rules: Rules, records: Array, history: PackedHistory) -> None:
        self._rules = rules
        self._records = records
        self._history = history
        self._player = int(records["table"]["player"][0])
        self._round_scores: tuple[list[int], ...] = ()
        self._last_round: tuple[Array, PackedHistory] | None = None

    @staticmethod
    def from_position(rules: Rules, position: Position, seed: int | None = 0) -> "Game":
        """A game from a position or its JSON text. The seed shuffles a missing stock and deals later rounds."""
        return game_of(rules, game_from_position(rules, position, checked_seed(seed)), b"")

    @property
    def seed(self) -> int:
        return int(self._records["seed"][0])

    @property
    def current_player(self) -> int:
        return self._player

    @property
    def round_scores(self) -> list[list[int]]:
        """For each round finished in this game, each seat's score."""
        return [list(scores) for scores in self._round_scores]

    @property
    def over(self) -> bool:
        return bool(self._records["table"]["phase"][0] == MATCH_OVER)

    @property
    def winner(self) -> int | None:
        """None while the match is on, and after it was cut off at `max_rounds`."""
        winner = int(self._table["winner"])
        return None if winner == NOBODY else winner

    @property
    def last_round(self) -> "Game | None":
        """The round finished last, as its cards lay at the end. It can be looked at but not played."""
        if self._last_round is None:
            return None
        records, history = self._last_round
        return game_of(self._rules, copy_of(records), history)

    def legal_actions(self) -> list[int]:
        """The mover's actions in rising order. Empty only when the match is over."""
        return self.view().legal_actions()

    def apply(self, action: int, meld: int | None = None) -> None:
        """Play a move, and deal the next round when one ends. An illegal move raises and changes nothing.

        A lay-off or swap goes to the oldest meld that takes it, unless `meld` gives another's index.
        """
        index = OLDEST if meld is None else whole_number("meld", meld, 0, MAX_MELDS - 1, IllegalActionError)
        play_move(self, action, index)

    def _finish_round(self) -> None:
        self._last_round = (copy_of(self._records), self._history)
        self._round_scores += (seats_of(self._table)["round_score"].tolist(),)
        if not self.over:
            deal_next(self._records)
            self._history = b""
        self._player = int(self._table["player"])

    def view(self, seat: int | None = None) -> "View":
        """What a seat may know; by default, the seat to move."""
        seat = self._player if seat is None else whole_number("seat", seat, 0, self._rules.players - 1)
        return view_from_records(self._rules, seat_view(self._records, 0, seat), self._history)

    def position(self) -> dict[str, Any]:
        """Everything about the round, as `from_position` takes it."""
        return describe.describe_game(self._records[0])

    def clone(self) -> "Game":
        """An independent copy, which will get the same cards."""
        clone = Game.__new__(Game)
        clone._rules = self._rules
        clone._records = copy_of(self._records)
        clone._history = self._history
        clone._player = self._player
        clone._round_scores = self._round_scores
        clone._last_round = self._last_round
        return clone

    __copy__ = clone

    def __repr__(self) -> str:
        return f"<Game: {self._rules}; scores {self.scores}>"

    def __str__(self) -> str:
        return table_text(self._rules, self.view().to_dict(), self.position()["hands"])

    def _repr_png_(self) -> bytes:
        """How a notebook shows it: with every hand face up."""
        return _png(open_scene(self))


class View(_AtTable):
    """A snapshot of a game from one seat, made by `Game.view`. No hidden card is anywhere in it.

    Lists with an entry a seat are in seat order. Cards are given by name.
    """

    __slots__ = ()

    @staticmethod
    def from_dict(values: Mapping[str, Any], rules: RulesSource | None = None) -> "View":
        """The inverse of `to_dict`, for which `hand`, `pile` and `hand_sizes` are enough. Its history is empty."""
        return view_from_records(*read_view(values, rules), b"")

    @property
    def seat(self) -> int:
        return int(self._records["seat"][0])

    @property
    def current_player(self) -> int:
        return int(self._table["player"])

    @property
    def phase(self) -> str:
        """`draw`, `play`, or `over`."""
        return describe.phase_name(self._table)

    @property
    def hand(self) -> list[str]:
        return describe.stored_names(self._records[0]["hand"])

    @property
    def pile(self) -> list[str]:
        """From bottom to top."""
        return describe.stack_names(self._table["pile"], self._table["pile_size"])

    @property
    def melds(self) -> list[dict[str, Any]]:
        """Oldest first, each with its `cards` and their `owners`."""
        return describe.describe_melds(self._table)

    @property
    def stock_size(self) -> int:
        return int(self._table["stock_size"])

    @property
    def hand_sizes(self) -> list[int]:
        return seats_of(self._table)["hand_size"].tolist()

    @property
    def known(self) -> list[list[str]]:
        """The cards that each seat was seen to take and has not played since."""
        return [describe.stored_names(cards) for cards in seats_of(self._table)["known"]]

    @property
    def discarded(self) -> list[list[str]]:
        """The cards that each seat has discarded this round."""
        return [board_names(board) for board in seats_of(self._table)["discarded"].tolist()]

    @property
    def laid(self) -> list[int]:
        """Each seat's points on the table."""
        return seats_of(self._table)["laid"].tolist()

    @property
    def duty(self) -> dict[str, Any] | None:
        """The mover's duty after a pile draw, with the `cards` it is about, or None."""
        return describe.describe_duty(self._table)

    @property
    def history(self) -> History:
        """This round's moves, oldest first, each as its seat and its action."""
        return unpacked_history(self._history)

    def to_dict(self) -> dict[str, Any]:
        """Everything in the view: the public keys of a position, the seat's own hand, and the rules."""
        own = {"seat": self.seat, "hand": self.hand}
        counts = {"hand_sizes": self.hand_sizes, "stock_size": self.stock_size, "laid": self.laid}
        return own | counts | describe.describe_table(self._table) | {"rules": self._rules.to_dict()}

    def legal_actions(self) -> list[int]:
        """In rising order. Empty unless this seat is to move."""
        actions = np.empty(ACTION_COUNT, np.int16)
        return actions[: view_legal(self._records, actions)].tolist()

    def melds_taking(self, action: int) -> list[int]:
        """The indices of the melds that a lay-off or swap fits, oldest first."""
        takers = view_takers(self._records, whole_number("An action", action, 0, ACTION_COUNT - 1))
        return [index for index in range(MAX_MELDS) if takers >> index & 1]

    def observe(self) -> tuple[Array, Array]:
        """The observation and the action mask, as the environments give them."""
        observation = np.empty(observation_size(self._rules.players), np.float32)
        mask = np.empty(ACTION_COUNT, np.int8)
        view_observe(self._records, observation, mask)
        return observation, mask

    def sample(self, seed: int | None = None) -> Game:
        """A full game, drawn at random from those that fit this view."""
        games = blank_records(GAME)
        view_sample(self._records, np.uint64(checked_seed(seed)), games)
        return game_of(self._rules, games, self._history)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View) or self._rules != other._rules or hash(self) != hash(other):
            return False
        return self._records.tobytes() == other._records.tobytes() or self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(describe.view_key(self._records))

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: {' '.join(self.hand)}>"

    def __str__(self) -> str:
        return view_text(self._rules, self.to_dict(), unpacked_history(self._history), self.legal_actions())

    def _repr_png_(self) -> bytes:
        """How a notebook shows it: with the cards that the seat does not know face down."""
        face_up = self.known
        face_up[self.seat] = self.hand
        return _png(self._scene(self, face_up))


def open_scene(game: Game) -> Scene:
    """The table with every hand face up."""
    return game._scene(game.view(), game.position()["hands"])


def _png(scene: Scene) -> bytes:
    from rummy500.env.drawing.picture import png  # Pillow takes a while to import.

    return png(scene)


def play_move(game: Game, action: int, meld: int = OLDEST) -> int:
    """`Game.apply`, for a caller that needs the outcome: the seat to move next, or ROUND_ENDED."""
    if type(action) is not int or not 0 <= action < ACTION_COUNT:
        action = checked_action(action)
    outcome = try_move(game._records, action, meld)
    if outcome == REFUSED:
        raise refusal(game.view(), action)
    game._history += PACKED_MOVES[game._player][action]
    if outcome == ROUND_ENDED:
        game._finish_round()
    else:
        game._player = outcome
    return outcome


def game_of(rules: Rules, records: Array, history: PackedHistory) -> Game:
    """The game in an array of one record, which it takes over."""
    game = Game.__new__(Game)
    game._adopt(rules, records, history)
    return game


def game_records(game: Game) -> Array:
    """The game's array of one record, for our compiled code to read."""
    return game._records


def view_from_records(rules: Rules, records: Array, history: PackedHistory) -> View:
    """The view in an array of one record, which it takes over."""
    view = View()
    view._rules = rules
    view._records = records
    view._history = history
    return view


def view_records(view: View) -> Array:
    """The view's array of one record, for our compiled agents."""
    return view._records


def view_history(view: View) -> PackedHistory:
    """The view's moves as a log holds them."""
    return view._history


def table_after(before: Game, after: Game) -> Game:
    """The cards as a move left them, even if it ended the round and a new one has been dealt."""
    ended = len(after.round_scores) > len(before.round_scores)
    return (after.last_round or after) if ended else after
