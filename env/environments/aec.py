"""The PettingZoo AEC environment."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.episodes import MATCH, ROUND
from rummy500.env.engine.rounds import NEXT_EPISODE_BRANCH
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import derive_seeds
from rummy500.env.environments.options import (
    FRAMES_A_SECOND,
    RENDER_MODES,
    checked_render_mode,
    episode_code,
    forfeit_stake,
    illegal_forfeits,
    is_move,
    render_game,
    reward_code,
)
from rummy500.env.errors import (
    IllegalActionError,
    Rummy500Error,
    checked_seed,
    plain,
    shown,
    unknown,
    whole_number,
)
from rummy500.env.games.calls import ROUND_ENDED, game_observe, round_rewards
from rummy500.env.games.game import Game, View, game_records, play_move
from rummy500.env.observations.layout import observation_bounds, observation_size
from rummy500.env.rules import Rules, RulesSource

_FLOAT32 = np.dtype(np.float32)
_INT8 = np.dtype(np.int8)
_MOST_CYCLES = 2**63 - 1


class Rummy500Env(AECEnv):
    """500 for PettingZoo. It does its own order checks, since the usual wrappers cost more than a step."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "rummy500_v0",
        "render_modes": list(RENDER_MODES),
        "is_parallelizable": False,
        "render_fps": FRAMES_A_SECOND,
    }

    def __init__(
        self,
        rules: RulesSource = "danish",
        players: int | None = None,
        episode: str = "match",
        reward: str = "win",
        render_mode: str | None = None,
        illegal: str = "raise",
        max_cycles: int | None = None,
    ) -> None:
        super().__init__()
        self.rules = Rules.load(rules, players)
        self.render_mode = checked_render_mode(render_mode)
        self._episode = episode_code(episode)
        self._reward = reward_code(reward)
        self._forfeits = illegal_forfeits(illegal)
        self.max_cycles = None if max_cycles is None else whole_number("max_cycles", max_cycles, 1, _MOST_CYCLES)
        self._names = tuple(f"player_{seat}" for seat in range(self.rules.players))
        self.possible_agents = list(self._names)
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self._names)}
        self._no_rewards = dict.fromkeys(self._names, 0.0)
        self._size = observation_size(self.rules.players)
        self._make_spaces()
        self._game: Game | None = None
        self._next_seed: int | None = None
        self._ended = False
        self._turns = 0

    def _make_spaces(self) -> None:
        low, high = observation_bounds(self.rules.players)
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(low, high), action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8)
            )
            for agent in self._names
        }
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in self._names}
        self.state_space = spaces.Box(np.tile(low, self.rules.players), np.tile(high, self.rules.players))

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[self._names[self._seat(agent)]]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[self._names[self._seat(agent)]]

    def _started(self) -> Game:
        if self._game is None:
            raise Rummy500Error("The environment has no game yet. Call reset() first.")
        return self._game

    def _seat(self, agent: str) -> int:
        try:
            return self._seats[plain(agent)]
        except (KeyError, TypeError):
            raise Rummy500Error(unknown("agent", agent, self._names)) from None

    @property
    def game(self) -> Game:
        """A copy of the whole game, hidden cards included."""
        return self._started().clone()

    def view(self, agent: str | None = None) -> View:
        """What an agent may know; by default, the agent to move. Our own agents act on this."""
        return self._started().view(None if agent is None else self._seat(agent))

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start an episode, from `options["position"]` if given. Later resets follow from the last seed."""
        seed = checked_seed(self._next_seed if seed is None else seed)
        if not isinstance(options, Mapping | None):
            raise Rummy500Error(f'options must be a dictionary, like {{"position": ...}}, not {shown(options)}.')
        position = (options or {}).get("position")
        self._game = Game(self.rules, seed) if position is None else Game.from_position(self.rules, position, seed)
        self._next_seed = int(derive_seeds(seed, 1, NEXT_EPISODE_BRANCH)[0])
        self._ended = False
        self._turns = 0
        self.agents = list(self._names)
        self.agent_selection = self.agents[self._game.current_player]
        self._skip_agent_selection = None
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Array]:
        # This and `step` call as few methods as they can: each call is a few percent of a step.
        game = self._game or self._started()
        try:
            seat = self._seats[agent]
        except (KeyError, TypeError):
            seat = self._seat(agent)
        observation = np.empty(self._size, _FLOAT32)
        mask = np.empty(ACTION_COUNT, _INT8)
        game_observe(game_records(game), seat, observation, mask)
        if self._ended:
            mask[:] = 0
        return {"observation": observation, "action_mask": mask}

    def state(self) -> Array:
        """Every seat's observation in seat order, which together show all the hands."""
        return np.concatenate([self.observe(agent)["observation"] for agent in self._names])

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        self._started()
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def last(self, observe: bool = True) -> tuple[dict[str, Array] | None, float, bool, bool, dict[str, Any]]:
        if not self.agents:
            raise Rummy500Error("No episode is running. Call reset() first.")
        agent = self.agent_selection
        observation = self.observe(agent) if observe else None
        return (
            observation,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent].copy(),
        )

    def step(self, action: Any) -> None:
        game = self._game or self._started()
        if type(action) is np.int64:  # What samplers give. The general check is slow.
            action = int(action)
        if self._ended:
            self._step_finished_agent(action)
            return
        agent = self.agent_selection
        try:
            outcome = play_move(game, action)
        except IllegalActionError:
            if action is None and (self.terminations[agent] or self.truncations[agent]):  # A wrapper has ended it.
                self._ended = True
                self._step_finished_agent(None)
                return
            if not (self._forfeits and is_move(action)):
                raise
            self._forfeit(agent)
            return
        self._cumulative_rewards[agent] = 0.0
        round_ended = outcome == ROUND_ENDED
        if round_ended:
            self._finish_round(game)
        else:
            self.rewards = self._no_rewards.copy()
            self.agent_selection = self._names[outcome]
        if self.max_cycles is not None and (round_ended or self.agent_selection != agent):
            self._count_turn(self.max_cycles)
        if self.render_mode == "human":
            self.render()

    def _count_turn(self, max_cycles: int) -> None:
        """A cycle is a turn for each seat, however many moves they take."""
        self._turns += 1
        if self._turns >= max_cycles * self.rules.players and not self._ended:
            self._end(truncated=True)

    def _step_finished_agent(self, action: Any) -> None:
        if not self.agents:
            raise Rummy500Error("The episode is over. Call reset().")
        if action is not None:
            raise IllegalActionError("The episode is over, so the only action left is None.", "match_over")
        # PettingZoo empties these in place, and the caller may have kept them, as in `log.append(env.rewards)`.
        self.agents = self.agents.copy()
        self.rewards = self.rewards.copy()
        self.terminations = self.terminations.copy()
        self.truncations = self.truncations.copy()
        self.infos = self.infos.copy()
        self._was_dead_step(None)

    def _pay(self, rewards: list[float]) -> None:
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self._accumulate_rewards()

    def _end(self, truncated: bool) -> None:
        self._ended = True
        self.terminations = dict.fromkeys(self.agents, not truncated)
        self.truncations = dict.fromkeys(self.agents, truncated)

    def _finish_round(self, game: Game) -> None:
        finished = game.last_round or game
        rewards = np.empty(self.rules.players, np.float32)
        round_rewards(game_records(finished), self._episode, self._reward, rewards)
        self._pay(rewards.tolist())
        if self._episode == ROUND:
            self._game = finished
        if self._episode == ROUND or game.over:
            self._end(truncated=self._episode == MATCH and game.winner is None)
        self.agent_selection = self._names[self._started().current_player]

    def _forfeit(self, agent: str) -> None:
        """The others share what the offender loses."""
        stake = forfeit_stake(self._reward, self.rules)
        self._cumulative_rewards[agent] = 0.0
        self._pay([-stake if other == agent else stake / (len(self.agents) - 1) for other in self.agents])
        self._end(truncated=False)

    def render(self) -> str | Array | None:
        return render_game(self._started(), self.render_mode)

    def close(self) -> None:
        """Nothing is held open."""


raw_env = Rummy500Env


def env(
    rules: RulesSource = "danish",
    players: int | None = None,
    episode: str = "match",
    reward: str = "win",
    render_mode: str | None = None,
    illegal: str = "raise",
    max_cycles: int | None = None,
) -> Rummy500Env:
    """The AEC environment. `rules` is a preset's name, a TOML file, a dictionary or `Rules`."""
    return Rummy500Env(rules, players, episode, reward, render_mode, illegal, max_cycles)
