"""Training from Python. The imports wait for the call, so that `rummy500 --help` needs neither Numba nor torch."""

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
    **settings: Any,
) -> list[dict[str, float]]:
    """Train an agent into the folder `out`, and return the learning curve's points.

    `settings` override those in the TOML file `config`, and may include `rules`, `players`, `house` and `seeds`.
    `network` and `learner` may be classes, and `judge` and `opponents` agents. Ctrl-C and SIGTERM save the run and
    raise `TrainingInterrupted`.
    """
    require_train_extra()
    from rummy500.train.run.seeds import train_seeds
    from rummy500.train.run.sources import gathered
    from rummy500.train.run.trainer import open_context, train_run
    from rummy500.train.run.user_code import UserCode

    code = UserCode()
    values = gathered(config, code.named(settings))
    with open_context(code, device, threads, quiet) as context:
        if "seeds" in values:
            return train_seeds(Path(out), values, resume, context)
        return train_run(Path(out), values, resume, context).history


def require_train_extra() -> None:
    from rummy500.env.errors import Rummy500Error

    for name in _TRAIN_EXTRA:
        if find_spec(name) is None:
            raise Rummy500Error(
                f'Training needs {name}. Install the train extra: run pip install ".[train]" in a clone. '
                "It has no torch for Intel Macs."
            )
