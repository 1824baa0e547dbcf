"""The games behind `Rummy500Moves-v0`."""

from typing import Any

import numpy as np
from gymnasium import spaces

from rummy500.agents.features.versions import chosen_version
from rummy500.agents.slots import DEFAULT_SLOTS, NEXT_PAGE, Observation, SlotLayout, empty_slot
from rummy500.env.engine.actions import NO_ACTION
from rummy500.env.engine.state import Array
from rummy500.env.errors import IllegalActionError
from rummy500.train.gym.games import LearnerGames, checked_switch


class SlotGames(LearnerGames):
    """The learner chooses among the slots that `observe` showed it last."""

    def __init__(
        self,
        size: int,
        slots: int = DEFAULT_SLOTS,
        features: int | None = None,
        skip_forced: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(size, skip_forced=checked_switch("skip_forced", skip_forced), **options)
        self._layout = SlotLayout(slots, chosen_version(features, self.rules), self.history)
        self.choices = self._layout.slots
        self.features = self._layout.features
        self._pages = np.zeros(self.size, np.int64)
        self._shown = np.full((self.size, self.choices), NO_ACTION, np.int64)

    def observation_space(self) -> spaces.Dict:
        return self._layout.observation_space()

    def observe(self, rows: Array) -> tuple[Observation, dict[str, Array]]:
        history = self._latest_moves(rows) if self.history else None
        page = self._layout.page(self.move_features(rows), self._pages[rows], history)
        self._shown[rows] = page.actions
        return page.observation, self._info(rows, _masks_of(page.actions).view(np.int8)) | {"actions": page.actions}

    def masks(self) -> Array:
        self.check_started()
        return _masks_of(self._shown)

    def _begin(self, rows: Array, seat: int) -> None:
        self._pages[rows] = 0
        super()._begin(rows, seat)

    def _are_legal(self, rows: Array, choices: Array) -> Array:
        return self._shown[rows, choices] != NO_ACTION

    def _refusal(self, row: int, choice: int) -> IllegalActionError:
        return empty_slot(choice, self._shown[row])

    def _apply(self, rows: Array, choices: Array) -> None:
        actions = self._shown[rows, choices]
        turning = actions == NEXT_PAGE
        self._pages[rows] = np.where(turning, self._pages[rows] + 1, 0)
        super()._apply(rows[~turning], actions[~turning])


def _masks_of(actions: Array) -> Array:
    masks = actions != NO_ACTION
    masks[:, 0] = True  # Also after the end, since an empty mask would give a masked softmax NaNs.
    return masks
