"""Training from Python. The imports wait for the call, so that `rummy500 --help` needs neither Numba nor torch."""

from os import PathLike
from pathlib import Path
from typing import Any

_NEEDED = ("torch", "tensorboard", "tomli_w", "filelock")
_MAX_THREADS = 1024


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

    `settings` override those in the TOML file `config`, and may include `rules`, `players` and `house`.
    """
    from rummy500.env.errors import Rummy500Error, whole_number
    from rummy500.env.files import read_settings

    try:
        from rummy500.train.trainer import run_training
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _NEEDED:
            raise
        raise Rummy500Error(
            f'Training needs {error.name}. Install the train extra: run pip install ".[train]" in a clone.'
        ) from None
    values = {} if config is None else read_settings(config)
    if "minutes" in settings:
        values.pop("decisions", None)
    if settings.keys() & {"rules", "players", "house"}:
        values.pop("tables", None)
    threads = None if threads is None else whole_number("threads", threads, 1, _MAX_THREADS)
    return run_training(Path(out), values | settings, resume, device, threads, quiet).history
