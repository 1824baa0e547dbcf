"""A training run from start to stop: updates, measurements and checkpoints."""

import contextlib
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch

from rummy500.agents.nets.tensor_file import checksum
from rummy500.env import Rummy500Error
from rummy500.train.run import folder as run_folder
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.config import make_config
from rummy500.train.run.group import Group
from rummy500.train.run.judge import Judge
from rummy500.train.run.memory import check_memory, explained_shortage
from rummy500.train.run.monitor import Monitor
from rummy500.train.run.overrides import resumed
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


def run_training(folder: Path, values: Mapping[str, Any], resume: bool, context: Context) -> Checkpoint:
    """Train until the run's length is reached. A signal saves the run and raises `TrainingInterrupted`."""
    group = context.group
    with contextlib.ExitStack() as held, explained_shortage():
        if group.size == 1:
            state = _open(folder, values, resume, context, held)
        else:
            state = Checkpoint.from_bytes(
                group.from_leader(lambda: _open(folder, values, resume, context, held).to_bytes())
            )
        context.code.check_given(state.config)
        _Run(folder, state, context).run()
        return state


def _open(
    folder: Path, values: Mapping[str, Any], resume: bool, context: Context, held: contextlib.ExitStack
) -> Checkpoint:
    """Claim the folder for as long as `held` lasts."""
    if resume:
        held.enter_context(run_folder.claimed(folder, resume=True))
        state = run_folder.read_checkpoint(folder)
        state.config = config = resumed(state.config, values)
    else:
        config = make_config(values)
    context.code.check_given(config)
    check_memory(config, context.device)
    if not resume:
        state = first_checkpoint(config, context.code)
        held.enter_context(run_folder.claimed(folder, resume=False))
    return state


class _Run:
    def __init__(self, folder: Path, state: Checkpoint, context: Context) -> None:
        self._folder = folder
        self._state = state
        self._group = context.group
        self._stop = StopRequest()
        self._monitor = Monitor(folder, state, context.quiet or not context.group.leads, context.again)
        self._judge = Judge(state.config, context.code, context.threads)
        self._updater = Updater(state, context.code, context.group, context.device, context.threads, self._stop)

    def run(self) -> None:
        state = self._state
        with self._stop.listening(), contextlib.closing(self._updater):
            self._group.from_leader(self._save)
            if state.finished:
                self._group.from_leader(self._save_curve)
                self._monitor.say_already_finished()
                return
            with self._monitor.bar:
                self._monitor.say_started()
                stopped = self._train()
            if stopped:
                self._monitor.say_stopped()
                raise TrainingInterrupted(self._stop.signal, state.history)
            self._monitor.say_finished()

    def _train(self) -> bool:
        """True if a signal stopped it."""
        state = self._state
        clock = None  # The first update, which may have to compile, is not counted.
        while True:
            clock = self._update_until_due(clock)
            self._updater.sync()
            self._require_equal_weights()
            self._group.from_leader(self._save_and_measure)
            finished, stopped = self._group.total(self._group.leads and state.finished, self._stop.event.is_set())
            if finished or stopped:
                return not finished
            if len(state.history) <= 1:  # Nor is the first measurement.
                clock = time.monotonic()

    def _update_until_due(self, clock: float | None) -> float | None:
        """Update until it is time to save. Takes and returns the time up to which the run's seconds are counted."""
        state = self._state
        group = self._group
        save_at = state.seconds + state.config.settings.save_seconds
        measure_at = min(state.progress + 1 / _MEASUREMENTS, 1)
        while state.progress < measure_at:
            losses = self._updater.update()
            now = time.monotonic()
            passed, stopped = group.total(group.leads * (now - (clock or now)), self._stop.event.is_set())
            state.seconds += passed
            clock = now
            if stopped:
                self._stop.event.set()
            elif group.leads:
                self._monitor.updated(losses)
            if stopped or state.seconds >= save_at:
                break
        return clock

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
