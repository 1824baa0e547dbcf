import os
import re
import shutil
import sys
import unicodedata
import warnings
from pathlib import Path

import pytest

from rummy500.agents import PolicyAgent, load_agent
from rummy500.agents.names import agent_name
from rummy500.agents.plugins import Plugin
from rummy500.agents.trained.weights import CHAMPIONS
from rummy500.env import Game, MatchRecord, Rules, Rummy500Error
from rummy500.eval import evaluate, tournament


@pytest.mark.parametrize("name", ["Svær", "SVAER", "svår", "hard", " SVÆR ", unicodedata.normalize("NFD", "Svår")])
def test_svaer_by_any_name(name):
    assert agent_name(name) == load_agent(name).name == "svaer"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("melem", "Did you mean 'mellem'"),
        ("runs/none", "no file or folder"),
        ("search:0", "rollouts must be a whole number"),
        ("no_such_module:Agent", "Cannot load the agent"),
        ("collections:OrderedDict", "not an agent|Cannot load"),
        ("x" * 5000, "Unknown agent"),
        (7, "must be text"),
    ],
)
def test_bad_names(name, message):
    with pytest.raises(Rummy500Error, match=message):
        load_agent(name)


def test_a_users_class_in_the_current_folder(tmp_path, monkeypatch):
    source = "class First:\n    def __init__(self, seed): self.seed = seed\n"
    source += "    def act(self, view): return view.legal_actions()[0]\n"
    (tmp_path / "first_move.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    agent = load_agent("first_move:First", seed=5)
    assert (agent.seed, agent.act(Game(seed=1).view())) == (5, 0)
    assert all(load_agent("first_move:First").seed < 2**32 for _ in range(3))
    for name, example in (("first_move.py", "first_move:MyAgent"), ("./first_move.py:First", "first_move:First")):
        with pytest.raises(Rummy500Error, match=f"like {example}"):
            load_agent(name)


@pytest.mark.parametrize("name", ["svaer", "champion"])
def test_only_the_movers_view_is_accepted(name):
    game, agent = Game(seed=1), load_agent(name)
    for wrong in (game, game.view(1), None):
        with pytest.raises(Rummy500Error):
            agent.act(wrong)


def test_a_function_as_an_agent():
    views = [Game(seed=seed).view() for seed in range(3)]
    last = [view.legal_actions()[-1] for view in views]
    assert PolicyAgent(lambda _, mask: mask.nonzero()[0][-1]).act_batch(views) == last
    assert PolicyAgent(lambda _, masks: masks.cumsum(axis=1).argmax(axis=1), batched=True).act_batch(views) == last


def test_a_class_cannot_change_the_arguments_of_the_next_object():
    plugin = Plugin.of("collections:UserDict(sizes=[64])", "network")
    plugin.make("network")["sizes"].append(1)
    assert plugin.make("network") == {"sizes": [64]}


def test_a_class_takes_arguments():
    for name, arguments in (("own_code:Lowest(-1)", {}), (" own_code:Lowest (place = 0)", {"place": -1})):
        assert load_agent(name, **arguments).place == -1
    with pytest.raises(Rummy500Error, match="Only module:Class takes arguments"):
        load_agent("svaer", depth=3)


@pytest.mark.parametrize("name", ["champion", "hard", "search:64"])
def test_a_run_with_a_built_in_name_gets_a_warning_and_a_path_is_a_path(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(Path(__file__).parents[1] / "data" / "formats" / "run-1", name)
    with pytest.warns(UserWarning, match=re.escape(f"write .{os.sep}{name}")):
        built_in = evaluate(name, "let", rules=Rules(max_rounds=1), matches=2)
    with warnings.catch_warnings(action="error"):
        as_text, as_path = (
            evaluate(each, "let", rules=built_in.rules, matches=2) for each in (f"./{name}", Path(name))
        )
    assert built_in.agent != as_path.agent == as_text.agent
    assert built_in.margin != as_path.margin == as_text.margin


def test_a_path_is_never_imported():
    with pytest.raises(Rummy500Error, match="no file or folder"):
        load_agent(Path("own_code:Lowest"))


def test_results_name_the_version_that_played(tmp_path):
    newest = CHAMPIONS[-1]
    rules = Rules(max_rounds=1)
    result = evaluate("Champion", "search:32", rules=rules, matches=2, record=tmp_path)
    assert (result.agent, result.opponent) == (newest, f"search:32:{newest}")
    assert MatchRecord.load(min(tmp_path.iterdir())).names == (result.agent, result.opponent)
    assert evaluate(load_agent("champion"), result.opponent, rules=rules, matches=2) == result
    rated = tournament(["champion"], rules=Rules(target=1), matches=2)
    assert newest in rated.ratings and rated.ratings["champion"] == rated.ratings[newest]
