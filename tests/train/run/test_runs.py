"""A run's folder survives stops, crashes, full disks and mistakes."""

import dataclasses
import errno
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from selfplay import wait_for
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from rummy500.agents import load_agent
from rummy500.agents.nets.tensor_file import checksum
from rummy500.cli.main import rummy500
from rummy500.env import Rules, Rummy500Error
from rummy500.env.support.files import read_settings
from rummy500.train import train
from rummy500.train.recipes import champion_v3, house_rules
from rummy500.train.run import folder as run_folder
from rummy500.train.run.config import make_config
from rummy500.train.run.group import Group
from rummy500.train.run.update import Updater
from rummy500.train.run.user_code import UserCode
from rummy500.train.stopping import StopRequest

ROOT = Path(__file__).parents[3]
TINY = {"games": 32, "steps": 16, "minibatches": 2, "width": 8, "critic_width": 8, "judge": "let", "judge_matches": 8}
TINY_FLAGS = [f"--{key.replace('_', '-')}={value}" for key, value in TINY.items()]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    train(folder, **TINY, decisions=1000, opponents="self,past", players=3, house={"wrap": True}, quiet=True)
    return folder


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run")


def test_a_run_holds_its_settings_curve_and_logs(run):
    state = run_folder.read_checkpoint(run)
    assert make_config(read_settings(run / "settings.toml")) == state.config
    assert state.config.tables == (Rules.preset("danish", 3, wrap=True),)
    assert (run / "curve.png").read_bytes().startswith(b"\x89PNG")
    logged = EventAccumulator(str(run / "tensorboard")).Reload().Scalars("judge/win_rate")
    assert [event.value for event in logged] == pytest.approx([entry["win_rate"] for entry in state.history])


def test_the_saved_settings_repeat_the_run(run, tmp_path):
    train(tmp_path / "again", run / "settings.toml", quiet=True)
    assert (tmp_path / "again" / "last.safetensors").read_bytes() == (run / "last.safetensors").read_bytes()


@pytest.mark.parametrize(
    "text",
    ['rules = "pagat"\n[house]\nTarget = 200', 'tables = [{ preset = "pagat", players = 2, Target = 200 }]'],
    ids=["house", "tables"],
)
def test_a_flag_changes_only_the_rule_that_it_names(tmp_path, text):
    (tmp_path / "s.toml").write_text(text)
    train(tmp_path / "run", tmp_path / "s.toml", **TINY, decisions=1, players=3, house={"wrap": True}, quiet=True)
    assert run_folder.read_checkpoint(tmp_path / "run").config.tables == (
        Rules.preset("pagat", 3, target=200, wrap=True),
    )


@posix_only
def test_the_suggested_command_measures_the_run_under_its_own_rules(tmp_path, capsys):
    rules = Rules.preset("swedish", 3, wrap=True, target=200)
    train(tmp_path / "my run", **TINY, decisions=1, rules=rules)
    suggested = shlex.split(capsys.readouterr().err.rpartition("Measure it with: rummy500")[2])
    result = CliRunner().invoke(rummy500, [*suggested, "--against=let", "--matches=3", "--json"])
    assert json.loads(result.stdout)["results"][0]["rules"] == rules.to_dict()


def test_resuming_restores_the_optimiser_counters_and_random_state(run, tmp_path):
    before, twin = run_folder.read_checkpoint(run), shutil.copytree(run, tmp_path / "twin")
    learning = Updater(run_folder.read_checkpoint(run), UserCode(), Group(), torch.device("cpu"), 1, StopRequest())
    learning.sync()
    assert before.optimizer and checksum(learning.state.optimizer) == checksum(before.optimizer)
    for seed, folder in enumerate((run, twin)):
        torch.manual_seed(seed), np.random.seed(seed)
        train(folder, resume=True, decisions=2000, quiet=True)
    after = run_folder.read_checkpoint(run)
    assert after.decisions >= 2000 and after.history[: len(before.history)] == before.history
    assert after.optimizer["policy.last/step"] == after.updates * TINY["minibatches"]
    assert (run / "last.safetensors").read_bytes() == (twin / "last.safetensors").read_bytes()


def test_a_stored_run_opens_and_goes_on(tmp_path):
    run = shutil.copytree(ROOT / "tests" / "data" / "formats" / "run-1", tmp_path / "run")
    before = run_folder.read_checkpoint(run)
    assert make_config(read_settings(run / "settings.toml")) == before.config
    assert len(train(run, resume=True, decisions=before.decisions + 1, quiet=True)) > len(before.history) > 0
    after = run_folder.read_checkpoint(run)
    assert after.config.settings == dataclasses.replace(before.config.settings, decisions=before.decisions + 1)
    assert after.config.settings.optimizer == "adam" and after.optimizer.keys() == before.optimizer.keys()


@pytest.mark.parametrize(
    "flags", ["--players 3", "--house wrap=yes", "--rules danish", "--rules Danish --house target=500 --width 8"]
)
def test_a_run_resumes_with_only_some_of_its_own_flags(run, flags):
    before = run_folder.read_checkpoint(run)
    arguments = ["train", "--out", str(run), "--resume", f"--decisions={before.decisions + 1}", *flags.split()]
    assert CliRunner().invoke(rummy500, arguments).exit_code == 0
    after = run_folder.read_checkpoint(run)
    assert (after.updates, after.config.tables) == (before.updates + 1, before.config.tables)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "already holds a run"),
        (["--resume", "--width", "9"], "keeps its width (8), and cannot take 9"),
        (["--resume", "--rules", "pagat"], "keeps its rules (danish, 3 players, wrap=true), and cannot take pagat"),
        (["--resume", "--players", "2"], "keeps its rules"),
        (["--resume", "--house", "wrap=no"], "keeps its rules"),
        (["--resume", "--minutes", "-1"], "minutes must be a number from"),
    ],
)
def test_a_run_is_never_overwritten(run, arguments, message):
    before = contents(run)
    result = CliRunner().invoke(rummy500, ["train", "--out", str(run), *arguments])
    assert (result.exit_code, contents(run)) == (1, before) and message in result.output


def test_other_files_and_other_trainers_are_left_alone(run, tmp_path):
    with pytest.raises(Rummy500Error, match="not empty"):
        train(tmp_path, **TINY)
    with run_folder.claimed(run, resume=True), pytest.raises(Rummy500Error, match="Another process"):
        train(run, resume=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"witdh": 3}, "Did you mean 'width'"),
        ({"minutes": float("nan")}, "minutes must be"),
        ({"belief": "yes"}, "true or false"),
        ({"opponents": "self=0"}, "above 0"),
        ({"opponents": "self=-1"}, "from 0"),
        ({"tables": [{"hand_size": 2, "top_only": True}]}, "nobody could ever meld"),
        ({"network": "cards", "depth": 1}, "depth of a network for cards"),
        ({"reward": "margin"}, "module:function"),
        ({"reward": abs, "win_weight": 1}, "With win_weight=1, the reward"),
        ({"on_update": 3}, "must be a function"),
        ({"opponents": "svear"}, "Did you mean 'svaer'"),
        ({"judge": "nobody"}, "Unknown agent"),
        ({"judge": str(ROOT / "tests/data/formats/weights-1-plain.safetensors"), "players": 5}, "cannot play with 5"),
        ({"init": "champion"}, "champion-v3 has --width .*the settings say 8"),
        ({"network": "plain", "belief": True}, "no belief"),
        ({"network": "plain", "learner": "rollouts"}, "cannot learn by rollouts"),
        ({"tables": [{"players": 9}]}, "players must be"),
        ({"minibatches": 4000}, "fewer minibatches"),
        ({"format": 4}, "Upgrade"),
        ({"resume": True}, "to resume"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(tmp_path, settings, message):
    with pytest.raises(Rummy500Error, match=message):
        train(tmp_path / "run", **TINY | settings)
    assert not (tmp_path / "run").exists()


def test_an_empty_settings_file_is_refused(tmp_path):
    (tmp_path / "s.toml").touch()
    with pytest.raises(Rummy500Error, match="holds no settings"):
        train(tmp_path / "run", tmp_path / "s.toml", **TINY, decisions=1)


@pytest.mark.parametrize(
    ("values", "optimizer"),
    [({}, "muon"), ({"learner": "DMC"}, "adam"), ({"learner": "dmc", "optimizer": "muon"}, "muon")],
)
def test_the_default_optimizer_suits_the_learner(values, optimizer):
    assert make_config(values).settings.optimizer == optimizer


def test_settings_as_people_save_them(tmp_path):
    (tmp_path / "s.toml").write_bytes(
        b'\xef\xbb\xbfLearner = "DMC"\r\n\r\nWin-Weight = 1\r\n[House]\r\nWRAP = True\r\n'
    )
    expected = make_config({"learner": "dmc", "win_weight": 1.0, "house": {"wrap": True}})
    assert make_config(read_settings(tmp_path / "s.toml")) == expected


@pytest.mark.parametrize(
    "recipe", sorted((ROOT / "train" / "recipes").rglob("*.toml")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_the_recipes_are_valid(recipe):
    assert make_config(read_settings(recipe)).settings.decisions > 0


def test_the_third_champion_never_trains_on_the_tables_that_test_it():
    tested = set(house_rules.random_tables(house_rules.TEST_SEED, house_rules.TEST_TABLES))
    assert len(tested) == house_rules.TEST_TABLES
    assert not tested & (champion_v3.BROAD_TABLES.keys() | champion_v3.FINE_TABLES.keys())


@pytest.mark.parametrize("failing_write", range(1, 8))
def test_a_full_disk_leaves_a_whole_checkpoint(run, monkeypatch, failing_write):
    decisions, writes = run_folder.read_checkpoint(run).decisions, []

    def fill_up(descriptor):
        writes.append(descriptor)
        if len(writes) >= failing_write:
            os.ftruncate(descriptor, 100)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(Rummy500Error, match="No space left"):
        train(run, resume=True, decisions=2000, quiet=True)
    assert run_folder.read_checkpoint(run).decisions >= decisions
    assert load_agent(run) and not list(run.glob(".*.partial"))


KILLED_WHILE_SAVING = """
import os, signal, sys
from rummy500.train import train
writes = []
def die(descriptor):
    writes.append(descriptor)
    if len(writes) == 5:  # The first checkpoint after training has gone on.
        os.ftruncate(descriptor, 100)
        os.kill(os.getpid(), signal.SIGKILL)
os.fsync = die
train(sys.argv[1], resume=True, decisions=2000)
"""


@posix_only
@pytest.mark.slow
def test_kill_9_during_a_save_leaves_a_whole_checkpoint(run):
    before = run_folder.read_checkpoint(run)
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, run]).returncode == -signal.SIGKILL
    assert list(run.glob(".checkpoint.*.partial"))
    assert checksum(run_folder.read_checkpoint(run).weights.tensors) == checksum(before.weights.tensors)
    assert train(run, resume=True, quiet=True)[-1]["decisions"] >= 2000
    assert not list(run.glob(".*.partial"))


@posix_only
@pytest.mark.slow
def test_ctrl_c_saves_and_stops(tmp_path):
    command = [sys.executable, "-m", "rummy500.cli", "train", "--out", tmp_path, "--minutes", "60", *TINY_FLAGS]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_for(tmp_path / "tensorboard", process)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=900)[1]
    assert process.returncode == 130 and "--resume" in said and "Traceback" not in said
    assert run_folder.read_checkpoint(tmp_path).updates > 0


ONE_RANK = """
import os, sys
from rummy500.agents.nets.tensor_file import checksum
from rummy500.cli.main import main
from rummy500.train.run.update import Updater
update = Updater.update
def report(self):
    losses = update(self)
    self.sync()
    print(checksum(self.state.weights.tensors), losses["loss/critic"], flush=True)
    return losses
Updater.update = report
main()
"""


def two_nodes(tmp_path, *arguments):
    """Each node's weights and own loss after every update. Only node 0 can see the run's folder."""
    (tmp_path / "rank.py").write_text(ONE_RANK)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [sys.executable, "-m", "torch.distributed.run", "--nnodes=2", "--master-addr=127.0.0.1"]
    launch += [f"--master-port={port}", "--local-addr=127.0.0.1"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1], "OMP_NUM_THREADS": "1"}
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT / "tests"), *sys.path])
    nodes = [
        subprocess.Popen(
            [*launch, f"--node-rank={n}", tmp_path / "rank.py", "train", f"--out={tmp_path}/node{n}", *arguments],
            stdout=subprocess.PIPE,
            text=True,
            env=environment,
        )
        for n in range(2)
    ]
    try:
        printed = [node.communicate(timeout=900)[0] for node in nodes]
    finally:
        for node in nodes:
            node.terminate()
    assert [node.returncode for node in nodes] == [0, 0]
    return [list(zip(*map(str.split, text.splitlines()), strict=True)) for text in printed]


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize(
    "own",
    [["--network=own_code:ReadsEverything", "--learner=own_code:Reinforce"], ["--network=cards"]],
    ids=["own", "cards"],
)
def test_two_torchrun_nodes_train_one_model_and_resume(tmp_path, own):
    updates = 0
    for arguments in ([*TINY_FLAGS, *own, "--decisions=2500"], ["--resume", *own, "--decisions=5000"]):
        (weights_0, losses_0), (weights_1, losses_1) = two_nodes(tmp_path, *arguments)
        state, updates = run_folder.read_checkpoint(tmp_path / "node0"), updates + len(weights_0)
        assert weights_0 == weights_1 and len(set(weights_0)) == len(weights_0) > 1
        assert losses_0 != losses_1  # Each plays its own games.
        assert (checksum(state.weights.tensors), state.updates) == (weights_0[-1], updates)
    assert not (tmp_path / "node1").exists()
