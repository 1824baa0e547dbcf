"""Training from Python. The imports wait for the call, so that `rummy500 --help` needs neither Numba nor torch."""

from os import PathLike
from typing import Any

_NEEDED = ("torch", "tensorboard", "tomli_w", "filelock", "psutil")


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
    from rummy500.env.errors import Rummy500Error

    try:
        from rummy500.train.run.entry import start_training
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _NEEDED:
            raise
        raise Rummy500Error(
            f'Training needs {error.name}. Install the train extra: run pip install ".[train]" in a clone. '
            "It has no torch for Intel Macs."
        ) from None
    return start_training(out, config, settings, resume, device, threads, quiet)
