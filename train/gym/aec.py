"""The slots of `Rummy500Moves-v0` for every seat, as a PettingZoo AEC environment."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from rummy500.agents.decisions import decision_of
from rummy500.agents.features.versions import chosen_version
from rummy500.agents.slots import DEFAULT_SLOTS, NEXT_PAGE, Page, SlotLayout, empty_slot
from rummy500.env.engine.actions import NO_ACTION
from rummy500.env.engine.state import Array
from rummy500.env.environments.aec import Rummy500Env
from rummy500.env.environments.options import illegal_forfeits
from rummy500.env.errors import IllegalActionError, Rummy500Error, whole_number
from rummy500.env.games.game import Game, View, view_history
from rummy500.env.games.history import MoveLog
from rummy500.env.rules import Rules
from rummy500.env.support.validation import checked


class MovesAecEnv(AECEnv):
    """It plays in an `env()` of its own. A step here may be none there, by turning the page, or several forced ones."""

    metadata: ClassVar[dict[str, Any]] = Rummy500Env.metadata | {"name": "rummy500_moves_v0"}

    def __init__(self, inner: Rummy500Env, layout: SlotLayout, skip_forced: bool, forfeits: bool) -> None:
        super().__init__()
        self._inner = inner
        self._layout = layout
        self._skip_forced = skip_forced
        self._forfeits = forfeits
        self.render_mode = inner.render_mode
        self.possible_agents = inner.possible_agents.copy()
        self.agents: list[str] = []
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=layout.observation_space(), action_mask=spaces.Box(0, 1, (layout.slots,), np.int8)
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(layout.slots) for agent in self.possible_agents}
        self.state_space = inner.state_space
        blank: dict[str, Any] = layout.observation_space().sample()
        self._blank = {key: np.zeros_like(part) for key, part in blank.items()}
        self._page_number = 0
        self._page: Page | None = None  # The mover's. None once no move is left to make.

    @property
    def rules(self) -> Rules:
        return self._inner.rules

    @property
    def game(self) -> Game:
        """A copy of the whole game, hidden cards included."""
        return self._inner.game

    def view(self, agent: str | None = None) -> View:
        """What an agent may know; by default, the agent to move."""
        return self._inner.view(agent)

    def state(self) -> Array:
        return self._inner.state()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start an episode, from `options["position"]` if given. Later resets follow from the last seed."""
        self._inner.reset(seed, options)
        self.agents = self._inner.agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._play_forced()
        self._accumulate_rewards()
        self._show(page_number=0)

    def observe(self, agent: str) -> dict[str, Any]:
        """Only the mover has moves and a state. The others get zeros, and their history."""
        view = self._inner.view(agent)
        if self._page is not None and agent == self.agent_selection:
            observation = {key: part[0].copy() for key, part in self._page.observation.items()}
            mask = self._page.masks[0]
        else:
            observation = {key: part.copy() for key, part in self._blank.items()}
            mask = np.zeros(self._layout.slots, np.int8)
        if self._layout.history:
            log = MoveLog.of([view_history(view)], self.rules.players)
            row = np.zeros(1, np.int64)
            observation["history"] = log.latest(row, row + view.seat, self._layout.history)[0]
        return {"observation": observation, "action_mask": mask}

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._check_running()
        observation, reward, terminated, truncated, info = super().last(observe)
        return observation, reward, terminated, truncated, info.copy()

    def step(self, action: Any) -> None:
        self._check_running()
        agent = self.agent_selection
        if self._page is None or self.terminations[agent] or self.truncations[agent]:  # A wrapper can end it too.
            if action is not None:
                raise IllegalActionError("The episode is over, so the only action left is None.", "match_over")
            self._remove_finished_agent()
            return
        chosen = self._action_in(self._page, action)
        self.rewards = dict.fromkeys(self.agents, 0.0)  # A new dictionary, since the caller may have kept the last.
        self._cumulative_rewards[agent] = 0.0
        if chosen == NEXT_PAGE:
            self._show(self._page_number + 1)
            return
        self._play(chosen)
        self._play_forced()
        self._accumulate_rewards()
        self._show(page_number=0)

    def render(self) -> str | Array | None:
        self._inner.render_mode = self.render_mode
        return self._inner.render()

    def close(self) -> None:
        """Nothing is held open."""

    def _check_running(self) -> None:
        if not self.agents:
            raise Rummy500Error("No episode is running. Call reset() first.")

    def _remove_finished_agent(self) -> None:
        self._page = None
        # PettingZoo deletes the agent from each of these in place, and the caller may have kept them.
        for name in ("agents", "rewards", "terminations", "truncations", "infos"):
            setattr(self, name, getattr(self, name).copy())
        self._was_dead_step(None)

    def _action_in(self, page: Page, slot: Any) -> int | None:
        """None forfeits in `env()`."""
        if slot is None and self._forfeits:
            return None
        slot = whole_number("An action", slot, 0, self._layout.slots - 1, IllegalActionError)
        action = int(page.actions[0, slot])
        if action == NO_ACTION and not self._forfeits:
            raise empty_slot(slot, page.actions[0])
        return None if action == NO_ACTION else action

    def _play(self, action: int | None) -> None:
        self._inner.step(action)
        for agent, reward in self._inner.rewards.items():
            self.rewards[agent] += reward

    def _play_forced(self) -> None:
        while self._skip_forced and not self._ended() and len(legal := self._inner.view().legal_actions()) == 1:
            self._play(legal[0])

    def _ended(self) -> bool:
        return any(self._inner.terminations.values()) or any(self._inner.truncations.values())

    def _show(self, page_number: int) -> None:
        self.agent_selection = self._inner.agent_selection
        self.terminations = self._inner.terminations.copy()
        self.truncations = self._inner.truncations.copy()
        self._page_number = page_number
        self._page = None
        self.infos = {agent: {"actions": np.full(self._layout.slots, NO_ACTION, np.int64)} for agent in self.agents}
        if not self._ended():
            features = decision_of(self._inner.view()).features(self._layout.features)
            self._page = self._layout.page(features, np.array([page_number], np.int64), None)
            self.infos[self.agent_selection]["actions"][:] = self._page.actions[0]


def moves_env(
    *,
    slots: int = DEFAULT_SLOTS,
    features: int | None = None,
    history: int = 0,
    skip_forced: bool = False,
    illegal: str = "raise",
    **options: Any,
) -> MovesAecEnv:
    """The AEC environment in which an action is a slot. It also takes the options of `env()`."""
    inner = Rummy500Env(illegal=illegal, **options)
    layout = SlotLayout(slots, chosen_version(features, inner.rules), history)
    return MovesAecEnv(inner, layout, checked("skip_forced", bool, skip_forced), illegal_forfeits(illegal))
