"""How long a new process takes to do its first piece of work, with and without compiled code in the cache."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

STARTS = 3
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


def _process_seconds(arguments: list[str], repeats: int, **variables: str) -> float | None:
    """The median time of a new Python process, or None if it fails. Its errors go to our standard error."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        if subprocess.call([sys.executable, *arguments], env=os.environ | variables, stdout=subprocess.DEVNULL):
            return None
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def start_up_times(compile_time: bool) -> list[dict[str, Any]]:
    rows = []
    for key, label, arguments in _PROGRAMS:
        cold = None
        if compile_time and key != "help":
            with tempfile.TemporaryDirectory() as empty:
                cold = _process_seconds(arguments, 1, RUMMY500_CACHE_DIR=empty)
        warm = _process_seconds(arguments, STARTS)
        rows.append({"key": key, "label": label, "seconds": warm, "first_run_seconds": cold})
    return rows
