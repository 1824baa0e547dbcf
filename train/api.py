"""Training from Python. The imports wait for the call, so that `rummy500 --help` needs neither Numba nor torch."""

from os import PathLike
from pathlib import Path
from typing import Any

_NEEDED = ("torch", "tensorboard", "tomli_w", "filelock")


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
    from rummy500.env.batch import MAX_THREADS
    from rummy500.env.errors import Rummy500Error, whole_number
    from rummy500.env.files import read_settings

    try:
        from rummy500.train.run.trainer import run_training
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _NEEDED:
            raise
        raise Rummy500Error(
            f'Training needs {error.name}. Install the train extra: run pip install ".[train]" in a clone.'
        ) from None
    saved = {} if config is None else read_settings(config)
    if config is not None and not saved:
        raise Rummy500Error(f"{config} holds no settings. Write lines like minutes = 10, or leave out --config.")
    threads = None if threads is None else whole_number("threads", threads, 1, MAX_THREADS)
    return run_training(Path(out), _overridden(saved, settings), resume, device, threads, quiet).history


def _overridden(saved: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """A file's settings with the given ones on top. `players` and `house` change only the fields that they name."""
    from rummy500.env.files import with_field_names

    def on_top(fields: Any, changes: Any) -> Any:
        if not isinstance(fields, dict) or not isinstance(changes, dict):
            return changes if isinstance(fields, dict) else fields  # The one that `make_plan` must refuse.
        return with_field_names(fields, "The settings") | with_field_names(changes, "house")

    saved = dict(saved)
    given = dict(given)
    if "minutes" in given:
        saved.pop("decisions", None)
    if "rules" in given:
        saved.pop("tables", None)
    if isinstance(saved.get("tables"), list):
        seats = {} if (players := given.pop("players", None)) is None else {"players": players}
        changes = on_top(seats, given.pop("house", {}))
        saved["tables"] = [on_top(table, changes) for table in saved["tables"]]
    elif "house" in given:
        given["house"] = on_top(saved.get("house", {}), given["house"])
    return saved | given
