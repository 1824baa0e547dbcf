"""Plays the rollouts of several decisions together, and asks the policy only once about any one view."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rummy500.agents.decisions import Decisions
from rummy500.agents.moves import offsets_of, rows_of
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.rollouts import Outcomes, policy_actions, roll_out
from rummy500.agents.trained.search_params import DEFAULT_PARAMS, SearchParams
from rummy500.env.engine.state import GAME, VIEW, Array
from rummy500.env.games.history import MoveLog, PackedHistory
from rummy500.env.rules import Rules

_VIEW_BYTES = np.dtype((np.void, VIEW.itemsize))


class Trial(NamedTuple):
    """Some moves of one decision, each to be rolled out in each of some games that fit its view."""

    games: Array
    actions: Array
    history: PackedHistory


class TrialRunner:
    """Remembers the policy's moves. The rest of the mover's turn, above all, is the same on most deals."""

    def __init__(self, networks: Networks, rules: Rules, params: SearchParams = DEFAULT_PARAMS) -> None:
        self._networks = networks
        self._rules = rules
        self._params = params
        self._remembered: dict[bytes, int] = {}

    def run(self, trials: Sequence[Trial]) -> list[Outcomes]:
        """For each trial, arrays of games × moves."""
        # NumPy would join the records field by field, which is far slower than as bytes.
        starts = np.concatenate([trial.games.view(np.uint8) for trial in trials]).view(GAME)
        shapes = np.array([(len(trial.games), len(trial.actions)) for trial in trials], np.int64)
        deals, moves = shapes.T
        rows = rows_of(offsets_of(moves.repeat(deals)))
        offsets = offsets_of(deals * moves)
        log = MoveLog.of([trial.history for trial in trials], self._rules.players).take(rows_of(offsets))
        actions = np.concatenate([np.tile(trial.actions, len(trial.games)) for trial in trials])
        # A user's network may read the history, so that the view alone does not tell its move.
        choose = self._choose if self._networks.compiled else None
        params = self._params
        outcomes = roll_out(
            self._networks, self._rules, starts, rows, log, actions, choose, params.chance_version, params.stocks
        )
        return [
            Outcomes(*(numbers[start:stop].reshape(shape) for numbers in outcomes))
            for start, stop, shape in zip(offsets[:-1], offsets[1:], shapes, strict=True)
        ]

    def _choose(self, _rollouts: Array, decisions: Decisions) -> Array:
        remembered = self._remembered
        if len(remembered) > self._params.views_remembered:
            remembered.clear()
        views = decisions.records.view(_VIEW_BYTES).tolist()
        if new := {view: row for row, view in enumerate(views) if view not in remembered}:
            actions = policy_actions(self._networks, decisions.take(np.array(list(new.values()))))
            remembered.update(zip(new, actions.tolist(), strict=True))
        return np.array([remembered[view] for view in views], np.int64)
