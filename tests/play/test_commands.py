"""Which rules `play` and `advise` take, where a run, a file and the flags each have a say."""

import dataclasses
import json
import shlex

import pytest
from click.testing import CliRunner

from rummy500.agents.trained.weights import champion_weights
from rummy500.cli.main import rummy500
from rummy500.env import Rules
from rummy500.play.match.store import Store

TRAINED_ON = Rules.preset("pagat", 3, wrap=True)
ADVISE = 'advise --hand "7h 8h kc" --pile 2c --json'


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch):
    """A weights file, `run.safetensors`, in the working folder."""
    weights = dataclasses.replace(champion_weights(), rules=(TRAINED_ON,))
    (tmp_path / "run.safetensors").write_bytes(weights.to_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rummy500.play.match.service.MatchService.start_compiling", lambda service: None)


def invoke(line):
    return CliRunner().invoke(rummy500, shlex.split(line), input="")


@pytest.fixture
def offered(monkeypatch):
    """The rules that each started table offered for its next match. No server is started."""
    rules = []
    monkeypatch.setattr("rummy500.play.web.app.serve", lambda *arguments: rules.append(arguments[4]))
    return rules


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ("--agent run.safetensors", TRAINED_ON),
        ("--agent search:64:run.safetensors", TRAINED_ON),
        ("--agent run.safetensors --players 4", Rules.preset("pagat", 4, wrap=True)),
        ("--agent run.safetensors --rules swedish", Rules.preset("swedish")),
        ("--agent champion --players 3", Rules.preset("danish", 3)),
    ],
)
def test_a_run_brings_its_rules_unless_others_are_given(offered, options, rules):
    played = invoke(f"play --data-dir saves {options}")
    advised = invoke(f"{ADVISE} --cards 5 {options}")
    assert offered == [rules] == [Rules.from_dict(json.loads(advised.stdout)["rules"])]
    for result in (played, advised):
        assert ("was trained on" in result.stderr) == (rules.name == "pagat")


def test_a_built_in_opponent_leaves_the_rules_to_the_page(offered):
    invoke("play --data-dir saves --agent champion")
    invoke("play --data-dir saves --agent search:64")
    assert offered == [None, None]


def test_the_terminal_deals_a_runs_rules_but_goes_on_with_a_match_under_others(tmp_path):
    def rules_saved(folder, *lines):
        for line in lines:
            assert invoke(f"play --terminal --agent run.safetensors --data-dir {folder} {line}").exit_code == 0
        store = Store(tmp_path / folder)
        return [store.load(line["id"]).game.rules for line in store.recent()]

    assert rules_saved("fresh", "") == [TRAINED_ON]
    assert rules_saved("begun", "--rules danish", "") == [Rules()]


def test_the_cards_do_not_overrule_a_files_players(tmp_path):
    (tmp_path / "four.toml").write_text("players = 4")
    refused = invoke(f"{ADVISE} --cards 5 --cards 3 --rules four.toml")
    assert refused.exit_code != 0 and "--cards names 2 opponents, but --rules four.toml seats 4" in refused.stderr


@pytest.mark.parametrize(
    ("line", "first", "second"),
    [
        ("play --terminal --port 8600", "--terminal", "--port"),
        ("play --terminal --host 127.0.0.1", "--terminal", "--host"),
        ("play --rules pagat --rules danish", "--rules pagat", "--rules danish"),
        ("replay match.txt --move 1 --move 2", "--move 1", "--move 2"),
    ],
)
def test_flags_that_cannot_both_hold_are_refused_by_name(offered, line, first, second):
    refused = invoke(line)
    assert refused.exit_code != 0 and first in refused.stderr and second in refused.stderr
