"""The cache of compiled code cannot go stale, and bounds checks reach our kernels when they are asked for."""

import ast
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

from rummy500.env import ACTION_COUNT, Game
from rummy500.env.engine.single import take_view, view_legal, view_observe
from rummy500.env.game import game_records
from rummy500.env.view import view_records

MODULES = {
    "outer": "from rummy500.env.engine.jit import entry\nfrom rummy500.env.middle import double\n"
    "@entry\ndef answer():\n    return double()\n",
    "middle": "from rummy500.env.engine.jit import kernel\nfrom rummy500.env.inner import NUMBER\n"
    "@kernel\ndef double():\n    return 2 * NUMBER\n",
}
PROGRAM = (
    "import sys, rummy500.env; rummy500.env.__path__.append(sys.argv[1]);"
    "from rummy500.env.outer import answer; print(answer(), bool(answer.stats.cache_hits))"
)


def run(folder, number, cache):
    """Compile a call whose constant lies two imports away. Returns its output, and whether it spoke of compiling."""
    for name, source in (MODULES | {"inner": f"NUMBER = {number}\n"}).items():
        (folder / f"{name}.py").write_text(source, encoding="utf-8")
        os.utime(folder / f"{name}.py", (0, 0))
    variables = os.environ | {"RUMMY500_CACHE_DIR": str(cache)}
    done = subprocess.run([sys.executable, "-B", "-c", PROGRAM, folder], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), "compiling" in done.stderr


def test_the_cache_is_used_until_an_imported_file_changes(tmp_path):
    assert run(tmp_path, 1, tmp_path / "cache") == ("2 False", True)
    assert run(tmp_path, 1, tmp_path / "cache") == ("2 True", False)
    assert run(tmp_path, 4, tmp_path / "cache") == ("8 False", True)
    assert not (tmp_path / "__pycache__").exists()


def test_it_works_where_no_cache_can_be_written(tmp_path):
    assert run(tmp_path, 1, tmp_path / "inner.py" / "cache")[0] == "2 False"


def test_compiled_modules_import_only_in_the_way_that_the_cache_follows():
    folders = [Path(importlib.util.find_spec(f"rummy500.{name}").origin).parent for name in ("env", "agents")]
    sources = {path: path.read_text(encoding="utf-8") for folder in folders for path in folder.rglob("*.py")}
    compiled = {path: text for path, text in sources.items() if "\n@kernel" in text or "\n@entry" in text}
    assert len(compiled) > 10
    for path, text in compiled.items():
        for node in ast.parse(text).body:
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith("rummy500") for alias in node.names), path
            elif isinstance(node, ast.ImportFrom) and (node.level or node.module.startswith("rummy500")):
                assert not node.level and not importlib.util.find_spec(node.module).submodule_search_locations, path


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
