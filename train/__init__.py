"""Learners and the environments for outside trainers. Importing this package imports neither torch nor Numba."""

from typing import TYPE_CHECKING, Any

from rummy500.train.api import train
from rummy500.train.stopping import TrainingInterrupted

if TYPE_CHECKING:
    from rummy500.train.gym.aec import moves_env

__all__ = ["TrainingInterrupted", "moves_env", "train"]


def __getattr__(name: str) -> Any:
    """`rummy500 --help` imports this package, and must not wait for the engine."""
    if name != "moves_env":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rummy500.train.gym.aec import moves_env

    return moves_env
