"""Importing this module registers the game `rummy500` with OpenSpiel. `docs/openspiel.md` describes it."""

import itertools
import random
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from rummy500.env.chance.bounds import bounds
from rummy500.env.chance.episode import CHANCE, EVERYONE, FINISHED, OUTCOME_CARDS, Episode, Opening
from rummy500.env.chance.resampling import resampled
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.episodes import POINTS, ROUND
from rummy500.env.engine.state import MAX_SEATS, Array
from rummy500.env.environments.options import EPISODES, REWARDS, episode_code, reward_code
from rummy500.env.errors import Rummy500Error, checked_seed, whole_number
from rummy500.env.formats.notation import CARD_NAMES, action_name
from rummy500.env.games.game import Game, View
from rummy500.env.observations.layout import observation_layout, observation_size
from rummy500.env.rules import Rules, all_fields

try:
    import pyspiel
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        'This needs OpenSpiel. Install the openspiel extra: run pip install ".[openspiel]" in a clone.', name="pyspiel"
    ) from missing

__all__ = ["Rummy500Game", "Rummy500State"]

# OpenSpiel fills in one default for each parameter that was left out, but a rule's default depends on the preset.
# It adds them after the given ones, in sorted order, so this one, which sorts first, marks where they begin.
_MARK = "_defaults"
_PARAMETERS = {_MARK: "", "episode": "round", "reward": "margin"} | all_fields(Rules())
_LONGEST = 2**30 - 1  # OpenSpiel adds two lengths in 32 bits.
_PLAYER_IDS = {CHANCE: int(pyspiel.PlayerId.CHANCE), FINISHED: int(pyspiel.PlayerId.TERMINAL)}


def _game_type(zero_sum: bool) -> pyspiel.GameType:
    kinds = pyspiel.GameType
    return pyspiel.GameType(
        short_name="rummy500",
        long_name="500 Rum",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=MAX_SEATS,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
    )


def _given(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters without the defaults that OpenSpiel has added."""
    before_mark = set(itertools.takewhile(lambda name: name != _MARK, parameters))
    return {name: value for name, value in parameters.items() if name in before_mark or value != _PARAMETERS.get(name)}


class Rummy500Game(pyspiel.Game):
    """What `pyspiel.load_game("rummy500(preset=pagat,players=3)")` returns. It has the `rules` and the `episode`."""

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        given = _given(params or {})
        kind = episode_code(given.pop("episode", "round"))
        reward = reward_code(given.pop("reward", "margin" if kind == ROUND else "win"))
        self.rules = rules = Rules.load(given)
        self.episode = EPISODES[kind]
        self.reward = REWARDS[reward]
        self._bounds = bounds(rules, kind, reward)
        self._start = Episode(rules, kind, reward, Opening())
        info = pyspiel.GameInfo(
            num_distinct_actions=ACTION_COUNT,
            max_chance_outcomes=len(OUTCOME_CARDS),
            num_players=rules.players,
            min_utility=-self._bounds.reward,
            max_utility=self._bounds.reward,
            utility_sum=None if reward == POINTS else 0.0,
            max_game_length=min(self._bounds.moves, _LONGEST),
        )
        named = {"preset": rules.name, "players": rules.players, "episode": self.episode, "reward": self.reward}
        super().__init__(_game_type(zero_sum=reward != POINTS), info, named | rules.house)

    def new_initial_state(self) -> "Rummy500State":
        return Rummy500State(self, self._start.copy())

    def max_chance_nodes_in_history(self) -> int:
        return min(self._bounds.cards, _LONGEST)

    def make_py_observer(self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None) -> Any:
        """A seat's observation or information state, or the public history. None for any other type."""
        if isinstance(iig_obs_type, Mapping):  # When it names no type, OpenSpiel's C++ gives the parameters first.
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise Rummy500Error(f"An observation of rummy500 takes no parameters. Leave out {', '.join(params)}.")
        wanted = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if wanted.public_info and wanted.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return _Recall(private=True) if wanted.perfect_recall else _Observer(self.rules.players)
        if wanted.public_info and wanted.private_info == pyspiel.PrivateInfoType.NONE and wanted.perfect_recall:
            return _Recall(private=False)
        return None

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickling imports this module, so a new process need not register the game first."""
        return Rummy500Game, (self.get_parameters(),)


class Rummy500State(pyspiel.State):
    """An OpenSpiel state that can also give our `view` and our `Game`."""

    def __init__(self, game: Rummy500Game, episode: Episode) -> None:
        super().__init__(game)
        self._episode = episode

    def current_player(self) -> int:
        return _PLAYER_IDS.get(self._episode.player, self._episode.player)

    def is_terminal(self) -> bool:
        return self._episode.player == FINISHED

    def is_chance_node(self) -> bool:
        return self._episode.player == CHANCE

    def returns(self) -> list[float]:
        return self._episode.returns

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if not self.is_chance_node():
            raise Rummy500Error("This is no chance node. Ask for legal_actions() instead.")
        return self._episode.chances()

    def _legal_actions(self, _player: int) -> list[int]:
        return self._episode.legal_actions()

    def _apply_action(self, action: int) -> None:
        self._episode.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player != _PLAYER_IDS[CHANCE]:
            return action_name(action)
        return CARD_NAMES[OUTCOME_CARDS[whole_number("A card", action, 0, len(OUTCOME_CARDS) - 1)]]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "Rummy500State":
        """A state with a whole history, which the player cannot tell from this one. `sampler` seeds the choice."""
        episode = resampled(self._episode, self._seat(player), random.Random(sampler()))
        return replayed_state(self.get_game(), episode.actions, episode.opening)

    def view(self, player: int | None = None) -> View:
        """What our agents act on; by default, that of the player to move."""
        self._require_hands()
        episode = self._episode
        return episode.view(self._seat(episode.table["player"] if player is None else player))

    def to_game(self, seed: int | None = None) -> Game:
        """A `Game` with all these cards, hidden ones too. The seed shuffles the stock, and deals later rounds."""
        if self.is_chance_node():
            raise Rummy500Error("A Game cannot wait for a card. Apply one of chance_outcomes() first.")
        return self._episode.game(checked_seed(seed))

    def _seat(self, player: int) -> int:
        return whole_number("player", player, 0, self._episode.rules.players - 1)

    def _require_hands(self) -> None:
        if self._episode.dealing:
            raise Rummy500Error("There is no view before the cards are dealt. Apply chance outcomes first.")

    def __str__(self) -> str:
        episode = self._episode
        cards = " ".join(CARD_NAMES[card] for _, card in episode.dealt)
        if episode.dealing:
            return f"{episode.recall(EVERYONE)}\ndealt so far: {cards}"
        return str(episode.game(0)) + "\nA card is being drawn from the stock." * self.is_chance_node()

    def __reduce__(self) -> tuple[Any, ...]:
        return replayed_state, (self.get_game(), self._episode.actions, self._episode.opening)

    def __deepcopy__(self, _memo: object = None) -> "Rummy500State":
        return self.clone()

    __copy__ = __deepcopy__


def replayed_state(game: Rummy500Game, actions: Iterable[int], opening: Opening) -> Rummy500State:
    """The state after these actions. OpenSpiel keeps the history itself, so they must go through `apply_action`."""
    start = game._start
    episode = start.copy() if opening == start.opening else Episode(start.rules, start.kind, start.reward, opening)
    state = Rummy500State(game, episode)
    for action in actions:
        state.apply_action(action)
    return state


class _Observer:
    """What a seat sees now: the observation of our environments, and the text of its view."""

    def __init__(self, players: int) -> None:
        self.tensor = np.zeros(observation_size(players), np.float32)
        self.dict = {name: self.tensor[part] for name, part in observation_layout(players).items()}

    def set_from(self, state: Rummy500State, player: int) -> None:
        self.tensor[:] = 0 if state._episode.dealing else state.view(player).observe()[0]

    def string_from(self, state: Rummy500State, player: int) -> str:
        return "The cards are being dealt." if state._episode.dealing else str(state.view(player))


class _Recall:
    """All that has happened, as a seat saw it or as everyone did. It has no bound on its size, and so no tensor."""

    tensor = None

    def __init__(self, private: bool) -> None:
        self._private = private
        self.dict: dict[str, Array] = {}

    def set_from(self, state: Rummy500State, player: int) -> None:
        """There is no tensor to fill."""

    def string_from(self, state: Rummy500State, player: int) -> str:
        if not self._private:
            return state._episode.recall(EVERYONE)
        return f"seat {player}\n{state._episode.recall(state._seat(player))}"


pyspiel.register_game(_game_type(zero_sum=True), Rummy500Game)
