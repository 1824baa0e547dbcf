"""A run's folder: claiming it, and the files in it."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path

import filelock

from rummy500.agents.nets.tensor_file import MAX_FILE_BYTES
from rummy500.agents.trained.weights import BEST_WEIGHTS
from rummy500.env import Rummy500Error
from rummy500.env.files import read_bytes, write_atomically
from rummy500.train.run.checkpoint import Checkpoint

CHECKPOINT = "checkpoint.safetensors"
LAST_WEIGHTS = "last.safetensors"
SETTINGS = "settings.toml"
CURVE = "curve.png"
_LOCK = ".lock"


@contextlib.contextmanager
def claimed(folder: Path, resume: bool) -> Iterator[None]:
    """Hold the folder against other trainers. A new run gets it only if it is empty."""
    lock = filelock.FileLock(folder / _LOCK, timeout=0)
    try:
        if resume and not (folder / CHECKPOINT).exists():
            raise Rummy500Error(f"{folder} holds no {CHECKPOINT} to resume. Check --out, or leave out --resume.")
        if not resume:
            folder.mkdir(parents=True, exist_ok=True)
            _require_empty(folder)
        lock.acquire()
    except filelock.Timeout:
        raise Rummy500Error(f"Another process is training in {folder}. Stop it, or choose another --out.") from None
    except OSError as error:
        raise Rummy500Error(f"Cannot use {folder} for the run: {error.strerror}. Choose another --out.") from None
    try:
        for leftover in folder.glob(".*.partial"):
            leftover.unlink()
        yield
    finally:
        lock.release()


def _require_empty(folder: Path) -> None:
    if (folder / CHECKPOINT).exists():
        raise Rummy500Error(f"{folder} already holds a run. Add --resume to go on with it, or choose another --out.")
    if any(path.name != _LOCK and not path.match(".*.partial") for path in folder.iterdir()):
        raise Rummy500Error(f"{folder} is not empty. Choose another --out.")


def read_checkpoint(folder: Path) -> Checkpoint:
    return Checkpoint.from_bytes(read_bytes(folder / CHECKPOINT, MAX_FILE_BYTES), folder / CHECKPOINT)


def save(folder: Path, state: Checkpoint) -> None:
    """The checkpoint goes first: the other files can all be made again from it."""
    write_atomically(folder / CHECKPOINT, state.to_bytes())
    learner = state.plan.settings.learner
    write_atomically(folder / BEST_WEIGHTS, (state.best or state.weights).to_bytes(learner=learner))
    write_atomically(folder / LAST_WEIGHTS, state.weights.to_bytes(learner=learner, decisions=state.decisions))
    write_atomically(folder / SETTINGS, state.plan.to_toml())
    if state.history:
        write_atomically(folder / CURVE, _curve(state))


def _curve(state: Checkpoint) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    def column(key: str) -> list[float]:
        return [entry[key] for entry in state.history]

    figure = Figure(figsize=(7, 4), layout="constrained")
    rules = state.plan.tables[0]
    axes = figure.subplots()
    millions = [decisions / 1e6 for decisions in column("decisions")]
    axes.fill_between(millions, column("low"), column("high"), alpha=0.2, label="95% interval")
    axes.plot(millions, column("win_rate"), marker="o", markersize=3, label="matches won")
    axes.axhline(1 / rules.players, color="grey", linestyle="--", label="fair share")
    axes.set_title(f"Against {state.plan.settings.judge} ({rules})", parse_math=False, wrap=True)
    axes.set(xlabel="million decisions", xlim=(0, None), ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="best")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()
