"""A training run from start to stop: updates, measurements and checkpoints."""

import contextlib
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch

from rummy500.agents.nets.tensor_file import checksum
from rummy500.env import Rummy500Error
from rummy500.train.learn.devices import choose_device, torch_for_training
from rummy500.train.run import folder as run_folder
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.group import Group
from rummy500.train.run.judge import Judge
from rummy500.train.run.memory import check_memory, explained_shortage
from rummy500.train.run.monitor import Monitor
from rummy500.train.run.sources import new_config, resumed_config
from rummy500.train.run.start import first_checkpoint
from rummy500.train.run.update import Updater
from rummy500.train.run.user_code import UserCode
from rummy500.train.stopping import StopRequest, TrainingInterrupted

_MEASUREMENTS = 8  # At least so many in a run.


class Context(NamedTuple):
    """What a run is given beside its settings. None of it is saved."""

    code: UserCode
    group: Group
    device: torch.device
    threads: int
    quiet: bool
    again: str = ""  # The flags that resume the run, if they are not those of its own folder.


@contextlib.contextmanager
def open_context(code: UserCode, device: str, threads: int | None, quiet: bool) -> Iterator[Context]:
    with torch_for_training(threads) as count, contextlib.closing(Group()) as group:
        yield Context(code, group, choose_device(device), count, quiet)


def train_run(folder: Path, values: Mapping[str, Any], resume: bool, context: Context) -> Checkpoint:
    """Train until the run's length is reached. A signal saves the run and raises `TrainingInterrupted`."""
    group = context.group
    with contextlib.ExitStack() as held, explained_shortage():
        if group.size == 1:
            state = _open(folder, values, resume, context, held)
        else:
            sent = group.from_leader(lambda: _open(folder, values, resume, context, held).to_bytes())
            state = Checkpoint.from_bytes(sent)
            context.code.check_given(state.config)
        Trainer(folder, state, context).train()
        return state


def _open(
    folder: Path, values: Mapping[str, Any], resume: bool, context: Context, held: contextlib.ExitStack
) -> Checkpoint:
    """The checkpoint to go on from. The folder is claimed for as long as `held` lasts."""
    if resume:
        held.enter_context(run_folder.claimed(folder, resume=True))
        state = run_folder.read_checkpoint(folder)
        state.config = config = resumed_config(state.config, values)
    else:
        config = new_config(values)
    context.code.check_given(config)
    check_memory(config, context.device)
    if not resume:
        state = first_checkpoint(config, context.code)
        held.enter_context(run_folder.claimed(folder, resume=False))
    return state


class Trainer:
    def __init__(self, folder: Path, state: Checkpoint, context: Context) -> None:
        self._folder = folder
        self._state = state
        self._group = context.group
        self._stop = StopRequest()
        self._monitor = Monitor(folder, state, context.quiet or not context.group.leads, context.again)
        self._judge = Judge(state.config, context.code, context.threads)
        self._updater = Updater(state, context.code, context.group, context.device, context.threads, self._stop)
        self._clock: float | None = None  # When the run's seconds were last counted.
        self._plan_next_save()

    def train(self) -> None:
        state = self._state
        with self._stop.listening(), contextlib.closing(self._updater):
            self._group.from_leader(self._save)
            if state.finished:
                self._group.from_leader(self._save_curve)
                self._monitor.say_already_finished()
                return
            with self._monitor.bar:
                self._monitor.say_started()
                finished = stopped = False
                while not (finished or stopped):
                    stopped = state.progress < 1 and self._update()
                    if stopped or state.progress >= self._save_at_progress or state.seconds >= self._save_at_seconds:
                        finished, stopped = self._checkpoint()
            if not finished:
                self._monitor.say_stopped()
                raise TrainingInterrupted(self._stop.signal, state.history)
            self._monitor.say_finished()

    def _update(self) -> bool:
        """True if a signal asks the run to stop. The first update may have to compile, so it is not timed."""
        state = self._state
        group = self._group
        decisions = state.decisions
        losses = self._updater.update()
        now = time.monotonic()
        seconds, stopped = group.total(group.leads * (now - (self._clock or now)), self._stop.event.is_set())
        state.seconds += seconds
        self._clock = now
        if stopped:
            self._stop.event.set()
        elif group.leads:
            self._monitor.updated(losses, state.decisions - decisions, seconds)
        return bool(stopped)

    def _checkpoint(self) -> tuple[bool, bool]:
        """Save and measure. Returns whether the run has finished, and whether a signal asks it to stop."""
        state = self._state
        self._updater.sync()
        self._require_equal_weights()
        self._group.from_leader(self._save_and_measure)
        self._plan_next_save()
        if len(state.history) <= 1:  # The first measurement may have to compile too.
            self._clock = time.monotonic()
        finished, stopped = self._group.total(self._group.leads and state.finished, self._stop.event.is_set())
        return bool(finished), bool(stopped)

    def _plan_next_save(self) -> None:
        state = self._state
        self._save_at_seconds = state.seconds + state.config.settings.save_seconds
        self._save_at_progress = min(state.progress + 1 / _MEASUREMENTS, 1)

    def _require_equal_weights(self) -> None:
        own = checksum(self._state.weights.tensors).encode()
        if self._group.total(self._group.from_leader(lambda: own) != own)[0]:
            raise Rummy500Error(
                "The processes' weights have drifted apart. Run the same torch on the same kind of device."
            )

    def _save(self) -> None:
        run_folder.save(self._folder, self._state)

    def _save_and_measure(self) -> None:
        """The save comes first, since a judge can be slow or fail."""
        self._save()
        points = len(self._state.history)
        with self._stop.interruptible():
            if not self._stop.event.is_set():
                self._judge.measure(self._state)
        if len(self._state.history) > points:
            self._save()
            self._monitor.measured()
            self._save_curve()

    def _save_curve(self) -> None:
        for failure in run_folder.save_curve(self._folder, self._state):
            self._monitor.say(f"{failure} If it is open in another program, close it there.")
