"""The options that the environments share."""

from rummy500.env.errors import one_of

EPISODES = ("match", "round")  # Both in the order of the engine's codes.
REWARDS = ("win", "points", "margin")


def episode_code(episode: str) -> int:
    return EPISODES.index(one_of("episode", episode, EPISODES))


def reward_code(reward: str) -> int:
    return REWARDS.index(one_of("reward", reward, REWARDS))
