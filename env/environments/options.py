"""The options that the environments share: the episode, the reward, illegal moves and rendering."""

from typing import Any

from gymnasium import logger

from rummy500.env.engine.episodes import WIN
from rummy500.env.engine.state import Array
from rummy500.env.errors import as_whole_number, one_of
from rummy500.env.games.game import Game, open_scene
from rummy500.env.rules import Rules

EPISODES = ("match", "round")  # Both in the order of the engine's codes.
REWARDS = ("win", "points", "margin")
RENDER_MODES = ("ansi", "human", "rgb_array")
FRAMES_A_SECOND = 2


def episode_code(episode: str) -> int:
    return EPISODES.index(one_of("episode", episode, EPISODES))


def reward_code(reward: str) -> int:
    return REWARDS.index(one_of("reward", reward, REWARDS))


def illegal_forfeits(illegal: str) -> bool:
    return one_of("illegal", illegal, ("raise", "forfeit")) == "forfeit"


def forfeit_stake(reward: int, rules: Rules) -> float:
    """What an illegal move costs, where it forfeits: 1, or in points the match's target."""
    return 1.0 if reward == WIN else float(rules.target)


def is_move(action: Any) -> bool:
    """Whether a refused action may forfeit: a whole number, or None for passing. Any other type is the caller's bug."""
    return action is None or as_whole_number(action) is not None


def checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else one_of("render_mode", mode, RENDER_MODES)


def render_game(game: Game, mode: str | None) -> str | Array | None:
    """The whole table, with every hand face up: as text, printed, or as a picture."""
    if mode is None:
        logger.warn("render() shows nothing without a render_mode. Choose from: %s.", ", ".join(RENDER_MODES))
    if mode == "rgb_array":
        from rummy500.env.drawing.picture import picture  # Pillow takes a while to import.

        return picture(open_scene(game))
    if mode == "human":
        print(game, end="\n\n")
    return str(game) if mode == "ansi" else None
