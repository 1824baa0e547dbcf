"""A batch of games with a learner in one seat of each. The Gymnasium environments are thin covers over it."""

import difflib
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from rummy500.agents.features.packed import MoveFeatures, features_of
from rummy500.agents.features.versions import chosen_version, default_version
from rummy500.agents.moves import offsets_of
from rummy500.agents.slots import DEFAULT_SLOTS, NEXT_PAGE, Observation, SlotLayout, empty_slot
from rummy500.env.engine.actions import ACTION_COUNT, NO_ACTION
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import STREAM
from rummy500.env.environments.batch import MAX_GAMES, mover_views
from rummy500.env.environments.options import episode_code, forfeit_stake, illegal_forfeits, reward_code
from rummy500.env.errors import IllegalActionError, Rummy500Error, plain, shown, whole_number
from rummy500.env.games.arrays import Positions, games_from_positions
from rummy500.env.games.game import Game, View
from rummy500.env.games.history import checked_history_length
from rummy500.env.games.refusals import refusal
from rummy500.env.observations.layout import observation_bounds, observation_size
from rummy500.env.rules import Rules, RulesSource
from rummy500.env.support.validation import checked
from rummy500.eval.arena.loop import Arena
from rummy500.eval.arena.seating import Opponents, opponent_list, seated
from rummy500.train.gym.calls import ANY_SEAT, EPISODE, SEAT_TO_MOVE, draw_seating, observe_learners

_MOST_DEALS = 1000  # In a row without a move for the learner.


def checked_options(options: object, *known: str) -> Mapping[str, Any]:
    """The options of `reset`. Unknown ones may be a wrapper's, so only what looks like a misspelling gets a warning."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise Rummy500Error(f'options must be a dictionary, like {{"position": ...}}, not {shown(options)}.')
    for key in options.keys() - set(known):
        for meant in difflib.get_close_matches(str(key).lower(), known, n=1, cutoff=0.8):
            warnings.warn(f"reset() ignores the option {shown(key)}. Did you mean {meant!r}?", stacklevel=3)
    return options


class LearnerGames:
    """Between calls, every game waits for its learner or has ended. The learner chooses among action ids."""

    choices = ACTION_COUNT

    def __init__(
        self,
        size: int,
        opponents: Opponents = "svaer",
        rules: RulesSource = "danish",
        players: int | None = None,
        seat: int | None = None,
        episode: str = "match",
        reward: str = "win",
        illegal: str = "forfeit",
        history: int = 0,
        skip_forced: bool = False,
    ) -> None:
        self.size = whole_number("num_envs", size, 1, MAX_GAMES)
        self.all_rows = np.arange(self.size, dtype=np.int64)
        self.rules = rules = Rules.load(rules, players)
        self.features = default_version(rules)  # The version of the moves' features, unless another is asked for.
        self.history = checked_history_length(history)
        self._seat = ANY_SEAT if seat is None else whole_number("seat", seat, 0, rules.players - 1)
        self._reward = reward_code(reward)
        self._forfeits = illegal_forfeits(illegal)
        self._opponents = [seated(source, rules, seed=0) for source in opponent_list(opponents, rules)]
        agents = [None, *self._opponents]
        streams = np.zeros((self.size, 1), STREAM)
        self.arena = Arena(rules, agents, streams, episode_code(episode), self._reward, skip_forced=skip_forced)
        self.episodes = np.zeros(self.size, EPISODE)
        self.started = False
        self._warned = False

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(*observation_bounds(self.rules.players))

    def check_started(self) -> None:
        if not self.started:
            raise Rummy500Error("The environment has no game yet. Call reset() first.")

    def checked_choice(self, choice: object, what: str = "An action") -> int:
        return whole_number(what, choice, 0, self.choices - 1, IllegalActionError)

    def reset(self, rows: Array, seeds: Array, positions: Positions | None) -> None:
        """Start some games. `seeds` has an item for every game, and so has `positions` if it is a list."""
        positions = plain(positions)
        records = None if positions is None else games_from_positions(self.rules, positions, seeds)
        self.episodes["seed"][rows] = seeds[rows]  # Only now, so that a bad position changes nothing.
        if records is not None:
            dealt = [position is None for position in positions] if isinstance(positions, list | tuple) else []
            placed = np.setdiff1d(rows, np.flatnonzero(dealt))
            self._place(placed, records[placed])
            rows = np.setdiff1d(rows, placed)
        self.restart(rows)
        self.started = True

    def restart(self, rows: Array) -> None:
        """Start these games' next episodes. One that ends before the learner has a move is passed over."""
        for _ in range(_MOST_DEALS):
            if not len(rows):
                return
            self.arena.start(rows, self.episodes["seed"][rows])
            self._begin(rows, self._seat)
            rows = rows[self.arena.ended[rows]]
        self._abandon()
        raise Rummy500Error("Under these rules, episodes end before the learner's first move. Choose an earlier seat.")

    def play(self, rows: Array, choices: Array) -> Array:
        """Play the learners' choices, and the opponents' answers. Returns which games' choice was illegal."""
        legal = self._are_legal(rows, choices)
        illegal = np.zeros(self.size, np.bool_)
        if not legal.all():
            offenders = rows[~legal]
            self._forfeit(offenders, self._refusal(int(offenders[0]), int(choices[~legal][0])))
            illegal[offenders] = True
            rows = rows[legal]
            choices = choices[legal]
        self._apply(rows, choices)
        self._play_opponents()
        return illegal

    def take_rewards(self, rows: Array) -> Array:
        rewards = np.zeros(self.size)
        rewards[rows] = self.arena.take_rewards(rows)[self.all_rows[: len(rows)], self.episodes["seat"][rows]]
        return rewards

    def observe(self, rows: Array) -> tuple[Any, dict[str, Array]]:
        """The learners' observations and info, in new arrays with a row for each of these games."""
        observations = np.empty((len(rows), observation_size(self.rules.players)), np.float32)
        masks = np.empty((len(rows), ACTION_COUNT), np.int8)
        observe_learners(self.arena.games, self.episodes, rows, observations, masks)
        return observations, self._info(rows, masks)

    def masks(self) -> Array:
        self.check_started()
        return self.observe(self.all_rows)[1]["action_mask"].view(np.bool_)

    def move_features(self, rows: Array, version: int | None = None) -> MoveFeatures:
        """A game that has ended has no moves, and a state of zeros."""
        live = ~self.arena.ended[rows]
        views = mover_views(self.arena.records, rows[live])
        features = features_of(views, self.features if version is None else version)
        if live.all():
            return features
        state = np.zeros((len(rows), features.state.shape[1]), np.float32)
        state[live] = features.state
        return features._replace(state=state, offsets=features.offsets[offsets_of(live)])

    def view(self, row: int) -> View:
        row = whole_number("index", row, 0, self.size - 1)
        return self.game(row).view(int(self.episodes["seat"][row]))

    def game(self, row: int) -> Game:
        self.check_started()
        return self.arena.game(row)

    def _info(self, rows: Array, masks: Array) -> dict[str, Array]:
        info = {"action_mask": masks, "seat": self.episodes["seat"][rows]}
        if self.history:
            info["history"] = self._latest_moves(rows)
        return info

    def _latest_moves(self, rows: Array) -> Array:
        return self.arena.log.latest(rows, self.episodes["seat"][rows], self.history)

    def _place(self, rows: Array, records: Array) -> None:
        self.arena.place(rows, records)
        self._begin(rows, SEAT_TO_MOVE if self._seat == ANY_SEAT else self._seat)
        if self.arena.ended[rows].any():
            self._abandon()
            raise Rummy500Error(
                "From this position the episode ended before the learner had a move to choose. "
                "Give it the seat to move, and do not skip forced moves."
            )

    def _begin(self, rows: Array, seat: int) -> None:
        agents = np.empty((len(rows), self.rules.players), np.int64)
        streams = np.empty((len(rows), 1), STREAM)
        draw_seating(self.arena.records, self.episodes, rows, seat, len(self._opponents), agents, streams)
        self.arena.seat(rows, agents, streams)
        self.arena.take_rewards(rows)  # What an earlier episode left unpaid is not this one's.
        self._play_opponents()

    def _are_legal(self, rows: Array, choices: Array) -> Array:
        return self.arena.are_legal(rows, choices)

    def _refusal(self, row: int, choice: int) -> IllegalActionError:
        return refusal(self.arena.game(row).view(), choice)

    def _apply(self, rows: Array, choices: Array) -> None:
        self.arena.play(rows, choices)

    def _forfeit(self, rows: Array, error: IllegalActionError) -> None:
        if not self._forfeits:
            raise error
        if not self._warned:
            warnings.warn(f"{error} That forfeits the episode; choose from the action mask.", stacklevel=4)
        self._warned = True
        self.arena.forfeit(rows, self.episodes["seat"][rows], forfeit_stake(self._reward, self.rules))

    def _play_opponents(self) -> None:
        try:
            self.arena.run()
        except BaseException:  # Or the learner's next action would be played from an opponent's seat.
            self._abandon()
            raise

    def _abandon(self) -> None:
        """Nothing more is played until the next reset."""
        self.arena.abandon()
        self.started = False


class SlotGames(LearnerGames):
    """The games of `Rummy500Moves-v0`. The learner chooses among the slots that `observe` showed it last."""

    def __init__(
        self,
        size: int,
        slots: int = DEFAULT_SLOTS,
        features: int | None = None,
        skip_forced: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(size, skip_forced=checked("skip_forced", bool, skip_forced), **options)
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
