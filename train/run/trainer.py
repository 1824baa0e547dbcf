"""A training run from start to stop: updates, measurements and checkpoints."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch

from rummy500.agents.nets.tensor_file import checksum
from rummy500.agents.plugins import blamed_on, name_of_class
from rummy500.env import Rummy500Error
from rummy500.env.errors import plain, shown
from rummy500.train.learn.devices import choose_device, torch_for_training
from rummy500.train.learn.metrics import Metrics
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

_MEASUREMENTS = 8  # A run is measured at each such share of its length, so that the points of its seeds line up.


class Context(NamedTuple):
    """What a run is given beside its settings. None of it is saved."""

    code: UserCode
    group: Group
    device: torch.device
    threads: int
    quiet: bool
    on_update: Callable[[Metrics], object] | None
    again: str = ""  # The flags that resume the run, if they are not those of its own folder.


@contextlib.contextmanager
def open_context(
    code: UserCode, device: str, threads: int | None, quiet: bool, on_update: Callable[[Metrics], object] | None
) -> Iterator[Context]:
    if on_update is not None and not callable(on_update):
        raise Rummy500Error(f"on_update must be a function that takes the metrics, not {shown(on_update)}.")
    with torch_for_training(threads) as count, contextlib.closing(Group()) as group:
        yield Context(code, group, choose_device(device), count, quiet, on_update)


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
        self._on_update = context.on_update
        self._stop = StopRequest()
        self._monitor = Monitor(folder, state, context.quiet or not context.group.leads, context.again)
        self._judge = Judge(state.config, context.code, context.threads)
        self._updater = Updater(state, context.code, context.group, context.device, context.threads, self._stop)
        self._clock: float | None = None  # When the run's seconds were last counted.
        self._plan_next_save()

    def train(self) -> None:
        state = self._state
        with self._stop.listening(), contextlib.closing(self._updater), contextlib.ExitStack() as last:
            self._group.from_leader(self._save)
            if self._group.leads:
                last.callback(self._save_reports)  # Also after a fault, which the metrics may explain.
            if state.finished:
                self._monitor.say_already_finished()
                return
            with self._monitor.bar:
                self._monitor.say_started()
                finished = self._loop()
            if finished:
                self._monitor.say_finished()
            else:
                self._monitor.say_stopped()
                if self._stop.event.is_set():
                    raise TrainingInterrupted(self._stop.signal, state.history)

    def _loop(self) -> bool:
        """True if the run reached its length, and false if a signal or `on_update` stopped it."""
        state = self._state
        if state.progress >= 1:  # Only its last measurement is missing.
            return self._checkpoint()
        while True:
            self._update()
            due = state.progress >= self._save_at_progress or state.seconds >= self._save_at_seconds
            finished = due and self._checkpoint()
            stopped = self._stop_is_agreed() or bool(self._group.from_leader(self._call_back))
            if stopped and not due:
                finished = self._checkpoint()
            if finished or stopped:
                return finished

    def _update(self) -> None:
        """The first update may have to compile, so it is not timed."""
        state = self._state
        decisions = state.decisions
        metrics = self._updater.update()
        now = time.monotonic()
        (seconds,) = self._group.total(self._group.leads * (now - (self._clock or now)))
        state.seconds += seconds
        self._clock = now
        if metrics and self._group.leads:
            counters = {"update": state.updates, "decisions": state.decisions, "seconds": state.seconds}
            state.metrics.append(counters | metrics)
            self._monitor.updated(metrics, state.decisions - decisions, seconds)

    def _stop_is_agreed(self) -> bool:
        """A signal to any process stops them all."""
        if stopped := bool(self._group.total(self._stop.event.is_set())[0]):
            self._stop.event.set()
        return stopped

    def _call_back(self) -> bytes:
        """Only the leader's callback is called, and the other processes need not have one."""
        if self._on_update is None:
            return b""
        name = name_of_class(self._on_update)
        answer = None
        with self._stop.interruptible(), blamed_on(f"callback {name}"):
            answer = self._on_update({"seed": self._state.config.settings.seed} | self._state.metrics[-1])
        answer = answer.item() if isinstance(answer, torch.Tensor) and answer.ndim == 0 else plain(answer)
        if not isinstance(answer, int | None) or answer not in (None, True, False):
            raise Rummy500Error(
                f"The callback {name} returned {shown(answer)}. Return True to stop the run, or else False or None."
            )
        return b"stop" if answer else b""

    def _checkpoint(self) -> bool:
        """Save and measure. True if the run has finished."""
        state = self._state
        self._updater.sync()
        self._require_equal_weights()
        self._group.from_leader(self._save_and_measure)
        self._plan_next_save()
        if len(state.history) <= 1:  # The first measurement may have to compile too.
            self._clock = time.monotonic()
        self._stop_is_agreed()
        return bool(self._group.total(self._group.leads and state.finished)[0])

    def _plan_next_save(self) -> None:
        state = self._state
        self._save_at_seconds = state.seconds + state.config.settings.save_seconds
        self._save_at_progress = min(math.floor(state.progress * _MEASUREMENTS + 1) / _MEASUREMENTS, 1)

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
        state = self._state
        self._save()
        points = len(state.history)
        with self._stop.interruptible():
            if not self._stop.event.is_set():
                self._judge.measure(state)
        if len(state.history) > points:
            if state.metrics:
                state.metrics[-1]["win_rate"] = state.history[-1]["win_rate"]
            self._save()
            self._monitor.measured()
            self._save_reports()

    def _save_reports(self) -> None:
        for failure in run_folder.save_reports(self._folder, self._state):
            self._monitor.say(f"{failure} If it is open in another program, close it there.")
