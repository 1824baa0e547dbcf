"""The legal moves in a fixed number of slots, as the `Rummy500Moves` environments show them and `SlotAgent` reads them.

Moves that do not fit go on further pages, and the last slot turns the page. Pages turn only forwards, and the last one
has no such slot, so every policy comes to a move.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from rummy500.agents.decisions import Decisions, decision_of
from rummy500.agents.features.packed import MoveFeatures
from rummy500.agents.features.versions import chosen_version, feature_set
from rummy500.agents.moves import whole_numbers
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import ACTION_COUNT, NO_ACTION
from rummy500.env.engine.state import MAX_SEATS, Array
from rummy500.env.errors import IllegalActionError, Rummy500Error, shown, whole_number
from rummy500.env.games.game import View
from rummy500.env.games.history import NO_MOVE, checked_history_length

DEFAULT_SLOTS = 32
NEXT_PAGE = -2  # In place of an action id. An empty slot has NO_ACTION.

Observation: TypeAlias = dict[str, Array]


class Page(NamedTuple):
    """What some decisions show. Every array has a row a decision."""

    observation: Observation
    actions: Array  # For each slot.

    @property
    def masks(self) -> Array:
        return (self.actions != NO_ACTION).view(np.int8)


@kernel
def _write_mean(rows: Array, start: int, stop: int, out: Array) -> None:
    for row in range(start, stop):
        for column in range(len(out)):
            out[column] += rows[row, column] / (stop - start)


@entry
def _fill_slots(features: MoveFeatures, pages: Array, moves: Array, actions: Array) -> None:
    last = moves.shape[1] - 1
    for i in range(len(pages)):
        start = features.offsets[i] + pages[i] * last
        stop = features.offsets[i + 1]
        if stop - start > last + 1:
            actions[i, last] = NEXT_PAGE
            _write_mean(features.moves, start + last, stop, moves[i, last])
            stop = start + last
        for row in range(start, stop):
            actions[i, row - start] = features.actions[row]
            for column in range(moves.shape[2]):
                moves[i, row - start, column] = features.moves[row, column]


def _checked_slots(slots: object) -> int:
    return whole_number("slots", slots, 2, ACTION_COUNT)


class SlotLayout:
    """The number of slots, the version of the features, and the length of the history."""

    def __init__(self, slots: int, features: int, history: int) -> None:
        self.slots = _checked_slots(slots)
        self.features = feature_set(features).version
        self.history = checked_history_length(history)

    def observation_space(self) -> spaces.Dict:
        known = feature_set(self.features)
        parts: dict[str, spaces.Space[Array]] = {
            "moves": spaces.Box(-np.inf, np.inf, (self.slots, known.moves.size), np.float32),
            "state": spaces.Box(-np.inf, np.inf, (known.state.size,), np.float32),
        }
        if self.history:
            highest = np.tile([MAX_SEATS - 1, ACTION_COUNT - 1], (self.history, 1))
            parts["history"] = spaces.Box(NO_MOVE, highest, dtype=np.int16)
        return spaces.Dict(parts)

    def page(self, features: MoveFeatures, pages: Array, history: Array | None) -> Page:
        """Decision i's page `pages[i]`. The slot that turns it has the mean of the moves still to come."""
        moves = np.zeros((len(pages), self.slots, features.moves.shape[1]), np.float32)
        actions = np.full((len(pages), self.slots), NO_ACTION, np.int64)
        _fill_slots(features, pages, moves, actions)
        observation = {"moves": moves, "state": features.state}
        if history is not None:
            observation["history"] = history
        return Page(observation, actions)


def empty_slot(slot: int, actions: Array) -> IllegalActionError:
    """The error for choosing a slot that is not in use."""
    used = np.count_nonzero(actions != NO_ACTION)
    return IllegalActionError(f"Slot {slot} holds no move: the mask allows 0 to {used - 1}.", "empty_slot")


class SlotAgent:
    """An agent from a policy that was trained on `Rummy500Moves-v0`. Give it the environment's options.

    `policy(observations, masks)` gets arrays with a row a decision, and returns a slot for each. It is asked again
    where it turns the page, and not at all for a forced move. Like the environment, it takes by default the
    version of the features that sees the rules in force.
    """

    def __init__(
        self,
        policy: Callable[[Observation, Array], ArrayLike],
        slots: int = DEFAULT_SLOTS,
        features: int | None = None,
        history: int = 0,
    ) -> None:
        if not callable(policy):
            raise Rummy500Error(f"A policy is a function of observations and masks, not {shown(policy)}.")
        self._policy = policy
        self._slots = _checked_slots(slots)
        self._version = None if features is None else feature_set(features).version
        self._history = checked_history_length(history)

    def act(self, view: View) -> int:
        return int(self.act_decisions(decision_of(view))[0])

    def act_decisions(self, decisions: Decisions) -> Array:
        layout = SlotLayout(self._slots, chosen_version(self._version, decisions.rules), self._history)
        offsets = decisions.offsets
        actions = decisions.actions[offsets[:-1]]
        undecided = np.flatnonzero(np.diff(offsets) > 1)
        number = 0
        while len(undecided):
            actions[undecided] = self._choose(layout, decisions.take(undecided), number)
            undecided = np.flatnonzero(actions == NEXT_PAGE)
            number += 1
        return actions

    def _choose(self, layout: SlotLayout, decisions: Decisions, page_number: int) -> Array:
        history = decisions.history(layout.history) if layout.history else None
        pages = np.full(len(decisions), page_number, np.int64)
        page = layout.page(decisions.features(layout.features), pages, history)
        slots = whole_numbers(self._policy(page.observation, page.masks), len(decisions), "a slot")
        for slot in slots:
            if not 0 <= slot < layout.slots:
                raise Rummy500Error(f"The policy chose slot {slot} of {layout.slots}. Give SlotAgent its `slots`.")
        actions = page.actions[np.arange(len(decisions)), slots]
        for index in np.flatnonzero(actions == NO_ACTION):
            raise empty_slot(slots[index], page.actions[index])
        return actions
