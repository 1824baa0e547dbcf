"""What one seat may know."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.single import take_view, view_legal, view_observe, view_sample, view_takers
from rummy500.env.engine.state import GAME, MAX_MELDS, VIEW, Array, Record
from rummy500.env.errors import checked_seed, whole_number
from rummy500.env.formats.describe import (
    describe_duty,
    describe_melds,
    describe_table,
    phase_name,
    seats_of,
    stack_names,
    stored_names,
)
from rummy500.env.formats.notation import board_names
from rummy500.env.formats.text import view_text
from rummy500.env.history import History
from rummy500.env.observation import observation_size
from rummy500.env.rules import Rules

if TYPE_CHECKING:
    from rummy500.env.game import Game


class View:
    """A snapshot of a game from one seat, made by `Game.view`. No hidden card is anywhere in it.

    Lists with an entry a seat are in seat order. Cards are given by name.
    """

    __slots__ = ("_history", "_records", "_rules")
    _history: History
    _records: Array
    _rules: Rules

    @property
    def _table(self) -> Record:
        return self._records[0]["table"]

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def seat(self) -> int:
        return int(self._records["seat"][0])

    @property
    def current_player(self) -> int:
        return int(self._table["player"])

    @property
    def phase(self) -> str:
        """`draw`, `play`, or `over`."""
        return phase_name(self._table)

    @property
    def hand(self) -> list[str]:
        return stored_names(self._records[0]["hand"])

    @property
    def pile(self) -> list[str]:
        """From bottom to top."""
        return stack_names(self._table["pile"], self._table["pile_size"])

    @property
    def melds(self) -> list[dict[str, Any]]:
        """Oldest first, each with its `cards` and their `owners`."""
        return describe_melds(self._table)

    @property
    def stock_size(self) -> int:
        return int(self._table["stock_size"])

    @property
    def hand_sizes(self) -> list[int]:
        return seats_of(self._table)["hand_size"].tolist()

    @property
    def known(self) -> list[list[str]]:
        """The cards that each seat was seen to take and has not played since."""
        return [stored_names(cards) for cards in seats_of(self._table)["known"]]

    @property
    def discarded(self) -> list[list[str]]:
        """The cards that each seat has discarded this round."""
        return [board_names(board) for board in seats_of(self._table)["discarded"].tolist()]

    @property
    def laid(self) -> list[int]:
        """Each seat's points on the table."""
        return seats_of(self._table)["laid"].tolist()

    @property
    def scores(self) -> list[int]:
        """The totals of the finished rounds."""
        return seats_of(self._table)["score"].tolist()

    @property
    def duty(self) -> dict[str, Any] | None:
        """The mover's duty after a pile draw, with the `cards` it is about, or None."""
        return describe_duty(self._table)

    @property
    def history(self) -> History:
        """This round's moves, oldest first, each as its seat and its action."""
        return list(self._history)

    def to_dict(self) -> dict[str, Any]:
        """Everything in the view: the public keys of a position, and the seat's own hand."""
        own = {"seat": self.seat, "hand": self.hand}
        counts = {"hand_sizes": self.hand_sizes, "stock_size": self.stock_size, "laid": self.laid}
        return own | counts | describe_table(self._table)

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

    def sample(self, seed: int | None = None) -> "Game":
        """A full game, drawn at random from those that fit this view."""
        from rummy500.env.game import game_of

        games = np.zeros(1, GAME)
        view_sample(self._records, np.uint64(checked_seed(seed)), games)
        return game_of(self._rules, games)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and (self._rules, self.to_dict()) == (other._rules, other.to_dict())

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: {' '.join(self.hand)}>"

    def __str__(self) -> str:
        return view_text(self.to_dict())


def view_of(rules: Rules, games: Array, index: int, seat: int, history: History | None = None) -> View:
    """A seat's view of one game in an array. The caller checks the index and the seat."""
    view = View()
    view._history = history or []
    view._rules = rules
    view._records = np.zeros(1, VIEW)
    take_view(games, index, seat, view._records)
    return view


def view_records(view: View) -> Array:
    """The view's array of one record, for our compiled agents."""
    return view._records


def view_from_records(rules: Rules, records: Array, history: History) -> View:
    """The view in an array of one record, which it takes over."""
    view = View()
    view._rules = rules
    view._records = records
    view._history = history
    return view
