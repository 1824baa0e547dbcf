"""Signals, memory, devices and other processes. What this machine lacks has a stand-in."""

import contextlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import pytest
import torch
from selfplay import wait_for

from rummy500.env import Rummy500Error
from rummy500.train import TrainingInterrupted, train
from rummy500.train.learn.devices import choose_device, has_fast_bfloat16
from rummy500.train.run import group, memory
from rummy500.train.run.folder import read_checkpoint

TESTS = Path(__file__).parents[2]
TINY = {"games": 32, "steps": 16, "minibatches": 2, "width": 8, "critic_width": 8, "judge_matches": 8}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@posix_only
@pytest.mark.parametrize(
    ("slow", "signals"), [("judge", [signal.SIGTERM]), ("opponents", [signal.SIGINT] * 3)], ids=["judge", "opponent"]
)
@pytest.mark.slow
def test_a_signal_stops_an_agent_that_hangs_and_the_run_is_saved(tmp_path, slow, signals):
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in TINY.items()]
    command = [sys.executable, "-m", "rummy500.cli", "train", "--out=run", "--decisions=900", *flags]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(TESTS), *sys.path])}
    with subprocess.Popen(
        [*command, f"--{slow}=own_code:Hangs"], cwd=tmp_path, env=variables, stderr=subprocess.PIPE, text=True
    ) as process:
        wait_for(tmp_path / "asked", process)
        saved_before = read_checkpoint(tmp_path / "run").updates
        for number in signals:
            process.send_signal(number)
            time.sleep(0.002)
        said = process.communicate(timeout=300)[1]
    assert process.returncode in (128 + signals[0], -signals[0])
    assert f"--resume --out run --{slow} own_code:Hangs" in said and "Traceback" not in said
    assert saved_before == read_checkpoint(tmp_path / "run").updates == (slow == "judge")


def test_python_learns_of_ctrl_c_and_the_last_measurement_is_made_up_for(tmp_path):
    class Interrupts:
        pressed = False

        def act(self, view):
            if not Interrupts.pressed:
                Interrupts.pressed = True
                signal.raise_signal(signal.SIGINT)
            return view.legal_actions()[-1]

    settings = {"judge": Interrupts(), "quiet": True}
    with pytest.raises(TrainingInterrupted) as caught:
        train(tmp_path, **TINY, **settings, decisions=1, house={"max_rounds": 1})
    assert (caught.value.signal, caught.value.curve) == (signal.SIGINT, [])
    assert pickle.loads(pickle.dumps(caught.value)).signal == signal.SIGINT
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert len(train(tmp_path, resume=True, **settings)) == read_checkpoint(tmp_path).updates == 1


@posix_only
@pytest.mark.slow
def test_a_run_that_cannot_fit_is_refused_at_once(tmp_path):
    flags = "--games 10240 --width 1024 --minibatches 1 --out run --device cpu"
    line = f'ulimit -v 6000000; exec "$0" -m rummy500.cli train {flags}'
    done = subprocess.run(["sh", "-c", line, sys.executable], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "GB of memory" in done.stderr and "--minibatches" in done.stderr
    assert not (tmp_path / "run").exists()


def test_running_out_of_memory_later_gets_a_short_error(tmp_path):
    class Greedy:
        def choose(self, batch, rng):
            return torch.empty(2**60, dtype=torch.uint8)

        def losses(self, policy, batch, progress):
            return {}

    with pytest.raises(Rummy500Error, match=r"ran out of memory.*lower --games"):
        train(tmp_path, **TINY, learner=Greedy, quiet=True)


def test_a_containers_limit_counts(tmp_path, monkeypatch):
    (tmp_path / "unlimited").write_text("max\n")
    (tmp_path / "limit").write_text("1000\n")
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [tmp_path / "unlimited", tmp_path / "limit"])
    assert memory.free_memory() <= 1000


def test_a_curve_that_a_viewer_holds_open_does_not_end_the_run(tmp_path, monkeypatch, capsys):
    replace = Path.replace

    def as_on_windows(self, target):
        if Path(target).name == "curve.png":
            raise PermissionError(13, "Access is denied")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    curve = train(tmp_path, **TINY, decisions=600)
    assert curve[-1]["decisions"] >= 600 and "curve.png: Access is denied" in capsys.readouterr().err
    assert len((tmp_path / "curve.csv").read_text().splitlines()) == len(curve) + 1


@pytest.fixture
def old_gpu(monkeypatch):
    """The driver knows it, but torch has no code for it, and only emulates bfloat16."""

    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice.")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "device", contextlib.nullcontext)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation)
    monkeypatch.setattr(torch, "ones", no_kernel)


def test_a_gpu_that_torch_cannot_run_on_is_not_chosen(old_gpu):
    with pytest.warns(UserWarning, match="no kernel image.*Training on the CPU"):
        assert choose_device("auto").type == "cpu"
    with pytest.raises(Rummy500Error, match="Use --device cpu"):
        choose_device("cuda")


def test_emulated_bfloat16_is_not_fast(old_gpu):
    assert not has_fast_bfloat16(torch.device("cuda", 0))


def test_the_other_ranks_wait_for_a_slow_leader(monkeypatch):
    leader_takes = timedelta(hours=5)
    sent = iter([torch.tensor(3), torch.tensor(list(b"+ok"), dtype=torch.uint8)])

    def broadcast(tensor, source, group):
        if tensor.ndim == 0 and group < leader_takes:
            raise RuntimeError("Timed out")
        tensor.copy_(next(sent))

    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("RANK", "1")
    monkeypatch.setattr(group.dist, "init_process_group", lambda backend: None)
    monkeypatch.setattr(group.dist, "new_group", lambda backend, timeout=torch.distributed.default_pg_timeout: timeout)
    monkeypatch.setattr(group.dist, "broadcast", broadcast)
    assert group.Group().from_leader(lambda: b"only the leader works") == b"ok"


def test_a_rank_that_cannot_join_names_the_variable_to_set(monkeypatch):
    def fail(backend):
        raise RuntimeError("Unable to find address for: eth9")

    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setattr(group.dist, "init_process_group", fail)
    with pytest.raises(Rummy500Error, match="GLOO_SOCKET_IFNAME"):
        group.Group()


def test_a_rank_without_a_world_trains_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("RANK", "1")
    monkeypatch.setenv("WORLD_SIZE", "")
    assert train(tmp_path, **TINY, decisions=1, quiet=True)[-1]["decisions"] > 0


@pytest.mark.parametrize(
    ("size", "rank", "named"), [("two", "0", "WORLD_SIZE"), ("0", "0", "WORLD_SIZE"), ("2", "2", "RANK")]
)
def test_a_bad_number_from_the_launcher_is_named(monkeypatch, size, rank, named):
    monkeypatch.setenv("WORLD_SIZE", size)
    monkeypatch.setenv("RANK", rank)
    with pytest.raises(Rummy500Error, match=f"The variable {named} must be"):
        group.Group()


MANY_CALLS = f"""
import os
from torch import nn
from rummy500.train import train

rank = int(os.environ["RANK"])

class Uneven(nn.Module):
    def __init__(self, move_size, state_size):
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(move_size, 1, bias=False), nn.Linear(move_size, 1)])

    def forward(self, moves, state, rows):
        return self.layers[rank](moves)

for seed in range(8):
    log = print if rank == 0 else None
    train(f"run-{{seed}}", **{TINY}, network=Uneven, decisions=1, seed=seed, on_update=log, quiet=True)
"""


@posix_only
@pytest.mark.slow
def test_a_script_under_torchrun_can_train_many_times(tmp_path):
    """Only one rank has a callback, and each uses another layer of the network."""
    (tmp_path / "sweep.py").write_text(MANY_CALLS)
    launch = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    variables = os.environ | {"GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1], "OMP_NUM_THREADS": "1"}
    subprocess.run(
        [*launch, "--local-addr=127.0.0.1", "sweep.py"], cwd=tmp_path, env=variables, check=True, timeout=300
    )
    assert [read_checkpoint(tmp_path / f"run-{seed}").updates for seed in range(8)] == [1] * 8


def test_a_very_short_run_reports_no_speed(tmp_path, capsys):
    train(tmp_path, **TINY, decisions=1)
    said = capsys.readouterr().err
    assert "M decisions" in said and "a second" not in said
