"""Training from Python. The imports wait for the call, so that `rummy500 --help` needs neither Numba nor torch."""

from collections.abc import Callable, Iterable
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any

_TRAIN_EXTRA = ("torch", "tensorboard", "tomli_w", "psutil")


def train(
    out: str | PathLike[str],
    config: str | PathLike[str] | None = None,
    *,
    resume: bool = False,
    device: str = "auto",
    threads: int | None = None,
    quiet: bool = False,
    on_update: Callable[[dict[str, float]], object] | None = None,
    **settings: Any,
) -> list[dict[str, float]]:
    """Train an agent into the folder `out`, and return the learning curve's points.

    `settings` override those in the TOML file `config`, and may include `rules`, `players`, `house` and `seeds`.
    `network` and `learner` may be classes, `reward` a function, and `judge` and `opponents` agents.

    `on_update` is given each update's metrics, and returns true to save and stop the run. Ctrl-C and SIGTERM save
    the run too, and raise `TrainingInterrupted`.
    """
    require_train_extra()
    from rummy500.train.run.seeds import train_seeds
    from rummy500.train.run.sources import gathered
    from rummy500.train.run.trainer import open_context, train_run
    from rummy500.train.run.user_code import UserCode

    code = UserCode()
    values = gathered(config, code.named(settings))
    with open_context(code, device, threads, quiet, on_update) as context:
        if "seeds" in values:
            return train_seeds(Path(out), values, resume, context)
        return train_run(Path(out), values, resume, context).history


def require_train_extra(modules: Iterable[str] = _TRAIN_EXTRA) -> None:
    from rummy500.env.errors import Rummy500Error

    for name in modules:
        if find_spec(name) is None:
            raise Rummy500Error(
                f'Training needs {name}. Install the train extra: run pip install ".[train]" in a clone. '
                "It has no torch for Intel Macs."
            )
