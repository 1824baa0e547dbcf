"""What compiled code may do, that it cannot go stale, and that bounds checks reach it when they are asked for."""

import ast
import gc
import importlib
import importlib.util
import os
import signal
import threading
from pathlib import Path

import numba
import numpy as np
import pytest
from llvmlite.binding import ExecutionEngine
from numba.core.errors import TypingError

from rummy500.env import ACTION_COUNT, Game
from rummy500.env.compiling import jit
from rummy500.env.compiling.jit import entry, kernel, watched_modules
from rummy500.env.games.calls import take_view, view_legal, view_observe
from rummy500.env.games.game import game_records, view_records
from rummy500.env.support.threads import Threads

PACKAGES = ("env", "agents", "eval", "train", "play", "cli")


def our_modules():
    for package in PACKAGES:
        folder = Path(importlib.util.find_spec(f"rummy500.{package}").origin).parent
        for path in folder.rglob("*.py"):
            parts = ("rummy500", package, *path.relative_to(folder).with_suffix("").parts)
            yield ".".join(parts).removesuffix(".__init__"), path


FILES = dict(our_modules())


def imported_by(module):
    """The modules of ours whose names a module's compiled code could use, whatever the form of the import."""
    for statement in ast.parse(FILES[module].read_text(encoding="utf-8")).body:
        for node in [] if isinstance(statement, ast.FunctionDef | ast.ClassDef) else ast.walk(statement):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names if alias.name in FILES)
            elif isinstance(node, ast.ImportFrom):
                names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
                yield from (name for name in names if name in FILES)


COMPILED = [module for module in FILES if jit.__name__ in imported_by(module)]


def test_compiled_modules_are_found_in_every_package_that_has_some():
    marked = {module for module, path in FILES.items() if "\n@entry" in path.read_text(encoding="utf-8")}
    assert marked <= set(COMPILED)
    assert {module.split(".")[1] for module in marked} >= {"env", "agents", "eval", "train"}


def test_only_the_compiler_uses_numba():
    users = {module for module, path in FILES.items() if " numba" in path.read_text(encoding="utf-8")}
    assert users - {"rummy500.env.compiling"} == {
        f"rummy500.env.compiling.{name}" for name in ("jit", "compiler", "intrinsics", "tiles")
    }


@pytest.mark.parametrize("module", COMPILED)
def test_the_cache_watches_all_that_a_compiled_module_imports(module):
    importlib.import_module(module)
    watched = watched_modules(module)
    for importer in watched - {jit.__name__, jit.Entry.__module__}:
        missed = set(imported_by(importer)) - watched
        assert not missed, f"In {importer}, write `from rummy500.x.y import name` at the top level."


@kernel
def scaled(number, factor=10):
    return number * factor


@kernel
def broken(number):
    return number.no_such_field


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RUMMY500_CACHE_DIR", str(tmp_path))


def test_a_kernel_takes_defaults_and_names_both_compiled_and_in_python(empty_cache):
    def total(number):
        return scaled(number) + scaled(factor=3, number=number) + scaled(0.5, number)

    assert entry(total)(2) == total(2) == 27
    assert gc.isenabled()


def test_an_entry_can_call_another(empty_cache):
    inner = entry(lambda number: scaled(number) + 1)

    def outer(number):
        return inner(number) + scaled(number)

    assert entry(outer)(2) == 41


@kernel
def picked(index):
    return (1, 2, 3)[index]


@kernel
def scaled_pick(index):
    return scaled(picked(index))


def test_an_error_comes_up_through_the_kernels_above_it(empty_cache):
    compiled = entry(lambda index: scaled_pick(index))
    assert compiled(2) == 30
    with pytest.raises(IndexError):
        compiled(3)


def test_a_mistake_in_a_kernel_is_named(empty_cache):
    with pytest.raises(TypingError, match="no_such_field"):
        entry(lambda number: broken(number))(1)
    assert gc.isenabled()


@pytest.mark.parametrize("threads", [1, 3])
def test_ctrl_c_does_not_wait_for_llvm_and_spoils_nothing(threads, empty_cache, monkeypatch):
    find_module = ExecutionEngine._find_module_ptr
    caller_went_on = threading.Event()
    went_on_in_time = []

    def interrupted(*arguments):
        """LLVM calls this as it makes machine code."""
        if not went_on_in_time:
            os.kill(os.getpid(), signal.SIGINT)
            went_on_in_time.append(caller_went_on.wait(30))
        return find_module(*arguments)

    entry(lambda: 0)()  # Numba starts up by compiling some code of its own.
    compiled = entry(lambda start, stop: start + stop)
    monkeypatch.setattr(ExecutionEngine, "_find_module_ptr", interrupted)
    with pytest.raises(KeyboardInterrupt):
        Threads(threads).share(compiled, 3)
    caller_went_on.set()
    assert compiled(1, 2) == 3
    assert went_on_in_time == [True]


@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="needs NUMBA_BOUNDSCHECK=1")
def test_bounds_checks_are_on_in_entries_kernels_records_and_vector_stores():
    game = Game(seed=0)
    games, views = game_records(game), view_records(game.view())
    # Each short array is the front of a long one, so that a missing check would harm nothing.
    two_games, floats, mask = np.concatenate([games, games]), np.zeros(5000, np.float32), np.zeros(ACTION_COUNT, "i1")
    for overrun in (
        lambda: take_view(two_games[:1], 1, 0, views.copy()),
        lambda: take_view(two_games, 0, 8, views.copy()),
        lambda: view_legal(views, np.zeros(ACTION_COUNT, np.int16)[:1]),
        lambda: view_observe(views, floats[:10], mask),
    ):
        with pytest.raises(IndexError):
            overrun()
    assert not floats.any()
