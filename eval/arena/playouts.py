"""Playing many given games to their end, which is what a search of one's own is made of."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rummy500.env.engine.state import GAME, Array
from rummy500.env.engine.streams import new_streams
from rummy500.env.environments.batch import whole_actions
from rummy500.env.environments.options import episode_code, reward_code
from rummy500.env.errors import IllegalActionError, Rummy500Error, checked_seed, plain, shown
from rummy500.env.games.arrays import joined_records
from rummy500.env.games.game import Game, game_records, view_history
from rummy500.env.games.refusals import checked_action, refusal
from rummy500.eval.arena.loop import Arena
from rummy500.eval.arena.seating import AgentLike, seated

_CALLER, _AGENT = range(2)
_AGENT_SEED_BITS = 32


def playout(
    games: Sequence[Game],
    agent: AgentLike = "svaer",
    *,
    actions: ArrayLike | None = None,
    episode: str = "round",
    reward: str = "margin",
    seed: int | None = 0,
) -> Array:
    """Play copies of the games to the episode's end, with the agent in every seat. Returns games × seats rewards.

    `actions` has a first move for each game. `episode` and `reward` are as in the environments.
    """
    games = plain(games)
    _check_games(games)
    rules = games[0].rules
    seed = checked_seed(seed)
    adapter = seated(agent, rules, seed % 2**_AGENT_SEED_BITS)
    streams = new_streams(seed, len(games)).reshape(-1, 1)
    arena = Arena(rules, [None, adapter], streams, episode_code(episode), reward_code(reward))
    rows = np.arange(len(games), dtype=np.int64)
    records = joined_records(GAME, map(game_records, games))
    arena.place(rows, records, [view_history(game.view()) for game in games])
    if actions is not None:
        arena.seat(rows, _CALLER)
        arena.run()
    arena.seat(rows, _AGENT)
    if actions is not None:
        arena.play(rows, _checked_actions(arena, rows, actions))
    arena.run()
    return arena.take_rewards(rows)


def _check_games(games: Sequence[Game]) -> None:
    if not isinstance(games, Sequence) or not games or not all(isinstance(game, Game) for game in games):
        raise Rummy500Error(f"playout takes a list of one or more games, such as view.sample(), not {shown(games)}.")
    if len({game.rules for game in games}) > 1:
        raise Rummy500Error("The games of one playout must share their rules. Make a call for each rule set.")
    for index, game in enumerate(games):
        if game.view().phase == "over":
            raise Rummy500Error(f"Game {index} is over. Give the game before its last move, and the move in actions.")


def _checked_actions(arena: Arena, rows: Array, actions: ArrayLike) -> Array:
    moves = whole_actions(actions, len(rows))
    for index in np.flatnonzero(~arena.are_legal(rows, moves)).tolist():
        error = refusal(arena.game(index).view(), checked_action(int(moves[index]), f"Game {index}'s action"))
        raise IllegalActionError(f"Game {index}: {error}", error.rule)
    return moves
