"""A trained agent is measured under its own rules, unless others are given."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from rummy500.agents import load_agent
from rummy500.agents.trained.weights import champion_weights
from rummy500.cli.main import rummy500
from rummy500.env import Rules, RulesError, Rummy500Error
from rummy500.eval import evaluate, tournament

BRIEF = {"max_rounds": 1, "stall_turns": 2}
OWN = Rules.preset("pagat", 4, **BRIEF)
RUNS = {"r": (OWN, Rules()), "duel": (Rules.preset("pagat", **BRIEF),), "other": (Rules.preset(**BRIEF),)}


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, tables in RUNS.items():
        Path(name).mkdir()
        Path(name, "best.safetensors").write_bytes(dataclasses.replace(champion_weights(), rules=tables).to_bytes())
    Path("three.toml").write_text("players = 3\nmax_rounds = 1\n")
    Path("short.toml").write_text("max_rounds = 1\n")


def run(line):
    return CliRunner().invoke(rummy500, f"{line} --matches 1 --json", catch_exceptions=False)


@pytest.mark.parametrize(
    ("line", "expected", "owner"),
    [
        ("eval r", OWN, "r"),
        ("eval r/best.safetensors --against let", OWN, "r/best.safetensors"),
        ("eval champion --against let,r", OWN, "r"),
        ("eval let --against let+r+champion-v1", OWN, "r"),
        ("eval search:32:r --against let", OWN, "search:32:r"),
        ("tournament let r", OWN, "r"),
        ("eval r --against let --players 2", Rules.preset("pagat", 2, **BRIEF), "r"),
        ("eval r --against let+let", Rules.preset("pagat", 3, **BRIEF), "r"),
        ("tournament r --house wrap=true", Rules.preset("pagat", 4, wrap=True, **BRIEF), "r"),
        ("eval r --against duel --players 3", Rules.preset("pagat", 3, **BRIEF), "r"),
        ("eval r --against other --rules three.toml", Rules(players=3, max_rounds=1), None),
        ("eval r --against let --rules danish", Rules(), None),
        ("eval champion --against let", Rules(), None),
    ],
)
def test_the_commands_take_a_runs_rules_and_say_so(line, expected, owner):
    done = run(line)
    assert {Rules.from_dict(result["rules"]) for result in json.loads(done.stdout)["results"]} == {expected}
    if owner:
        assert f"that {owner} was trained on" in done.stderr and str(expected) in done.stderr
    else:
        assert "trained on" not in done.stderr


def test_python_takes_them_from_names_paths_and_loaded_agents(capsys):
    for agent in ("r", Path("r"), load_agent("r"), load_agent("search:32:r")):
        assert evaluate(agent, "let", matches=1).rules == OWN
    assert evaluate(load_agent("champion"), load_agent("r"), matches=1).rules == OWN
    assert evaluate("r", players=np.int64(3), matches=1).rules == Rules.preset("pagat", 3, **BRIEF)
    assert evaluate("r", rules="danish", matches=1).rules == Rules()
    assert tournament({"mine": load_agent("r")}, matches=1).rules == OWN
    assert capsys.readouterr() == ("", "")


def test_two_runs_with_different_rules_are_refused_by_name():
    both = r"r was trained on \(pagat, 4 players.*other on \(danish, 2 players"
    with pytest.raises(RulesError, match=both):
        evaluate("r", "other")
    with pytest.raises(RulesError, match=both):
        tournament(["r", "let", "other"], players=3)
    done = run("eval r --against let,other")
    assert (done.exit_code, done.stdout) == (1, "")
    assert "but other on" in done.stderr


@pytest.mark.parametrize("as_given", [str, Path])
def test_a_list_of_opponents_sets_the_players_only_where_the_rules_do_not(as_given):
    assert evaluate("let", ["let"] * 3, rules=as_given("short.toml"), matches=1).rules.players == 4
    with pytest.raises(Rummy500Error, match="3 opponents do not fit 3 players"):
        evaluate("let", ["let"] * 3, rules=as_given("three.toml"), matches=1)
