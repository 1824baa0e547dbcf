"""The benchmark: our speed beside that of other card-game environments, measured in one run."""

import contextlib
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rummy500.env.engine.state import GAME
from rummy500.eval.bench import loops

FORMAT = 1
TURNS = 7  # Loops take turns, so that a slow spell of the machine hits them all alike.
REFERENCE = "openspiel"
CALLERS_BYTES = 32 * 2**20  # A learner that runs between steps pushes the games out of the processor's caches.
_LIBRARIES = ("rummy500", "numba", "numpy", "open_spiel", "rlcard", "pettingzoo")

STARTS = 3  # Of each of the programs below, to time its start-up.
_FIRST_STEP = "from rummy500.env import env; e = env(); e.reset(seed=0); e.last(); e.step(0)"
_GAME = "from rummy500.agents import load_agent; from rummy500.env import Game; g = Game(seed=0)"
_FIRST_MOVE = f"{_GAME}; g.apply(load_agent('svaer').act(g.view()))"
_FIRST_ADVICE = f"{_FIRST_STEP}; {_GAME}; a = load_agent('champion'); g.apply(a.act(g.view())); a.advise(g.view())"
_PROGRAMS = (
    ("help", "rummy500 --help", ["-m", "rummy500.cli", "--help"]),
    ("first_step", "first step of env()", ["-c", _FIRST_STEP]),
    ("first_move", "first move by Svær", ["-c", _FIRST_MOVE]),
    ("first_advice", "a step, the champion's move and advise", ["-c", _FIRST_ADVICE]),
)


class Line(NamedTuple):
    key: str
    label: str
    loop: loops.Loop
    unit: str = "steps"
    baseline: str | None = REFERENCE  # The key of the line that its ratio is to.
    peer: bool = False
    callers_work: bool = False  # An untimed pass over CALLERS_BYTES comes before each step.


def _batch_line(key: str, size: int, note: str = "", baseline: str = REFERENCE, **options: Any) -> Line:
    """`options` are those of `BatchEnv`. Most lines reuse the arrays, so that they time the engine alone."""
    options = {"output": "dense", "copy": False} | options
    parts = ["BatchEnv", str(options["output"]), f"{size:,} games", note, "" if options["copy"] else "copy=False"]
    label = ", ".join(part for part in parts if part)
    return Line(key, label, loops.batch(size, **options), baseline=baseline, callers_work=True)


def _core_lines() -> list[Line]:
    buffered = loops.openspiel_gin_rummy(reuse_buffer=True)
    return [
        Line(REFERENCE, "OpenSpiel gin_rummy", loops.openspiel_gin_rummy(), peer=True),
        Line("openspiel_buffer", "OpenSpiel, observing into one buffer", buffered, peer=True),
        Line("rlcard", "RLCard gin-rummy", loops.rlcard_gin_rummy(), peer=True),
        Line("pettingzoo", "PettingZoo texas_holdem", loops.pettingzoo_holdem(), peer=True),
        Line("aec", "env()", loops.our_aec()),
        Line("aec_sampler", "env(), with action_space.sample(mask)", loops.our_aec(gymnasium_sampler=True)),
        Line("aec_8", "env(), 8 players, two decks", loops.our_aec(players=8)),
        _batch_line("compact_fresh", 1024, output="compact", copy=True),
        _batch_line("compact", 1024, output="compact"),
        _batch_line("compact_16384_fresh", 16_384, output="compact", copy=True),
        _batch_line("compact_16384", 16_384, output="compact"),
        _batch_line("batch_fresh", 1024, copy=True),
        _batch_line("batch", 1024),
        _batch_line("batch_16384_fresh", 16_384, copy=True),
        _batch_line("batch_16384", 16_384),
        _batch_line("batch_8", 1024, "8 players", players=8),
        _batch_line("batch_alone", 1024, "no caller's work")._replace(callers_work=False),
        Line("svaer", "Svær against Svær", loops.svaer_against_svaer()),
        Line("clone", "game.clone()", loops.clone(), "calls", None),
        Line("sample", "view.sample()", loops.sample(), "calls", None),
    ]


def _size_lines() -> list[Line]:
    return [_batch_line(f"size_{size}", size, baseline="size_1000") for size in (1000, 10_000, 100_000)]


def _thread_lines() -> list[Line]:
    return [
        _batch_line("batch_1", 4096, "one thread", "batch_1"),
        _batch_line("batch_2", 4096, "two threads", "batch_1", threads=2),
        Line("evaluate_1", "evaluate Svær, one thread", loops.evaluation(1), "matches", "evaluate_1"),
        Line("evaluate_2", "evaluate Svær, two threads", loops.evaluation(2), "matches", "evaluate_1"),
    ]


def _advice_lines() -> list[Line]:
    return [
        Line("advise", "usual hands", loops.advice(loops.usual_hands), "calls", "advise"),
        Line("advise_largest", "the largest legal hand", loops.advice(loops.largest_hand), "calls", "advise"),
    ]


def _is_ready(line: Line) -> bool:
    """Run the loop once, which sets it up and compiles it. False for a peer that is not installed."""
    try:
        next(line.loop)
    except ImportError:
        if line.peer:
            return False
        raise
    return True


def _rate(line: Line, seconds: float, clock: Callable[[], float]) -> float:
    """The caller's work counts towards the length of the turn, but not against the line."""
    memory = np.ones(CALLERS_BYTES if line.callers_work else 0, np.uint8)
    done = 0
    spent = 0.0
    now = began = clock()
    while now - began < seconds:
        if line.callers_work:
            memory += 1
            now = clock()
        before = now
        done += next(line.loop)
        now = clock()
        spent += now - before
    return done / spent


def measure(lines: list[Line], seconds: float, clock: Callable[[], float]) -> list[dict[str, Any]]:
    """Each line's median rate over its turns. A missing peer's figures are None, as are ratios to it."""
    rates: dict[str | None, list[float]] = {line.key: [] for line in lines if _is_ready(line)}
    for _ in range(TURNS):
        for line in lines:
            if line.key in rates:
                rates[line.key].append(_rate(line, seconds / TURNS, clock))
    rows = []
    for line in lines:
        line.loop.close()
        own = rates.get(line.key)
        other = rates.get(line.baseline)
        figures = {
            "per_second": statistics.median(own) if own else None,
            "range": [min(own), max(own)] if own else None,
            "ratio": statistics.median(own) / statistics.median(other) if own and other else None,
        }
        about = {"key": line.key, "label": line.label, "unit": line.unit, "ratio_to": line.baseline}
        rows.append(about | {"callers_bytes": CALLERS_BYTES if line.callers_work else 0} | figures)
    return rows


def _process_seconds(arguments: list[str], repeats: int, **variables: str) -> float | None:
    """The median time of a new Python process, or None if it fails. Its errors go to our standard error."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        if subprocess.call([sys.executable, *arguments], env=os.environ | variables, stdout=subprocess.DEVNULL):
            return None
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def _start_up_times(compile_time: bool) -> list[dict[str, Any]]:
    """How long a new process takes to do its first piece of work, with and without compiled code in the cache."""
    rows = []
    for key, label, arguments in _PROGRAMS:
        cold = None
        if compile_time and key != "help":
            with tempfile.TemporaryDirectory() as empty:
                cold = _process_seconds(arguments, 1, RUMMY500_CACHE_DIR=empty)
        warm = _process_seconds(arguments, STARTS)
        rows.append({"key": key, "label": label, "seconds": warm, "first_run_seconds": cold})
    return rows


def _processor() -> str:
    with contextlib.suppress(OSError):  # On Linux, `platform` gives no more than the architecture.
        for line in Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _machine() -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for name in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return {"processor": _processor(), "cores": os.cpu_count(), "system": platform.system(), "versions": versions}


def run_benchmark(seconds: float, compile_time: bool, announce: Callable[[str], None]) -> dict[str, Any]:
    """Everything, ready for JSON. `seconds` is each line's time."""
    report = {"format": FORMAT, "machine": _machine(), "state_bytes": GAME.itemsize}
    for section, what, lines, clock in (
        ("one_core", "one core", _core_lines(), time.thread_time),
        ("sizes", "batch sizes", _size_lines(), time.thread_time),
        ("threads", "threads", _thread_lines(), time.perf_counter),
        ("advice", "advice", _advice_lines(), time.perf_counter),
    ):
        announce(what)
        report[section] = measure(lines, seconds, clock)
    announce("start-up")
    return report | {"start_up": _start_up_times(compile_time)}
