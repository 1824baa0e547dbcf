"""Learners and the environments for outside trainers. Importing this package imports neither torch nor Numba."""

import importlib
from typing import TYPE_CHECKING, Any

from rummy500.train.api import require_train_extra, train
from rummy500.train.stopping import TrainingInterrupted

if TYPE_CHECKING:
    from rummy500.train.best_response import Exploitation, exploit
    from rummy500.train.gym.aec import moves_env
    from rummy500.train.learn.card_net import CardNet
    from rummy500.train.learn.saving import save_weights

__all__ = ["CardNet", "Exploitation", "TrainingInterrupted", "exploit", "moves_env", "save_weights", "train"]

# These are imported when they are first used, since `rummy500 --help` imports this package and must not wait.
_MODULES = {
    "moves_env": "gym.aec",
    "CardNet": "learn.card_net",
    "save_weights": "learn.saving",
    "exploit": "best_response",
    "Exploitation": "best_response",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if _MODULES[name].startswith("learn."):
        require_train_extra(["torch"])
    elif _MODULES[name] == "best_response":
        require_train_extra()
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
