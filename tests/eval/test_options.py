"""Flags that meet: each subcommand gives what was asked for, or refuses and names both."""

import json

import click
import pytest
from click.testing import CliRunner

from rummy500.cli.main import COMMANDS, rummy500


def run(line):
    return CliRunner().invoke(rummy500, line, catch_exceptions=False)


def options_of(name):
    return [param for param in rummy500.get_command(None, name).params if isinstance(param, click.Option)]


def two_uses(option):
    flag = option.opts[0]
    if option.is_flag:
        return flag, option.secondary_opts[0]
    first, second = getattr(option.type, "choices", "23")[:2]
    return f"{flag} {first}", f"{flag} {second}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_that_takes_one_value_refuses_two(name):
    for option in options_of(name):
        if not option.multiple and (option.secondary_opts or not option.is_flag):
            first, second = two_uses(option)
            done = run(f"{name} {first} {second} --no-such-flag")  # So that nothing runs if the refusal is missing.
            assert done.exit_code == 2
            assert f"{first} and {second} contradict" in done.stderr


@pytest.mark.parametrize("command", ["eval let", "tournament let", "train --minutes 0", "play --terminal"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("--house target=100", "--house Target=200"),
        ("--house wrap=true", "--house wrap=no"),
        ("--players 3", "--house players=4"),
        ("--rules pagat", "--house preset=swedish"),
    ],
)
def test_a_rule_that_is_given_two_values_is_refused(command, first, second):
    done = run(f"{command} {first} {second}")
    assert done.exit_code == 2
    assert f"{first} and {second} contradict" in done.stderr


def test_flags_that_agree_are_accepted_and_lists_add_up():
    agreeing = "--matches 3 --matches=03 --json --json --players 3 --house players=3 --house wrap=yes --house WRAP=true"
    results = json.loads(run(f"eval let --against let --against mellem {agreeing} --house max_rounds=1").stdout)
    played = [(each["opponent"], each["matches"], each["players"]) for each in results["results"]]
    assert played == [("let", 3, 3), ("mellem", 3, 3)]


def test_flags_override_only_their_own_fields_of_a_rules_file(tmp_path):
    (tmp_path / "own.toml").write_text('preset = "pagat"\nplayers = 2\nmax_rounds = 1\ntarget = 300\n')
    done = run("eval let --against let --matches 1 --json --rules own.toml --players 3 --house target=200")
    rules = json.loads(done.stdout)["results"][0]["rules"]
    assert [rules[key] for key in ("preset", "players", "hand_size", "max_rounds", "target")] == ["pagat", 3, 7, 1, 200]
