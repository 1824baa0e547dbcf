"""A run's folder: claiming it, and the files in it."""

import contextlib
import math
from collections.abc import Iterator, Mapping
from pathlib import Path

import filelock

from rummy500.agents.trained.weights import BEST_WEIGHTS
from rummy500.env import Rummy500Error
from rummy500.env.support.files import write_atomically
from rummy500.train.run.checkpoint import Checkpoint, metric_names
from rummy500.train.run.curves import csv_text, curve_png

CHECKPOINT = "checkpoint.safetensors"
LAST_WEIGHTS = "last.safetensors"
SETTINGS = "settings.toml"
CURVE = "curve.png"
CURVE_CSV = "curve.csv"
METRICS_CSV = "metrics.csv"
_LOCK = ".lock"


@contextlib.contextmanager
def claimed(folder: Path, resume: bool) -> Iterator[None]:
    """Hold the folder against other trainers. A new run gets it only if it is empty."""
    lock = filelock.FileLock(folder / _LOCK, timeout=0)
    try:
        if resume and not holds_run(folder):
            fix = "Give its --seeds again" if seeds_in(folder) else "Check --out, or leave out --resume"
            raise Rummy500Error(f"{folder} holds no {CHECKPOINT} to resume. {fix}.")
        if not resume:
            folder.mkdir(parents=True, exist_ok=True)
            require_empty(folder)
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


def require_empty(folder: Path) -> None:
    if holds_run(folder) or seeds_in(folder):
        raise Rummy500Error(f"{folder} already holds a run. Add --resume to go on with it, or choose another --out.")
    if any(path.name != _LOCK and not path.match(".*.partial") for path in folder.iterdir()):
        raise Rummy500Error(f"{folder} is not empty. Choose another --out.")


def holds_run(folder: Path) -> bool:
    return (folder / CHECKPOINT).exists()


def seeds_in(folder: Path) -> list[int]:
    """The seeds whose runs have begun in this folder."""
    numbers = (path.parent.name.removeprefix("seed-") for path in folder.glob(f"seed-*/{CHECKPOINT}"))
    return sorted(int(number) for number in numbers if number.isdecimal())


def read_checkpoint(folder: Path) -> Checkpoint:
    return Checkpoint.load(folder / CHECKPOINT)


def save(folder: Path, state: Checkpoint) -> None:
    """The checkpoint goes first: the other files can all be made again from it."""
    write_atomically(folder / CHECKPOINT, state.to_bytes())
    learner = state.config.settings.learner
    write_atomically(folder / BEST_WEIGHTS, (state.best or state.weights).to_bytes(learner=learner))
    write_atomically(folder / LAST_WEIGHTS, state.weights.to_bytes(learner=learner, decisions=state.decisions))
    write_atomically(folder / SETTINGS, state.config.to_toml())


def save_reports(folder: Path, state: Checkpoint) -> list[str]:
    """Returns what failed. Windows cannot replace a file that a viewer holds open, which must not end a run."""
    files: dict[str, bytes | str] = {}
    if state.history:
        files |= {CURVE: curve_png(state.history, state.config), CURVE_CSV: csv_text(state.history)}
    if state.metrics:
        blank = dict.fromkeys(metric_names(state.metrics), "")
        rows = [blank | {name: value for name, value in row.items() if not math.isnan(value)} for row in state.metrics]
        files[METRICS_CSV] = csv_text(rows)
    return write_all(folder, files)


def write_all(folder: Path, files: Mapping[str, bytes | str]) -> list[str]:
    """Write every file that can be written, and return the errors of the others."""
    failures = []
    for name, data in files.items():
        try:
            write_atomically(folder / name, data)
        except Rummy500Error as error:
            failures.append(str(error))
    return failures
