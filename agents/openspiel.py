"""Our agents as OpenSpiel bots, and OpenSpiel's bots and policies as our agents."""

import contextlib
import dataclasses
import functools
import os
import random
from collections import Counter, deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from rummy500.agents.adapter import Adapter, own_name
from rummy500.agents.interface import AnyAgent, is_agent
from rummy500.agents.moves import mover_records
from rummy500.agents.names import load_agent
from rummy500.env.chance.episode import Episode, Opening
from rummy500.env.chance.resampling import cards_of, episode_from_view, upcard_of
from rummy500.env.engine.actions import DRAW_STOCK
from rummy500.env.environments.options import episode_code, reward_code
from rummy500.env.errors import Rummy500Error, checked_seed, shown
from rummy500.env.formats.notation import card_id
from rummy500.env.games.game import View, view_history
from rummy500.env.openspiel import Rummy500Game, Rummy500State, pyspiel, replayed_state
from rummy500.env.rules import Rules
from rummy500.env.support.files import StrPath

__all__ = ["AgentBot", "OpenSpielAgent"]

_REMEMBERED = 4096  # Decisions. Those of many games may come between two of one seat.


class AgentBot(pyspiel.Bot):
    """One of our agents, or its name, as a bot for any seat. The agent gets only its seat's view."""

    def __init__(self, agent: AnyAgent | StrPath, seed: int | None = None) -> None:
        pyspiel.Bot.__init__(self)
        if isinstance(agent, str | os.PathLike):
            agent = load_agent(agent, seed)
        if not is_agent(agent):
            raise Rummy500Error(f"{shown(agent)} is not an agent. Give a name, or an object with a method act(view).")
        self._adapter = Adapter(agent)

    def step(self, state: Rummy500State) -> int:
        if not isinstance(state, Rummy500State) or not state.is_player_node():
            raise Rummy500Error("A bot needs a state of rummy500 in which a player is to move.")
        return self._adapter.act(state.view())

    def restart_at(self, state: Rummy500State) -> None:
        """The state holds all that the agent is told, so there is nothing to restart."""

    def __reduce__(self) -> tuple[Any, ...]:
        return AgentBot, (self._adapter.agent,)


def is_bot_or_policy(thing: object) -> bool:
    """OpenSpiel's policies in Python and in C++ share only a method."""
    return not isinstance(thing, type) and (isinstance(thing, pyspiel.Bot) or hasattr(thing, "action_probabilities"))


class _Memory(NamedTuple):
    """What a seat saw at its latest decision, and what a later view will no longer tell."""

    view: View
    upcard: int
    cards: list[int]  # Those that it was dealt and has drawn.


class OpenSpielAgent:
    """An agent from an OpenSpiel bot or policy, or from a list with one for each of OpenSpiel's players.

    At each decision the bot gets a state with its seat's information state, in which the hidden cards are sampled.
    That is a state of `game`, which by default is the policy's own, or else a round under the rules in force.
    """

    def __init__(self, player: Any, game: Rummy500Game | None = None, seed: int | None = None) -> None:
        self._players = list(player) if isinstance(player, Sequence) else [player]
        if not self._players or not all(map(is_bot_or_policy, self._players)):
            raise Rummy500Error(f"Give an OpenSpiel bot or policy, or a list of them, not {shown(player)}.")
        if any(isinstance(each, pyspiel.ISMCTSBot | pyspiel.MCTSBot) for each in self._players):
            raise Rummy500Error(
                "OpenSpiel's searches in C++ crash on a game written in Python. "
                "Use open_spiel.python.algorithms.ismcts or mcts."
            )
        self._game = getattr(self._players[0], "game", None) if game is None else game
        if not isinstance(self._game, Rummy500Game | None):
            raise Rummy500Error(f'The game must come from pyspiel.load_game("rummy500"), and not be {self._game}.')
        self.name = own_name(self._players[0])
        self._generator = random.Random(checked_seed(seed))
        self._rounds: dict[Rules, Rummy500Game] = {}
        self._memories: deque[_Memory] = deque(maxlen=_REMEMBERED)  # The newest first.

    def act(self, view: View) -> int:
        mover_records(view)
        game = self._game_for(view.rules)
        episode = self._episode(game, view)
        self._memories.appendleft(_Memory(view, upcard_of(episode), cards_of(episode, view.seat)))
        # The cards are dealt from the seat that begins, so the same actions fit a round that player 0 begins.
        opening = Opening() if game.episode == "round" else episode.opening
        return self._choose(replayed_state(game, episode.actions, opening))

    def _episode(self, game: Rummy500Game, view: View) -> Episode:
        """With the cards of the seat's previous decision, if a remembered one leads to this view."""
        kind = episode_code(game.episode)
        sampled = functools.partial(episode_from_view, view, kind, reward_code(game.reward), self._generator)
        for memory in self._memories.copy():  # Another thread may add to them.
            if (drawn := _drawn_since(memory.view, view)) is not None:
                with contextlib.suppress(Rummy500Error):  # It was a game with the same hand, but other cards.
                    return sampled(memory.upcard, memory.cards + drawn)
        return sampled(None, None)

    def _game_for(self, rules: Rules) -> Rummy500Game:
        if len(self._players) not in (1, rules.players):
            raise Rummy500Error(f"Give one bot or policy, or one for each of {rules.players} players.")
        if self._game is None:
            if rules not in self._rounds:
                self._rounds[rules] = Rummy500Game(rules.to_dict())
            return self._rounds[rules]
        own = self._game.rules
        if self._game.episode == "round":  # How a match ends makes no difference to a round.
            own = dataclasses.replace(own, target=rules.target, max_rounds=rules.max_rounds)
        if own != rules:
            raise Rummy500Error(f"Its game is ({self._game.rules}), and not ({rules}). Pass rules=game.rules.")
        return self._game

    def _choose(self, state: Rummy500State) -> int:
        legal = state.legal_actions()
        if len(legal) == 1:
            return legal[0]
        player = self._players[state.current_player() % len(self._players)]
        if isinstance(player, pyspiel.Bot):
            return _step(player, state)
        policy = player.action_probabilities(state)
        return self._generator.choices(list(policy), list(policy.values()))[0]


def _drawn_since(earlier: View, view: View) -> list[int] | None:
    """What the seat has drawn from the stock. None unless the view is the earlier decision again, or the next one."""
    if not view_history(view).startswith(view_history(earlier)) or view.seat != earlier.seat:
        return None
    if view.rules != earlier.rules or view.scores != earlier.scores:
        return None
    own_moves = [action for seat, action in view.history[len(earlier.history) :] if seat == view.seat]
    if len(own_moves) != 1 or own_moves[0] not in earlier.legal_actions():
        return [] if view == earlier and not own_moves else None
    if own_moves[0] == DRAW_STOCK:
        drawn = Counter(view.hand) - Counter(earlier.hand)
        fits = drawn.total() == len(view.hand) - len(earlier.hand) == 1
        return list(map(card_id, drawn)) if fits else None
    game = earlier.sample(0)
    game.apply(own_moves[0])
    return [] if game.view(view.seat).hand == view.hand else None


def _step(bot: pyspiel.Bot, state: Rummy500State) -> int:
    """The hidden cards are new at every decision, so a bot that keeps a state of its own must restart."""
    in_cpp = type(bot) is pyspiel.Bot
    if in_cpp or type(bot).restart_at is not pyspiel.Bot.restart_at:
        bot.restart_at(state)
    # A bot that was made for another player sees no legal action, and one in C++ would then crash the process.
    if hasattr(bot, "player_id"):
        own_seat = bot.player_id() == state.current_player()
    else:
        own_seat = not (in_cpp and bot.provides_policy()) or bool(bot.get_policy(state))
    if not own_seat:
        raise Rummy500Error(
            f"This bot was not made for player {state.current_player()}. "
            "Give one for each player, as in OpenSpielAgent([bot_0, bot_1])."
        )
    return bot.step(state)
