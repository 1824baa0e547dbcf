"""Shows a run's progress in the terminal and in TensorBoard."""

import contextlib
import os
import shlex
import subprocess
import time
import warnings
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from rummy500.agents.names import path_name
from rummy500.train.learn.metrics import Metrics, trouble
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.folder import CURVE
from rummy500.train.run.user_code import flags_for, names_of_code


def as_argument(folder: Path) -> str:
    name = path_name(folder)
    return subprocess.list2cmdline([name]) if os.name == "nt" else shlex.quote(name)


class Monitor:
    def __init__(self, folder: Path, state: Checkpoint, quiet: bool, again: str = "") -> None:
        self._folder = folder
        self._again = again or f"--out {as_argument(folder)}"
        self._state = state
        self._console = Console(stderr=True, quiet=quiet, markup=False, highlight=False)
        self._log = folder / "tensorboard" / f"events.out.tfevents.{int(time.time())}.{state.updates}"
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
        )
        self.bar = Progress(*columns, console=self._console, transient=True, disable=not self._console.is_terminal)
        self._task = self.bar.add_task("Training", total=1)
        self._troubles: set[str] = set()
        self._timed_decisions = 0
        self._timed_seconds = 0.0

    def say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)

    def say_started(self) -> None:
        config = self._state.config
        start = f" from the weights of {config.settings.init}" if config.settings.init else ""
        self.say(f"Training{start} on {config.rules_text}.")
        self.say(f"The curve goes to {self._folder / CURVE}. Ctrl-C saves and stops.")

    def say_stopped(self) -> None:
        config = self._state.config
        flags = flags_for(config, [key for key, _ in names_of_code(config)])
        self.say(f"Stopped and saved. Go on with: rummy500 train --resume {self._again}{flags}")

    def say_finished(self) -> None:
        config = self._state.config
        flags = flags_for(config, ["network"] * config.design.custom)
        self.say(f"Saved. Measure it with: rummy500 eval {as_argument(self._folder)}{flags}")

    def say_already_finished(self) -> None:
        self.say(f"The run in {self._folder} is finished. Give a larger --minutes or --decisions to go on.")

    def updated(self, metrics: Metrics, decisions: int, seconds: float) -> None:
        """An update that was not timed took no `seconds`."""
        if seconds:
            self._timed_decisions += decisions
            self._timed_seconds += seconds
        self.bar.update(self._task, completed=self._state.progress)
        self._write(metrics)
        self._warn_of_trouble()

    def measured(self) -> None:
        state = self._state
        entry = self._state.history[-1]
        result = f"wins {entry['win_rate']:.1%} against {state.config.settings.judge}"
        scalars = {"judge/win_rate": entry["win_rate"]}
        speed = ""
        if self._timed_seconds:
            scalars["speed/decisions_a_second"] = self._timed_decisions / self._timed_seconds
            speed = f"{scalars['speed/decisions_a_second']:,.0f} a second"
        self.bar.update(self._task, description=f"Training: {result}")
        self.say(
            f"{state.seconds / 60:6.1f} min  {state.decisions / 1e6:7.2f} M decisions  {speed:>16}  "
            f"{result} ({entry['low']:.0%} to {entry['high']:.0%})"
        )
        self._write(scalars)
        self._warn_of_trouble()

    def _warn_of_trouble(self) -> None:
        """Once for each kind. A warning is seen even in a quiet run."""
        for kind, message in trouble(self._state.metrics, self._state.history).items():
            if kind not in self._troubles:
                self._troubles.add(kind)
                warnings.warn(f"{self._folder}, update {self._state.updates}: {message}", RuntimeWarning, stacklevel=1)

    def _write(self, scalars: dict[str, float]) -> None:
        # TensorBoard's own writer works on a thread, where a full disk ends in a traceback or a hang.
        summary = Summary(value=[Summary.Value(tag=tag, simple_value=value) for tag, value in scalars.items()])
        event = Event(wall_time=time.time(), step=self._state.decisions, summary=summary)
        with contextlib.suppress(OSError):  # The next checkpoint reports it.
            self._log.parent.mkdir(exist_ok=True)
            with self._log.open("ab") as file:
                RecordWriter(file).write(event.SerializeToString())
