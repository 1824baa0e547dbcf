"""The learners learn, and their arithmetic is right."""

import threading

import numpy as np
import pytest
import torch
from selfplay import batch_of, played_games

from rummy500.agents.features.v1.columns import STATE_COLUMNS
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.weights import Design, champion_weights, load_weights
from rummy500.env import Rules
from rummy500.env.engine.cards import JOKER
from rummy500.eval import evaluate
from rummy500.train import train
from rummy500.train.collect.selfplay import Collector
from rummy500.train.learn.model import Model
from rummy500.train.learn.networks import belief_logits, belief_loss
from rummy500.train.learn.optimizers import Muon, orthogonalised

QUICK = {"games": 256, "judge": "random", "judge_matches": 8, "quiet": True, "threads": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "opponent"),
    [
        pytest.param({"learner": "ppo", "decisions": 200_000}, "let", marks=pytest.mark.golden),
        ({"learner": "ppo", "decisions": 250_000, "optimizer": "adam"}, "let"),
        ({"learner": "dmc", "decisions": 500_000}, "let"),
        ({"learner": "rollouts", "decisions": 60_000, "opponents": "let"}, "random"),
        ({"network": "plain", "decisions": 250_000, "optimizer": "adam"}, "random"),
        pytest.param({"network": "cards", "decisions": 500_000}, "let", marks=pytest.mark.golden),
    ],
    ids=["ppo", "adam", "dmc", "rollouts", "plain", "cards"],
)
def test_training_learns(tmp_path, settings, opponent):
    train(tmp_path / "before", **QUICK, **settings | {"decisions": 1, "learning_rate": 1e-8})
    train(tmp_path / "after", **QUICK, **settings)
    before, after = (
        evaluate(tmp_path / name / "last.safetensors", opponent, matches=200, seed=1) for name in ("before", "after")
    )
    assert after.ci95[0] > max(before.ci95[1], 0.5)


def examples_of(games, model):
    return model.networks().belief_examples(games.arena.games.records, games.waiting)


@pytest.mark.slow
def test_the_belief_learns_under_mixed_tables_and_opponents(tmp_path):
    tables = [
        {"preset": "danish", "share": 3},
        {"preset": "pagat", "players": 5},
        {"preset": "wikibooks", "players": 8},
    ]
    mix = {"opponents": "self,past,svaer=3", "tables": tables, "belief": True, "win_weight": 1}
    train(tmp_path, **QUICK | {"threads": 2}, **mix, decisions=60_000)
    weights = load_weights(tmp_path / "last.safetensors")
    assert [rules.players for rules in weights.rules] == [2, 5, 8]
    model = Model(weights.design, weights.rules)
    examples = examples_of(played_games(Rules(), 30), model)
    even = belief_loss(model.belief, examples)
    model.load(weights)
    assert belief_loss(model.belief, examples) < even


@pytest.mark.parametrize("network", ["scorer", "plain"])
def test_compiled_networks_agree_with_torch(network):
    torch.manual_seed(0)
    rules = Rules.preset("danish", 3)
    model = Model(Design(network, 37, 3, 8), (rules,))
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    batch = played_games(rules, 30).batch(model.networks())
    values = model.critic.outputs(torch.from_numpy(batch.critic_inputs)).detach().numpy()
    assert batch.scores == pytest.approx(model.scores.scores(batch), abs=1e-3)
    assert batch.values == pytest.approx(values, abs=1e-3)
    assert batch.scores.std() > 0.1


@pytest.mark.parametrize("network", ["scorer", "plain"])
def test_bfloat16_gives_nearly_the_same_scores_and_a_gradient(network):
    torch.manual_seed(0)
    model = Model(Design(network, 16, 2, 8), (Rules(),))
    batch = played_games(Rules(), 10).batch(model.networks())
    model.policy.in_bfloat16 = True
    scores = model.scores(batch)
    assert 0 < abs(scores.detach().numpy() - batch.scores).max() < 0.1 * batch.scores.std()
    scores.sum().backward()
    assert model.policy.first.grad.abs().sum() > 0


def test_the_compiled_belief_agrees_with_torch():
    weights = champion_weights()
    games = played_games(Rules(), 30)
    model = Model(weights.design, weights.rules)
    model.load(weights)
    examples = examples_of(games, model)
    expected = belief_logits(model.belief, examples).sigmoid().detach().numpy() * examples.unseen
    expected *= examples.held.sum(axis=1, keepdims=True) / expected.sum(axis=1, keepdims=True)
    jokers = games.batch(model.networks()).state[:, STATE_COLUMNS.names.index("next_jokers")]
    assert jokers[jokers < 1] == pytest.approx(expected[jokers < 1, JOKER], abs=1e-3)
    assert jokers[jokers < 1].max() > 0.1


def test_log_softmax_is_taken_over_each_decision():
    scores = torch.tensor([1.0, 2.0, 300.0, -1.0, 299.0])
    expected = torch.cat([scores[:2].log_softmax(0), scores[2:].log_softmax(0)])
    assert torch.allclose(batch_of([2, 3]).log_softmax(scores), expected)


@pytest.mark.parametrize("shape", [(40, 16), (16, 40), (2, 24, 32)])
def test_muons_step_keeps_the_gradients_directions_and_evens_out_their_sizes(shape):
    torch.manual_seed(0)
    gradient = torch.randn(shape) * torch.linspace(1, 5, shape[-1])
    left, _, right = torch.linalg.svd(gradient, full_matrices=False)
    sizes = left.mT @ orthogonalised(gradient) @ right.mT
    diagonal = sizes.diagonal(dim1=-2, dim2=-1)
    assert np.allclose(sizes, torch.diag_embed(diagonal), atol=1e-3)
    assert 0.6 < diagonal.min() < diagonal.max() < 1.3


def test_weight_decay_shrinks_a_matrix_by_its_share_of_the_rate():
    matrix = torch.nn.Parameter(torch.ones(8, 8))
    matrix.grad = torch.zeros(8, 8)
    muon = Muon([matrix], weight_decay=0.5)
    muon.param_groups[0]["lr"] = 0.1
    muon.step()
    assert torch.allclose(matrix, torch.full((8, 8), 0.95))


def test_wide_networks_play_on_every_thread(tmp_path, monkeypatch):
    threads = set()
    collect = Collector.collect

    def watched(self, networks, *arguments):
        threads.add(threading.current_thread())
        together.wait(timeout=120)
        return collect(self, networks, *arguments)

    together = threading.Barrier(2)
    monkeypatch.setattr(Collector, "collect", watched)
    train(tmp_path, **QUICK | {"threads": 2}, width=300, critic_width=300, steps=4, minibatches=2, decisions=1)
    assert len(threads) == 2


def test_a_wide_critic_in_torch_agrees_with_the_compiled_one():
    model = Model(Design("scorer", 8, 2, 300), (Rules(),))
    batch = played_games(Rules(), 10).batch(model.networks())
    assert batch.values == pytest.approx(Networks(model.weights()).values(batch.critic_inputs), abs=1e-4)
