"""One match, move by move."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.single import REFUSED, ROUND_ENDED, copy_game, deal_next, start_games, try_move
from rummy500.env.engine.state import GAME, MATCH_OVER, MAX_MELDS, NOBODY, Array, Record
from rummy500.env.errors import IllegalActionError, PositionError, checked_seed, whole_number
from rummy500.env.formats.describe import describe_game, seats_of
from rummy500.env.formats.position import read_position
from rummy500.env.formats.text import view_text
from rummy500.env.refusals import checked_action, refusal
from rummy500.env.rules import Rules, packed
from rummy500.env.view import View, view_of


def new_games(rules: Rules, seeds: Array) -> Array:
    """An array of engine records: a freshly dealt match for each seed."""
    games = np.zeros(len(seeds), GAME)
    games["table"]["rules"] = packed(rules)
    start_games(games, np.ascontiguousarray(seeds, np.uint64))
    return games


def copy_of(games: Array, index: int = 0) -> Array:
    """One record, as an array of its own. NumPy would copy it field by field, ten times as slowly."""
    copy = np.empty(1, GAME)
    copy_game(games, index, copy)
    return copy


class Game:
    """A match with all its cards, hidden ones too. Give agents a `view`, never the game."""

    __slots__ = ("_last_round", "_player", "_records", "_round_scores", "_rules")

    def __init__(self, rules: Rules | None = None, seed: int | None = None) -> None:
        rules = Rules() if rules is None else rules
        self._adopt(rules, new_games(rules, np.array([checked_seed(seed)], np.uint64)))

    def _adopt(self, rules: Rules, records: Array) -> None:
        self._rules = rules
        self._records = records
        self._player = int(records["table"]["player"][0])
        self._round_scores: tuple[list[int], ...] = ()
        self._last_round: Array | None = None

    @staticmethod
    def from_position(rules: Rules, position: Mapping[str, Any] | str, seed: int | None = 0) -> "Game":
        """A game from a position or its JSON text. The seed shuffles a missing stock and deals later rounds."""
        game = game_of(rules, read_position(rules, position, checked_seed(seed)))
        if not game.legal_actions():
            raise PositionError(f"Seat {game.current_player} has no legal move. Change its hand or its duty.")
        return game

    @property
    def _table(self) -> Record:
        return self._records[0]["table"]

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def seed(self) -> int:
        return int(self._records["seed"][0])

    @property
    def current_player(self) -> int:
        return self._player

    @property
    def scores(self) -> list[int]:
        """Each seat's total of the finished rounds."""
        return seats_of(self._table)["score"].tolist()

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
        return None if self._last_round is None else game_of(self._rules, copy_of(self._last_round))

    def legal_actions(self) -> list[int]:
        """The mover's actions in rising order. Empty only when the match is over."""
        return self.view().legal_actions()

    def apply(self, action: int, meld: int | None = None) -> None:
        """Play a move, and deal the next round when one ends. An illegal move raises and changes nothing.

        A lay-off or swap goes to the oldest meld that takes it, unless `meld` gives another's index.
        """
        self._move(
            action,
            OLDEST if meld is None else whole_number("meld", meld, 0, MAX_MELDS - 1, IllegalActionError),
        )

    def _move(self, action: int, meld: int) -> bool:
        """True if the move ended a round."""
        if type(action) is not int or not 0 <= action < ACTION_COUNT:
            action = checked_action(action)
        outcome = try_move(self._records, action, meld)
        if outcome == REFUSED:
            raise refusal(self.view(), action)
        if outcome != ROUND_ENDED:
            self._player = outcome
            return False
        self._last_round = copy_of(self._records)
        self._round_scores += (seats_of(self._table)["round_score"].tolist(),)
        if not self.over:
            deal_next(self._records)
        self._player = int(self._table["player"])
        return True

    def view(self, seat: int | None = None) -> View:
        """What a seat may know; by default, the seat to move."""
        seat = self._player if seat is None else whole_number("seat", seat, 0, self._rules.players - 1)
        return view_of(self._rules, self._records, 0, seat)

    def position(self) -> dict[str, Any]:
        """Everything about the round, as `from_position` takes it."""
        return describe_game(self._records[0])

    def clone(self) -> "Game":
        """An independent copy, which will get the same cards."""
        clone = Game.__new__(Game)
        clone._rules = self._rules
        clone._records = copy_of(self._records)
        clone._player = self._player
        clone._round_scores = self._round_scores
        clone._last_round = self._last_round
        return clone

    __copy__ = clone

    def __repr__(self) -> str:
        return f"<Game: {self._rules}; scores {self.scores}>"

    def __str__(self) -> str:
        return view_text(self.view().to_dict(), self.position()["hands"])


def game_of(rules: Rules, records: Array) -> Game:
    """The game in an array of one record, which it takes over."""
    game = Game.__new__(Game)
    game._adopt(rules, records)
    return game


def game_records(game: Game) -> Array:
    """The game's array of one record, for our compiled code to read."""
    return game._records
