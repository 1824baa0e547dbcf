"""Output that fails, stray bytes and Ctrl-C end every command shortly, and lose nothing."""

import json
import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from rummy500.cli.main import COMMANDS, rummy500

SAMPLE = str(Path(__file__).parents[1] / "data" / "match-record-1.txt")
EVAL = ("eval", "let", "--against", "let", "--matches", "2")
needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def run(*words, **options):
    """The exit status, and the lines on standard error."""
    command = [sys.executable, "-m", "rummy500.cli", *words]
    done = subprocess.run(command, stderr=subprocess.PIPE, timeout=300, **options)
    return done.returncode, [line for line in done.stderr.decode().splitlines() if "compiling" not in line]


@pytest.mark.slow
@needs_full_device
@pytest.mark.parametrize("words", [(*EVAL, "--json", "--out", "a.csv"), (*EVAL, "--out", "a.csv"), ("--help",)])
def test_a_full_device_gets_one_line_and_the_files_are_written(words):
    with Path("/dev/full").open("wb") as full:
        status, said = run(*words, stdout=full)
    assert status == 1
    assert len(said) == 1 and "Cannot write the output: No space left" in said[0]
    assert Path("a.csv").exists() == ("a.csv" in words)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [("--json",), ()])
def test_a_closed_pipe_ends_quietly_and_the_files_are_written(flags):
    reader, writer = os.pipe()
    os.close(reader)
    assert run(*EVAL, *flags, "--out", "a.csv", stdout=writer) == (1, [])
    os.close(writer)
    assert Path("a.csv").exists()


def test_a_file_that_cannot_be_written_does_not_cost_the_others():
    first = "a" * 250 + ".csv"  # A legal name, with no room for that of the partial file.
    done = CliRunner().invoke(rummy500, [*EVAL, "--json", "--out", first, "--out", "b.json", "--out", "c.csv"])
    assert isinstance(done.exception, SystemExit) and done.exit_code == 1
    assert done.stderr.count("Error:") == 1 and first in done.stderr
    assert json.loads(Path("b.json").read_text()) == json.loads(done.stdout)
    assert Path("c.csv").exists()


@pytest.mark.slow
def test_a_byte_that_is_not_text_is_just_a_wrong_answer():
    strict = os.environ | {"PYTHONIOENCODING": "utf-8:strict"}
    with Path("shown.txt").open("wb") as shown:
        assert run("replay", SAMPLE, "--step", input=b"\xe6\n3\nq\n", stdout=shown, env=strict) == (0, [])
    text = Path("shown.txt").read_text(encoding="utf-8")
    assert "The moves go from 0 to 216" in text and "Move 3 of 216" in text


def ctrl_c(*_arguments):
    raise KeyboardInterrupt


def ctrl_c_in_an_import(*_arguments):
    try:
        ctrl_c()
    except KeyboardInterrupt as interrupt:
        raise ImportError("initialization failed") from interrupt


@pytest.mark.parametrize("interrupt", [ctrl_c, ctrl_c_in_an_import])
@pytest.mark.parametrize("name", COMMANDS)
def test_ctrl_c_gives_status_130(name, interrupt, monkeypatch):
    monkeypatch.setattr(rummy500.get_command(click.Context(rummy500), name), "parse_args", interrupt)
    done = CliRunner().invoke(rummy500, [name])
    assert (done.exit_code, done.stderr.strip()) == (130, "Interrupted.")


def test_a_bug_is_not_passed_off_as_bad_input(monkeypatch):
    monkeypatch.setattr(rummy500.get_command(click.Context(rummy500), "replay"), "callback", lambda **_: int("bug"))
    assert type(CliRunner().invoke(rummy500, ["replay", SAMPLE]).exception) is ValueError
