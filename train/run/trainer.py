"""A training run from start to stop: updates, measurements and checkpoints."""

import contextlib
import dataclasses
import os
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch

from rummy500.agents.nets.tensor_file import checksum
from rummy500.agents.trained.scorer import trained_agent
from rummy500.agents.trained.weights import Weights, champion_weights, load_weights
from rummy500.env import Rules, Rummy500Error
from rummy500.env.engine.streams import derive_seeds
from rummy500.eval import Result, evaluate
from rummy500.eval.arena.sides import Side
from rummy500.train.learn.networks import Model
from rummy500.train.run import folder as run_folder
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.config import Plan, make_plan
from rummy500.train.run.group import Group, choose_device
from rummy500.train.run.monitor import Monitor
from rummy500.train.run.update import Learning, load_opponents

_MEASUREMENTS = 8  # At least so many in a run.
_PLAY_OFF_FACTOR = 4
_JUDGE_BRANCH = 1 << 40  # Of the run's seed, so that the judge's deals are not those of `eval --seed`.
_LENGTHS = ("minutes", "decisions")


def run_training(
    folder: Path, values: Mapping[str, Any], resume: bool, device: str, threads: int | None, quiet: bool
) -> Checkpoint:
    """Train until the run's length is reached or a signal asks to stop."""
    chosen_device = choose_device(device)
    if threads is not None:
        torch.set_num_threads(threads)
    with contextlib.closing(Group()) as group, contextlib.ExitStack() as held:

        def begin() -> bytes:
            fresh = None if resume else _first_checkpoint(make_plan(values))
            held.enter_context(run_folder.claimed(folder, resume))
            state = fresh or _extended(run_folder.read_checkpoint(folder), values)
            run_folder.save(folder, state)
            return state.to_bytes()

        state = Checkpoint.from_bytes(group.from_leader(begin), folder)
        _Run(
            folder, Learning(state, group, chosen_device), group, Monitor(folder, state, quiet or not group.leads)
        ).run()
        return state


def _first_checkpoint(plan: Plan) -> Checkpoint:
    settings = plan.settings
    load_opponents(plan)  # So that a wrong name is refused before the folder is made.
    Side(settings.judge, plan.tables[0], seed=0)  # Likewise a judge that cannot play these rules.
    if not settings.init:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(settings.seed)
            return Checkpoint(plan, Model(plan.design, plan.tables, torch.device("cpu")).weights())
    start = champion_weights() if settings.init.lower() == "champion" else load_weights(settings.init)
    if start.design.shapes(start.rules[0].players) != plan.design.shapes(plan.tables[0].players):
        needed = " ".join(
            f"--{key.replace('_', '-')} {value}" for key, value in dataclasses.asdict(start.design).items()
        )
        raise Rummy500Error(f"{settings.init} has another shape. Use {needed}, and for a plain network its --players.")
    return Checkpoint(plan, Weights(plan.design, plan.tables, start.tensors))


def _extended(state: Checkpoint, values: Mapping[str, Any]) -> Checkpoint:
    """A resumed run keeps its settings, but may be given a new length."""
    saved = state.plan.to_dict()
    given = make_plan(values if values.keys() & {"rules", "players", "house", "tables"} else saved | dict(values))
    changed = [key for key in values if key in saved and key not in _LENGTHS and given.to_dict()[key] != saved[key]]
    if changed or given.tables != state.plan.tables:
        raise Rummy500Error(
            f"A resumed run keeps its {', '.join(changed) or 'rules'}. Change only --minutes or --decisions, "
            "or start a new run from this one with --init."
        )
    lengths = {key: values[key] for key in _LENGTHS if key in values}
    state.plan = make_plan(saved | ({"decisions": 0} if lengths else {}) | lengths)
    return state


def _as_argument(folder: Path) -> str:
    return subprocess.list2cmdline([folder]) if os.name == "nt" else shlex.quote(str(folder))


def _rule_flags(rules: Rules) -> str:
    """The flags that choose these rules, each after a space."""
    usual = Rules()
    flags = f" --rules {rules.name}" * (rules.name != usual.name)
    flags += f" --players {rules.players}" * (rules.players != usual.players)
    return flags + "".join(f" --house {key}={str(value).lower()}" for key, value in rules.house.items())


@contextlib.contextmanager
def _stop_signals() -> Iterator[threading.Event]:
    """An event that Ctrl-C or a request to terminate sets."""
    stop = threading.Event()
    on_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if on_main else ()
    previous = {number: signal.signal(number, lambda *_: stop.set()) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


class _Run:
    def __init__(self, folder: Path, learning: Learning, group: Group, monitor: Monitor) -> None:
        self._folder = folder
        self._learning = learning
        self._group = group
        self._monitor = monitor
        self._state = learning.state
        self._settings = learning.state.plan.settings

    def run(self) -> None:
        state = self._state
        monitor = self._monitor
        if state.progress >= 1:
            monitor.say(f"The run in {self._folder} is finished. Give a larger --minutes or --decisions to go on.")
            return
        with _stop_signals() as stop, monitor.bar:
            monitor.say(f"Training. The curve goes to {self._folder / run_folder.CURVE}. Ctrl-C saves and stops.")
            self._train(stop)
        if state.progress < 1:
            monitor.say(f"Stopped and saved. Go on with: rummy500 train --resume --out {_as_argument(self._folder)}")
        else:
            monitor.say(
                f"Saved. Measure it with: rummy500 eval {_as_argument(self._folder)}{_rule_flags(state.plan.tables[0])}"
            )

    def _train(self, stop: threading.Event) -> None:
        state = self._state
        group = self._group
        stopping = 0.0
        saved_at = state.seconds
        measured_at = state.progress
        clock = None  # The first update, which may have to compile, is not counted.
        while state.progress < 1 and not stopping:
            losses = self._learning.update()
            now = time.monotonic()
            passed, stopping = group.total(group.leads * (now - (clock or now)), stop.is_set())
            state.seconds = state.seconds + passed
            clock = now
            if group.leads:
                self._monitor.updated(losses)
            due = (
                state.seconds - saved_at >= self._settings.save_seconds
                or state.progress - measured_at >= 1 / _MEASUREMENTS
            )
            if due or stopping or state.progress >= 1:
                self._learning.sync()
                self._require_equal_weights()
                group.from_leader(lambda: self._save(measure=not stop.is_set() or state.progress >= 1))
                clock = clock if state.history[1:] else time.monotonic()  # Nor is the first measurement.
                saved_at = state.seconds
                measured_at = state.progress

    def _require_equal_weights(self) -> None:
        own = checksum(self._state.weights.tensors).encode()
        if self._group.total(self._group.from_leader(lambda: own) != own)[0]:
            raise Rummy500Error(
                "The processes' weights have drifted apart. Run the same torch on the same kind of device."
            )

    def _judge(self, weights: Weights, matches: int, branch: int) -> Result:
        seed = int(derive_seeds(self._settings.seed, 1, _JUDGE_BRANCH + branch)[0])
        rules = self._state.plan.tables[0]
        threads = torch.get_num_threads()
        return evaluate(
            trained_agent(weights, 0), self._settings.judge, rules=rules, matches=matches, seed=seed, threads=threads
        )

    def _save(self, measure: bool) -> None:
        if measure:
            self._measure()
        run_folder.save(self._folder, self._state)

    def _measure(self) -> None:
        state = self._state
        matches = self._settings.judge_matches
        result = self._judge(state.weights, matches, 0)
        entry = {"decisions": state.decisions, "seconds": state.seconds, "win_rate": result.win_rate}
        state.history.append(entry | {"low": result.ci95[0], "high": result.ci95[1]})
        self._monitor.measured()
        improved = result.win_rate >= state.best_win_rate
        if state.progress >= 1 and state.best and not improved:
            # The record may be luck, so it must also beat the final weights on fresh deals.
            best, last = (self._judge(w, matches * _PLAY_OFF_FACTOR, 1) for w in (state.best, state.weights))
            improved = last.ci95[1] >= best.win_rate
        if improved:
            state.best = state.weights
            state.best_win_rate = result.win_rate
