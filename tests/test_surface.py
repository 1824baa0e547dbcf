"""The public names, signatures and flags. A changed line of `data/surface.txt` needs its step in the changelog."""

import importlib
import inspect
import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from rummy500.cli.main import COMMANDS, rummy500

ROOT = Path(__file__).parents[1]
PINNED = ROOT / "tests" / "data" / "surface.txt"
EXPORTS = {
    f"{package}.{name}": getattr(module, name)
    for package in ("env", "agents", "eval", "train", "play")
    for module in [importlib.import_module(f"rummy500.{package}")]
    for name in module.__all__
}
NOT_MADE_BY_USERS = {
    *(
        "agents.Agent",
        "agents.BatchAgent",
        "agents.Decisions",
        "train.TrainingInterrupted",
        "env.MatchRecord",
        "env.IllegalActionError",
        "env.Rummy500Error",
    ),
    *("eval.Result", "eval.EvaluationError", "eval.Interrupted"),
}


def arguments(function):
    signature = inspect.signature(function)
    bare = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    return str(signature.replace(parameters=bare, return_annotation=signature.empty))


def describe(name, thing):
    yield name + (arguments(thing) if inspect.isfunction(thing) else "")
    if inspect.isclass(thing):
        ours = [kind for kind in reversed(thing.__mro__) if kind.__module__.startswith("rummy500")]
        members = {
            name: member for kind in ours if kind.__name__.startswith("_") for name, member in vars(kind).items()
        }
        members |= vars(thing) | dict.fromkeys(vars(thing).get("__annotations__", {}))
        members = dict.fromkeys(getattr(thing, "__dataclass_fields__", {})) | members  # Also inherited ones.
        for member in sorted(members):
            if not member.startswith("_") or (member == "__init__" and name not in NOT_MADE_BY_USERS):
                yield from describe(f"{name}.{member}", getattr(members[member], "__func__", members[member]))


def surface():
    for name, thing in EXPORTS.items():
        yield from describe(name, thing)
    for name in COMMANDS:
        for parameter in rummy500.get_command(click.Context(rummy500), name).params:
            yield f"rummy500 {name} {' '.join(parameter.opts + parameter.secondary_opts)}"


def test_the_surface_is_pinned():
    if os.environ.get("RUMMY500_RECORD"):
        PINNED.write_text("\n".join(surface()) + "\n", encoding="utf-8")
    assert list(surface()) == PINNED.read_text(encoding="utf-8").splitlines()


def test_the_manual_names_every_export():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert [name for name in EXPORTS if name.partition(".")[2] not in manual] == []


def test_help_imports_nothing_heavy():
    program = (
        "import sys; from rummy500.cli.main import rummy500; rummy500(['--help'], standalone_mode=False)\n"
        "assert not {'numba', 'numpy', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


@pytest.mark.parametrize(
    "line",
    [
        *("eval {}", "eval let --rules {}", "tournament let {}", "replay {}", "play --agent {} --terminal"),
        *("play --rules {} --terminal", "train --config {} --out run", "train --init {} --out run"),
    ],
)
@pytest.mark.parametrize("file", ["./missing.txt", "./damaged.txt"])
def test_a_bad_file_gets_one_message(line, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "damaged.txt").write_bytes(bytes(range(256)))
    words = line.format(file).split()
    said = refusal(words + ["--data-dir", "data"] * (words[0] == "play"))
    assert file[2:] in said


@pytest.mark.parametrize(
    "line",
    [
        *("eval let --matches 0", "eval let --players 9", "eval let --seed -1", "tournament let mellem --threads 0"),
        *("calibrate --matches -5", "bench --seconds -1", "play --port 70000", "train --games 0 --out run"),
        f"replay {ROOT / 'tests' / 'data' / 'match-record-1.txt'} --move 99999",
    ],
)
def test_a_number_out_of_range_gets_one_message(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refusal(line.split())


def refusal(words):
    result = CliRunner().invoke(rummy500, words)
    assert isinstance(result.exception, SystemExit) and result.exit_code != 0
    assert result.stderr.count("Error:") == 1 and len(result.stderr) < 600
    return result.stderr
