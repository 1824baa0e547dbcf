"""Ordinary torch code works in a run, and cannot reach the trainer's own data."""

import functools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import own_code
import pytest
import torch
from torch import nn

from rummy500.agents import load_agent
from rummy500.agents.nets.tensor_file import checksum
from rummy500.agents.plugins import Plugin
from rummy500.agents.trained.weights import Design, load_weights
from rummy500.env import ACTION_COUNT, Rules, Rummy500Error
from rummy500.eval import evaluate
from rummy500.train import train
from rummy500.train.learn.model import Model
from rummy500.train.learn.optimizers import Optimizer

TINY = {"games": 32, "steps": 16, "minibatches": 2, "critic_width": 8, "judge": "let", "judge_matches": 8}
TINY |= {"house": {"max_rounds": 1}, "quiet": True}


def trained(folder, decisions=600, **settings):
    train(folder, **TINY, **settings, decisions=decisions)
    return checksum(load_weights(folder / "last.safetensors").tensors)


class Scribbles(own_code.Net):
    def forward(self, moves, state, rows, actions, observation, history):
        scores = super().forward(moves, state, rows.clone())
        actions[actions > 1046] = 1046
        for tensor in (moves, state, rows, observation, history):
            tensor.zero_()
        return scores


class ScribblingLearner(own_code.Reinforce):
    def choose(self, batch, rng):
        return self._scribbled(super().choose(batch, rng), batch)

    def losses(self, policy, batch, progress):
        batch.advantages = batch.advantages.copy()
        return self._scribbled(super().losses(policy, batch, progress), batch)

    def _scribbled(self, result, batch):
        for name in ("actions", "moves", "state", "scores", "values", "returns", "critic_inputs", "episode"):
            getattr(batch, name)[:] = 0
        return result


def test_code_that_writes_to_its_arguments_changes_nothing(tmp_path):
    clean = trained(tmp_path / "clean", network=own_code.Net, learner=own_code.Reinforce)
    assert trained(tmp_path / "dirty", network=Scribbles, learner=ScribblingLearner) == clean
    tidy = evaluate(load_agent(tmp_path / "clean", network=own_code.Net), "let", matches=4)
    assert evaluate(load_agent(tmp_path / "dirty", network=Scribbles), "let", matches=4).margin == tidy.margin


@pytest.mark.parametrize("muon", [False, True])
@pytest.mark.parametrize("layout", [torch.t, lambda x: x[:, ::2]], ids=["transposed", "strided"])
def test_a_parameter_with_any_strides_resumes_as_it_would_have_gone_on(layout, muon):
    def after_steps(resumed, contiguous):
        torch.manual_seed(0)
        start = layout(torch.randn(16, 24))
        matrix = nn.Parameter(start.contiguous() if contiguous else start)
        make = functools.partial(Optimizer, {"matrix": matrix}, [matrix] * muon)
        optimizer = make()
        for _ in range(3):
            (matrix * torch.randn(matrix.shape)).sum().backward()
            optimizer.step(0.1)
            if resumed:
                state = optimizer.state()
                optimizer = make()
                optimizer.load(state)
        return matrix.detach()

    assert torch.allclose(after_steps(True, False), after_steps(False, True), atol=1e-4)


class Scriptable(nn.Module):
    def __init__(self, move_size, state_size):
        super().__init__()
        self.move = nn.Linear(move_size, 1)

    def forward(self, moves, state, rows, history):
        return self.move(moves)[:, 0] * history[rows, -1, 0]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*torch.jit.script.*:DeprecationWarning")
@pytest.mark.parametrize(
    ("network", "wrap"),
    [
        (own_code.ReadsEverything, functools.partial(torch.compile, backend="eager", dynamic=True)),
        (own_code.ReadsEverything, nn.DataParallel),
        (Scriptable, torch.jit.script),
    ],
    ids=["compile", "parallel", "script"],
)
def test_a_wrapped_network_is_given_what_it_reads(tmp_path, network, wrap):
    def wrapped(move_size, state_size, observation_size):
        sizes = (move_size, state_size) if network is Scriptable else (move_size, state_size, observation_size)
        return wrap(network(*sizes))

    for name, factory in (("bare", network), ("wrapped", wrapped)):
        trained(tmp_path / name, decisions=1, network=factory)
    bare, found = (sorted(load_weights(tmp_path / name).of("policy").items()) for name in ("bare", "wrapped"))
    assert all(np.allclose(one, other, atol=1e-4) for (_, one), (_, other) in zip(bare, found, strict=True))


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode, functools.partial(torch.autocast, "cpu")])
def test_the_callers_torch_mode_changes_nothing(tmp_path, mode):
    with mode():
        inside = trained(tmp_path / "inside", decisions=1, network=own_code.Net)
    assert inside == trained(tmp_path / "outside", decisions=1, network=own_code.Net)


def test_a_network_that_uses_autocast_is_given_its_latest_weights(tmp_path):
    class HalfPrecision(own_code.Net):
        def forward(self, moves, state, rows):
            with torch.autocast("cpu", torch.bfloat16):
                last = self.layers[-1]
                assert last(torch.zeros(1, 8)).item() == last.bias.bfloat16().item()
                return super().forward(moves, state, rows)

    trained(tmp_path, network=HalfPrecision)


def test_float64_as_torchs_default_changes_nothing_of_ours(tmp_path):
    torch.set_default_dtype(torch.float64)
    try:
        ours = trained(tmp_path / "double", decisions=1)
        trained(tmp_path / "users", decisions=1, network=own_code.Net)
    finally:
        torch.set_default_dtype(torch.float32)
    assert ours == trained(tmp_path / "single", decisions=1)


@pytest.mark.slow
@pytest.mark.parametrize("network", ["scorer", own_code.ReadsEverything])
def test_seeded_runs_on_threads_give_the_weights_that_they_give_alone(tmp_path, network):
    def run(name, seed):
        return trained(tmp_path / f"{name}-{seed}", decisions=1200, network=network, seed=seed)

    threads = torch.get_num_threads()
    state = torch.get_rng_state()
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(run, ["together"] * 3, range(3)))
    assert together == [run("alone", seed) for seed in range(3)]
    assert torch.get_num_threads() == threads and torch.equal(torch.get_rng_state(), state)


class EveryKindOfLayer(nn.Module):
    def __init__(self, move_size, state_size):
        super().__init__()
        self.embedding = nn.Embedding(ACTION_COUNT, 16, sparse=True)
        self.table = nn.Parameter(torch.zeros(ACTION_COUNT, 16))
        self.first = nn.Linear(state_size, 16, bias=False)
        self.hidden = nn.Linear(16, 16)
        self.head = nn.Linear(16, ACTION_COUNT)
        self.other_head = nn.Parameter(torch.zeros(16, 16))

    def forward(self, moves, state, rows, actions):
        x = self.first(state).relu()[rows] + self.embedding(actions) + self.table[actions]
        x = x + self.hidden(x).relu()
        return self.head(x).gather(1, actions[:, None])[:, 0] + (x @ self.other_head).mean(dim=1)


@pytest.mark.parametrize(
    ("name", "network", "hidden"),
    [
        ("scorer", None, ["first", "hidden"]),
        ("plain", None, ["first", "hidden"]),
        ("mine:Net", EveryKindOfLayer, ["first.weight", "hidden.weight"]),
        pytest.param(
            "mine:Net",
            lambda *sizes: torch.compile(EveryKindOfLayer(*sizes)),
            ["_orig_mod.first.weight", "_orig_mod.hidden.weight"],
            marks=pytest.mark.slow,
        ),
    ],
)
def test_muon_takes_only_hidden_layers(name, network, hidden):
    model = Model(Design(name, 16, 2, 16), (Rules(),), network and Plugin(name, network))
    matrices = set(model.hidden_matrices())
    assert [name for name, each in model.policy.named_parameters() if each in matrices] == hidden
    assert [name for name, each in model.critic.named_parameters() if each in matrices] == ["first", "hidden"]


def test_a_stored_momentum_for_an_output_layer_does_not_reach_adam():
    matrix = nn.Parameter(torch.ones(8, 8))
    optimizer = Optimizer({"matrix": matrix}, [])
    optimizer.load({"matrix/momentum": np.ones((8, 8), np.float32)})
    matrix.sum().backward()
    optimizer.step(0.1)
    assert torch.allclose(matrix, torch.full((8, 8), 0.9))


def test_a_sparse_embedding_trains_and_a_lazy_layer_is_explained(tmp_path):
    trained(tmp_path / "sparse", decisions=1, network=EveryKindOfLayer)
    assert load_weights(tmp_path / "sparse").tensors["policy.table"].any()
    with pytest.raises(Rummy500Error, match="has a lazy layer"):
        trained(tmp_path / "lazy", network=lambda *_: nn.LazyLinear(1))
