"""A user's network, learner, opponents and judge in a run."""

import json
import shlex
import shutil
import sys

import own_code
import pytest
from click.testing import CliRunner

from rummy500.agents import load_agent
from rummy500.cli.main import rummy500
from rummy500.env import Game, Rules, Rummy500Error
from rummy500.env.intents.search import Intent
from rummy500.eval import evaluate
from rummy500.play.match.opponents import Opponents
from rummy500.play.match.service import MatchService
from rummy500.play.match.store import Store
from rummy500.train import train
from rummy500.train.run.folder import read_checkpoint

SHORT = {"max_rounds": 1, "reshuffles": 0}
TINY = {
    "games": 32,
    "steps": 16,
    "minibatches": 2,
    "critic_width": 8,
    "judge_matches": 8,
    "house": SHORT,
    "quiet": True,
}
OWN = {
    "network": "own_code:Net(width=9)",
    "learner": "own_code:Reinforce(scale=2)",
    "opponents": "self,past,own_code:Lowest(place=-1)=2",
    "judge": "own_code:Highest",
}


def command(*words):
    return CliRunner().invoke(rummy500, list(map(str, words)))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    train(folder, **TINY, **OWN, decisions=600)
    return folder


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run")


@pytest.mark.slow
def test_a_users_network_and_learner_learn(tmp_path):
    settings = {"games": 256, "steps": 8, "minibatches": 8, "judge": "random", "judge_matches": 8, "quiet": True}
    train(tmp_path, network=own_code.Net, learner=own_code.Reinforce, decisions=80_000, threads=1, **settings)
    agent = load_agent(tmp_path / "last.safetensors", network=own_code.Net)
    assert evaluate(agent, "random", matches=60).ci95[0] > 0.7


def test_a_file_never_imports_the_code_that_it_names(run, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "own_code")
    for words in (
        ["eval", run],
        ["eval", f"search:32:{run}"],
        ["play", "--terminal", "--agent", run, "--data-dir", tmp_path],
        ["train", "--resume", "--out", run, "--decisions", 900],
        ["train", "--config", run / "settings.toml", "--out", tmp_path / "again"],
        ["train", "--init", run, "--out", tmp_path / "again"],
    ):
        result = command(*words)
        assert result.exit_code == 1 and "--network 'own_code:Net(width=9)'" in result.stderr, words
    assert "own_code" not in sys.modules


def test_the_flags_in_the_error_resume_the_run(run):
    resume = ["train", "--resume", "--out", run, "--decisions", 1200]
    flags = shlex.split(command(*resume).stderr.partition(": add ")[2].partition(", or the same")[0])
    assert sorted(flags[::2]) == ["--judge", "--learner", "--network", "--opponents"]
    result = command(*resume, *flags)
    assert result.exit_code == 0 and read_checkpoint(run).decisions >= 1200
    suggested = shlex.split(result.stderr.rpartition("Measure it with: rummy500")[2])
    measured = command(*suggested, "--against", f"let,search:32:{run}", "--matches", 2, "--json")
    assert [each["matches"] for each in json.loads(measured.stdout)["results"]] == [2, 2]


def test_objects_train_and_resume_as_their_names_do(tmp_path):
    names = {"network": "own_code:ReadsEverything", "learner": "own_code:Reinforce", "judge": "own_code:Highest"}
    names["opponents"] = "self=1,own_code:Lowest=2"
    objects = {"network": own_code.ReadsEverything, "learner": own_code.Reinforce, "judge": own_code.Highest()}
    objects["opponents"] = ["self", (own_code.Lowest(), 2)]
    for folder, given in ((tmp_path / "names", names), (tmp_path / "objects", objects)):
        train(folder, **TINY, **given, decisions=400)
        train(folder, resume=True, **objects, decisions=800, quiet=True)
    assert len({(tmp_path / name / "last.safetensors").read_bytes() for name in ("names", "objects")}) == 1
    agent = load_agent(f"search:32:{tmp_path / 'names'}", network=own_code.ReadsEverything)
    assert agent.advise(Game(seed=1).view()).values.keys() == {0, 1}
    with pytest.raises(Rummy500Error, match="--players 2"):
        evaluate(agent, players=3)


def test_it_plays_in_a_tournament_and_at_the_table(run, tmp_path):
    assert command("tournament", run, "--matches", 2, "--network", OWN["network"]).exit_code == 0
    service = MatchService(Store(tmp_path), Opponents([str(run), "own_code:Highest"], [OWN["network"]]))
    for label in ("run", "own_code:Highest"):
        match = service.start(Rules(), label)
        service.play(match, Intent("draw", source="stock"))
        service.play(match, Intent("discard", (match.game.view().hand[0],)))
        while not match.persons_turn:
            service.advance(match)
        assert [seat for seat, _ in match.game.view().history] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("network", "message"),
    [
        ("own_code:ReadsEverything", r"for the network 'own_code:Net\(width=9\)', not own_code:ReadsEverything"),
        ("own_code:Net", r"own_code:Net does not fit these weights: its layers.0.bias is \(8,\)"),
        ("own_code:Net(depth=3)", r"Cannot load the network own_code:Net\(depth=3\): TypeError"),
        ("own_code:Net(width=open('x'))", "plain Python values"),
        (own_code.Net(3, 3), "is not a class"),
    ],
)
def test_a_wrong_class_for_the_weights(finished, network, message):
    with pytest.raises(Rummy500Error, match=message):
        load_agent(finished, network=network)


@pytest.mark.parametrize(
    ("setting", "name", "message"),
    [
        ("network", "Breaks('shape')", "returned shape"),
        ("network", "Breaks('nan')", "NaN"),
        ("network", "Breaks('raise')", r"raised ZeroDivisionError.*own_code.py, line \d+"),
        ("learner", "Sloppy('short')", "Give each a whole number"),
        ("learner", "Sloppy('actions')", "does not have"),
        ("learner", "Sloppy('vector')", "one number each"),
        ("learner", "Sloppy('detached')", "without a gradient"),
        ("learner", "Sloppy('nan')", "NaN"),
        ("opponents", "Cheats", "broke a rule"),
        ("opponents", "Raises", "raised KeyError"),
        ("judge", "Cheats", "broke a rule"),
    ],
)
def test_a_fault_names_the_class_and_leaves_the_checkpoint_whole(tmp_path, setting, name, message):
    with pytest.raises(Rummy500Error, match=message) as caught:
        train(tmp_path, **TINY, decisions=2000, **{setting: f"own_code:{name}"})
    assert f"own_code:{name}" in str(caught.value)
    assert all((abs(tensor) < 100).all() for tensor in read_checkpoint(tmp_path).weights.tensors.values())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"network": "own_code:Lowest"}, "Cannot load the network"),
        ({"network": lambda move_size, state_size: 3}, "must be a torch.nn.Module"),
        ({"network": "own_code:Nothing"}, "has no attribute"),
        ({"learner": "own_code:Lowest"}, "needs the methods"),
        ({"learner": "pop"}, "Did you mean 'ppo'"),
        ({"opponents": [own_code.Lowest]}, "not an agent"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_written(tmp_path, settings, message):
    with pytest.raises(Rummy500Error, match=message):
        train(tmp_path / "run", **TINY, **settings)
    assert not (tmp_path / "run").exists()
