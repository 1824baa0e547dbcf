"""The options that the environments share."""

from typing import Any

from rummy500.env.engine.episodes import WIN
from rummy500.env.errors import as_whole_number, one_of
from rummy500.env.rules import Rules

EPISODES = ("match", "round")  # Both in the order of the engine's codes.
REWARDS = ("win", "points", "margin")


def episode_code(episode: str) -> int:
    return EPISODES.index(one_of("episode", episode, EPISODES))


def reward_code(reward: str) -> int:
    return REWARDS.index(one_of("reward", reward, REWARDS))


def forfeit_stake(reward: int, rules: Rules) -> float:
    """What an illegal move costs, where it forfeits: 1, or in points the match's target."""
    return 1.0 if reward == WIN else float(rules.target)


def is_move(action: Any) -> bool:
    """Whether a refused action may forfeit: a whole number, or None for passing. Any other type is the caller's bug."""
    return action is None or as_whole_number(action) is not None
