"""Refuses at the start a run that would run out of memory later."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import psutil
import torch

from rummy500.agents.features.versions import feature_set
from rummy500.agents.trained.weights import CARDS, PLAIN
from rummy500.env import ACTION_COUNT, Rummy500Error
from rummy500.env.observations.layout import observation_size
from rummy500.train.run.config import Config

_FLOAT = 4
_MOVES_A_DECISION = 5  # About the fewest of any preset, so that a run which would fit is not refused.
_CARDS_A_DECISION = 9  # Likewise, of those that the network for cards works on.
_DECISIONS_A_MOVE = 0.7  # The others are forced.
_GAME_BYTES = 7000
_GRADIENT_LAYERS = 2  # Held at once in the backward pass, beside every layer's outputs.
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_ADVICE = "Raise --minibatches, or lower --games, --steps or --width."


def _experience_bytes(config: Config) -> float:
    settings = config.settings
    features = feature_set(settings.features)
    numbers = _MOVES_A_DECISION * features.moves.size + 2 * features.state.size + features.hidden_size
    if not config.design.reads_features:
        numbers = observation_size(config.tables[0].players)
    return settings.games * (_GAME_BYTES + settings.steps * _DECISIONS_A_MOVE * numbers * _FLOAT)


def _minibatch_bytes(config: Config) -> float:
    settings = config.settings
    layers = settings.depth + _GRADIENT_LAYERS
    numbers = layers * settings.width * _MOVES_A_DECISION
    if settings.network == PLAIN:
        numbers = layers * settings.width + 2 * ACTION_COUNT
    if settings.network == CARDS:
        numbers = layers * settings.width * _CARDS_A_DECISION
    numbers = max(numbers, layers * settings.critic_width)
    return settings.games * settings.steps * _DECISIONS_A_MOVE / settings.minibatches * numbers * _FLOAT


def free_memory() -> float:
    """What the machine has free, or less if a container or `ulimit` allows less."""
    process = psutil.Process()
    used = process.memory_info()
    limits = [psutil.virtual_memory().available + psutil.swap_memory().free]
    for name in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path(name).read_text(encoding="ascii")) - used.rss)
    if hasattr(psutil, "RLIMIT_AS") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        limits.append(cap - used.vms)
    return min(limits)


def check_memory(config: Config, device: torch.device) -> None:
    experience = _experience_bytes(config)
    minibatch = _minibatch_bytes(config)
    if device.type == "cuda":
        _require(minibatch, torch.cuda.mem_get_info(device)[0], "GPU memory", "Raise --minibatches, or lower --width.")
        minibatch = 0
    advice = (
        "Raise --minibatches, or lower --width or --games." if minibatch > experience else "Lower --games or --steps."
    )
    _require(experience + minibatch, free_memory(), "memory", advice)


def _require(needed: float, free: float, what: str, advice: str) -> None:
    if needed > free:
        raise Rummy500Error(
            f"These settings need about {needed / 1e9:.1f} GB of {what}, and {free / 1e9:.1f} GB is free. {advice}"
        )


@contextlib.contextmanager
def explained_shortage() -> Iterator[None]:
    """For what the estimate cannot know, such as a user's network or other programs."""
    try:
        yield
    except (MemoryError, RuntimeError, Rummy500Error) as error:
        cause = error.__cause__ or error
        if not isinstance(cause, MemoryError | torch.cuda.OutOfMemoryError) and "allocate memory" not in str(cause):
            raise
        raise Rummy500Error(f"The training ran out of memory; its last checkpoint is kept. {_ADVICE}") from None
